package cdp

import (
	"encoding/base64"
	"errors"
	"log/slog"
	"sync/atomic"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	jsonv1 "github.com/go-json-experiment/json/v1"
)

// Raw is JSON that has not been decoded yet.
type Raw = jsontext.Value

// A page can put half an emoji into any string.
var decodeOptions = json.JoinOptions(
	jsontext.AllowInvalidUTF8(true), jsontext.AllowDuplicateNames(true), json.MatchCaseInsensitiveNames(true),
)

// Decode reads JSON that came from the browser.
func Decode(raw Raw, into any) error { return json.Unmarshal(raw, into, decodeOptions) }

// Decode reads the answer to a method. A field whose type differs in this version of the browser is logged and stays zero.
func (s *Session) Decode(method string, raw Raw, into any) error {
	return decodeMessage(s.conn.logger, method, raw, into)
}

func decodeMessage(logger *slog.Logger, method string, raw Raw, into any) error {
	err := Decode(raw, into)
	mismatch, ok := errors.AsType[*json.SemanticError](err)
	if !ok || mismatch.JSONPointer == "" {
		return err
	}
	if logger != nil { // not the error's text, which quotes the value
		logger.Warn("a CDP field has an unexpected type", "method", method, "field", string(mismatch.JSONPointer))
	}
	// The first pass stopped at that field. This slower one goes on after it, and reports it again.
	_ = json.Unmarshal(raw, into, decodeOptions, jsonv1.ReportErrorsWithLegacySemantics(true))
	return nil
}

// An Event is a message that the browser sent unasked.
type Event struct {
	Method string
	Params Raw

	shared *sharedParams
}

// sharedParams lets all the listeners of an event use one decoding of it.
type sharedParams struct {
	logger  *slog.Logger
	decoded atomic.Pointer[any]
}

// ParamsOf decodes an event's parameters. Other listeners get the same slices and maps, so do not change them.
func ParamsOf[T any](event Event) (params T) {
	if event.shared == nil {
		event.shared = &sharedParams{}
	}
	if cached := event.shared.decoded.Load(); cached != nil {
		if same, ok := (*cached).(T); ok {
			return same
		}
	}
	_ = decodeMessage(event.shared.logger, event.Method, event.Params, &params) // it fails only if there are no parameters
	event.shared.decoded.Store(new(any(params)))
	return params
}

// Bytes decodes a body or a chunk, which CDP sends as text or else as base64.
func Bytes(data string, isBase64 bool) ([]byte, error) {
	if isBase64 {
		return base64.StdEncoding.DecodeString(data)
	}
	return []byte(data), nil
}
