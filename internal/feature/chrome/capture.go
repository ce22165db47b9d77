package chrome

import (
	"context"
	"maps"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/deckhand/deckhand/internal/base/errcode"
	"github.com/deckhand/deckhand/internal/base/redact"
	"github.com/deckhand/deckhand/internal/base/textfmt"
	"github.com/deckhand/deckhand/internal/command"
	"github.com/deckhand/deckhand/internal/driver"
	"github.com/deckhand/deckhand/internal/driver/network"
	"github.com/deckhand/deckhand/internal/feature/devtools"
)

const (
	maxRequests  = 100
	maxBodyBytes = 1 << 20
)

type captureLimits struct {
	URL               string `json:"url" help:"open this in a new tab, and record from its first request"`
	MaxCaptureTime    *int   `json:"maxCaptureTime" min:"1" max:"3600000" help:"in milliseconds; 180000 by default"`
	InactivityTimeout *int   `json:"inactivityTimeout" min:"0" max:"3600000" help:"end after this many milliseconds without a request; 60000 by default, and 0 never does"`
	IncludeStatic     bool   `json:"includeStatic" help:"record pictures, fonts, styles and scripts too"`
	tabSelector
}

type captureParams struct {
	Action           string `json:"action" is:"required" enum:"start,stop" help:"stop answers with the requests"`
	NeedResponseBody bool   `json:"needResponseBody" help:"keep the first megabyte of each response"`
	captureLimits
}

func capturing(action string, bodies bool) func(captureLimits) captureParams {
	return func(limits captureLimits) captureParams { return captureParams{action, bodies, limits} }
}

func (j *job) networkCapture(ctx context.Context, p captureParams) (result, error) {
	if p.Action == "stop" {
		return j.stopCapture(ctx, p.tabSelector)
	}
	options := network.CaptureOptions{
		Static: p.IncludeStatic, MaxRequests: maxRequests,
		MaxTime: millis(p.MaxCaptureTime, 3*time.Minute), IdleTimeout: millis(p.InactivityTimeout, time.Minute),
	}
	if p.NeedResponseBody {
		options.MaxBody = maxBodyBytes
	}
	start := func() error {
		if !j.page.Network.CaptureBegan().IsZero() {
			return errcode.Errorf(errcode.Busy, "this tab has a capture already; stop it, to get its requests")
		}
		j.page.Network.StartCapture(options)
		return nil
	}
	var err error
	if p.URL != "" {
		_, err = j.openThen(ctx, createParams{URL: p.URL, WindowID: p.WindowID}, start)
	} else {
		err = j.enter(ctx, p.tabSelector)
		if err == nil {
			err = start()
		}
	}
	if err != nil {
		return result{}, err
	}
	return succeeded("tabId", j.tab.ID, "url", redact.Credentials(j.page.URL()), "maxRequests", maxRequests, "backend", "debugger",
		"needResponseBody", p.NeedResponseBody,
		"maxCaptureTime", options.MaxTime.Milliseconds(), "inactivityTimeout", options.IdleTimeout.Milliseconds(),
		"includeStatic", p.IncludeStatic), nil
}

// stopCapture stops the capture of the named tab, or else the newest capture.
func (j *job) stopCapture(ctx context.Context, w tabSelector) (result, error) {
	var newest *driver.Tab
	for _, open := range j.turn.Pages() {
		began := open.Network.CaptureBegan()
		if j.isMeant(w.TabID, open) && !began.IsZero() && (newest == nil || began.After(newest.Network.CaptureBegan())) {
			newest = open
		}
	}
	if newest == nil {
		return result{}, errcode.Errorf(errcode.NotFound, "no capture is running; start one first. A capture ends with its tab")
	}
	captured := newest.Network.StopCapture(ctx)
	if captured.EndedBy != 0 {
		limits := map[network.CaptureEnd]string{network.ByMaxTime: "maxCaptureTime", network.ByIdleTimeout: "inactivityTimeout"}
		j.call.Note("the capture had ended by its " + limits[captured.EndedBy] + ", so later requests are missing")
	}
	sent := commonHeaders(captured.Requests, func(x network.Request) map[string]string { return x.RequestHeaders })
	got := commonHeaders(captured.Requests, func(x network.Request) map[string]string { return x.Headers })
	m := maskerFor(ctx, newest)
	for _, x := range captured.Requests {
		m.AddHeaders(x.RequestHeaders)
	}
	requests := make([]command.Object, len(captured.Requests))
	for i, x := range captured.Requests {
		requests[i] = j.describeExchange(m, i+1, x, captured).with(
			"specificRequestHeaders", m.headers(x.RequestHeaders, sent),
			"specificResponseHeaders", m.headers(x.Headers, got),
		).Object
	}
	title, _ := newest.Title(ctx) // the requests matter more
	return succeeded("tabId", j.idOf(j.turn.NumberOf(newest.ID())), "tabUrl", redact.Credentials(newest.URL()),
		"tabTitle", m.mask(title), "requestCount", len(requests),
		"commonRequestHeaders", m.headers(sent, nil), "commonResponseHeaders", m.headers(got, nil),
		"requests", requests, "requestLimitReached", captured.Full).
		with(period(captured.Began, captured.Ended)...), nil
}

func (j *job) describeExchange(m *masker, number int, x network.Request, captured network.Captured) result {
	body, kept := captured.Bodies[number-1]
	x = devtools.WithoutSecrets(j.call.Redactor.ForRequests(), x)
	address := textfmt.Shorten(j.call.Mask(m.mask(x.URL)), 2000)
	one := plain("requestId", number, "url", address, "method", x.Method, "type", x.Type, "requestTime", x.Began.UnixMilli())
	if x.Ended {
		one = one.with("responseTime", x.Began.Add(x.Duration).UnixMilli())
	}
	switch {
	case captured.MaxBody == 0:
		one = one.with("status", x.Status)
	case x.Failure != "":
		one = one.with("status", "error", "statusCode", x.Status)
	default:
		one = one.with("status", map[bool]string{true: "complete", false: "pending"}[x.Ended], "statusCode", x.Status)
	}
	one = one.with("statusText", x.StatusText, "mimeType", x.MimeType)
	if x.RequestBody != "" {
		one = one.with("requestBody", m.mask(x.RequestBody))
	}
	if x.Failure != "" {
		one = one.with("errorText", x.Failure)
	}
	text := strings.ToValidUTF8(string(body.Data), "")
	isText := len(body.Data)-len(text) < utf8.UTFMax && (body.Cut || utf8.Valid(body.Data)) // a cut may split the last character
	if kept && isText {
		one = one.with("responseBody", m.mask(text), "base64Encoded", false)
	} else if kept {
		one = one.with("responseBody", body.Data, "base64Encoded", true)
	}
	if !kept && captured.MaxBody > 0 && x.Ended && x.Failure == "" && x.Status/100 != 3 {
		one = one.with("responseBodyLost", true) // its page was left at once
	}
	if body.Cut {
		one = one.with("responseBodyTruncated", true)
	}
	return one
}

// commonHeaders are those that every exchange has, with one value.
func commonHeaders(exchanges []network.Request, of func(network.Request) map[string]string) map[string]string {
	if len(exchanges) == 0 {
		return nil
	}
	common := maps.Clone(of(exchanges[0]))
	for _, x := range exchanges {
		maps.DeleteFunc(common, func(name, value string) bool { return of(x)[name] != value })
	}
	return common
}
