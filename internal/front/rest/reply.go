package rest

import (
	"maps"
	"net/http"
	"slices"

	"github.com/deckhand/deckhand/internal/base/errcode"
	"github.com/deckhand/deckhand/internal/base/textfmt"
	"github.com/deckhand/deckhand/internal/command"
)

// statusOf keeps 401 for deckhand's own token, and keeps an unknown outcome off the statuses
// (429, 502, 503, 504) that proxies and client libraries retry automatically.
func statusOf(failure *errcode.Error) int {
	if failure == nil {
		return http.StatusOK
	}
	switch failure.Code {
	case errcode.InvalidArgument:
		return http.StatusBadRequest
	case errcode.SecurityDeny, errcode.AuthRequired, errcode.VerificationRequired:
		return http.StatusForbidden
	case errcode.NotFound, errcode.SelectorNotFound:
		return http.StatusNotFound
	case errcode.Ambiguous, errcode.StaleRef, errcode.NotActionable, errcode.DialogOpen, errcode.Cancelled:
		return http.StatusConflict
	case errcode.ScriptError, errcode.CheckFailed, errcode.SSHCommandFailed:
		return http.StatusUnprocessableEntity
	case errcode.RateLimited:
		return http.StatusTooManyRequests
	case errcode.Unsupported:
		return http.StatusNotImplemented
	case errcode.Network, errcode.BrowserCrashed, errcode.PlatformError,
		errcode.SSHConnect, errcode.SSHAuth, errcode.SSHHostKey:
		return http.StatusBadGateway
	case errcode.Busy:
		return http.StatusServiceUnavailable
	case errcode.Timeout:
		return http.StatusGatewayTimeout
	default: // OUTCOME_UNKNOWN and SSH_SESSION_ERROR among them
		return http.StatusInternalServerError
	}
}

// envelope is the CLI's --json shape, with what an agent would have read beside the data.
// A failed chain keeps the data of the steps that ran.
func envelope(tool string, reply command.Reply) command.Object {
	var object command.Object
	add := func(name string, value any) { object = append(object, command.Member{Name: name, Value: value}) }
	add("success", reply.Err == nil)
	add("data", reply.Data)
	if reply.Text != "" && reply.Text != string(reply.Data) {
		add("text", reply.Text)
	}
	if reply.Tips != nil {
		add("tips", reply.Tips)
	}
	if reply.Images != nil {
		add("images", reply.Images)
	}
	if reply.Err == nil {
		return object
	}
	if tool != "" {
		add("tool", tool)
	}
	add("error", reply.Err.Code)
	add("message", reply.Err.Message)
	for _, name := range slices.Sorted(maps.Keys(reply.Err.Fields)) {
		add(name, reply.Err.Fields[name])
	}
	return object
}

// Fail answers a request that reached no command.
func Fail(w http.ResponseWriter, status int, err error) {
	WriteJSON(w, status, envelope("", command.Failed(err)))
}

// WriteJSON answers with a value.
func WriteJSON(w http.ResponseWriter, status int, value any) {
	body, err := textfmt.JSON(value)
	if err != nil {
		Fail(w, http.StatusInternalServerError, err)
		return
	}
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_, _ = w.Write(append(body, '\n')) // fails only when nobody is left to tell
}
