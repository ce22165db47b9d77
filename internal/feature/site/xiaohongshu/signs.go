package xiaohongshu

import (
	"cmp"
	"encoding/json"
	"net/http"
	"net/url"
	"strconv"
	"strings"

	"github.com/deckhand/deckhand/internal/base/config"
	"github.com/deckhand/deckhand/internal/base/errcode"
	"github.com/deckhand/deckhand/internal/base/textfmt"
	"github.com/deckhand/deckhand/internal/base/urlmatch"
	"github.com/deckhand/deckhand/internal/command"
	"github.com/deckhand/deckhand/internal/driver/browser"
	"github.com/deckhand/deckhand/internal/driver/network"
)

func signedOut() error {
	return errcode.Errorf(errcode.AuthRequired, "not signed in to Xiaohongshu; the person can scan the code from %s. "+
		"Signing in from another browser ends this session", mention("login"))
}

func verificationNeeded() error {
	return errcode.Errorf(errcode.VerificationRequired,
		"the site asks to verify that a person is there, which deckhand never does for them; "+
			"stop, and have the person pass it in the window that %s opens", mention("window"))
}

func blocked(reason string) error {
	return errcode.Errorf(errcode.VerificationRequired,
		"the site has blocked this browser (%s); stop, since more calls put the account at risk. "+
			"The person can look in the window that %s opens", reason, mention("window"))
}

// blockReason explains the site's codes for a block, and is "" for any other.
func blockReason(code string) string {
	return map[string]string{codeRefused: "300012, the network is flagged", "300013": "300013, too many requests", "300017": "300017"}[code]
}

const (
	// codeRefused is for a flagged network, and also for a headless browser that is signed out.
	codeRefused     = "300012"
	codeUnavailable = "300031"
)

// A headlessError means that the site has turned away a headless browser which has no login.
type headlessError struct{ error }

func (e headlessError) Unwrap() error { return e.error }

// refusedHeadless explains the code 300012 where the browser is headless.
func (t *tab) refusedHeadless() error {
	remedy := "the person can sign in with " + mention("login") + ", which opens a window"
	if !canShow(t.op.Settings()) {
		remedy = "there is no display for a window. Work in the person's own browser with --cdp extension, or sign in on a machine " +
			"with a screen and move the profile " + t.op.Account().Profile + " with " + command.Mention("profile export") + " and " +
			command.Mention("profile import")
	}
	if t.hadSession {
		return errcode.Errorf(errcode.VerificationRequired, "the site has blocked this browser with 300012: either the login has ended, "+
			"and it refuses a headless browser that is signed out, or the network is flagged. Stop; for the first, %s", remedy)
	}
	return headlessError{errcode.Errorf(errcode.AuthRequired,
		"not signed in to Xiaohongshu, which refuses a headless browser that is signed out (300012); %s", remedy)}
}

func isHeadless(settings *config.Settings) bool { return !settings.Headed && settings.CDP == "" }

func canShow(settings *config.Settings) bool {
	return settings.Grid == "" && browser.HasDisplay(settings.Display)
}

// quote marks the site's words as quoted, so that a reader does not take them for deckhand's.
func quote(text string) string { return textfmt.Quote(textfmt.Shorten(text, 200)) }

// blocker is what stops any operation, or nil.
func (t *tab) blocker(v *view) error {
	if t.isHeadless && v.address.Query().Get("error_code") == codeRefused {
		return t.refusedHeadless()
	}
	for _, watched := range t.watcher.Since(t.opened) {
		if err := responseOf(watched).challenge(); err != nil {
			return err
		}
	}
	if err := v.challenge(); err != nil {
		return err
	}
	if t.guard != nil {
		return t.guard(v)
	}
	if other := otherDomain(t.domain); urlmatch.Covers([]string{other}, v.address.Hostname()) {
		return errcode.Errorf(errcode.AuthRequired, "the site moved on to %s, where this account must live; "+
			"a person can switch with `deckhand config set xhs_domain %[1]s`, and then sign in", other)
	}
	if !t.allowsGuests && v.signedOut() {
		return signedOut()
	}
	return v.unavailable()
}

func otherDomain(own string) string {
	if own == mainland {
		return overseas
	}
	return mainland
}

// challenge reads only the places where the site itself speaks, since a note may hold any words.
func (v *view) challenge() error {
	said, code := v.text(selNotice), v.address.Query().Get("error_code")
	if !v.onCreatorSite() {
		said += v.Notice
	}
	switch {
	case v.isAt(pathCaptcha), v.Title == textVerification, strings.Contains(v.text(selNotice), textScanToView):
		return verificationNeeded()
	case blockReason(code) != "":
		return blocked(blockReason(code))
	case code == codeUnavailable:
		return nil
	case v.isAt(pathBlocked):
		return blocked("code " + quote(code))
	case containsAny(said, textRestricted, textBadLink):
		return blocked("it says " + quote(said))
	}
	return nil
}

func (v *view) signedOut() bool {
	if v.onCreatorSite() {
		return v.isAt(pathLogin)
	}
	return v.user.Guest || v.shows(selLoginDialog) || strings.Contains(v.text(selNoResults), textSignInFirst)
}

func (v *view) unavailable() error {
	query, said := v.address.Query(), v.text(selNotice)
	if v.onCreatorSite() || said == "" && (!v.Loaded || !v.isAt(pathMissing) && query.Get("error_code") != codeUnavailable) {
		return nil
	}
	return errcode.Errorf(errcode.PlatformError,
		"the site does not show this page, and says %s; it may be deleted or private, or the token may be stale or another's. "+
			"Lists and searches give fresh ones", quote(cmp.Or(said, query.Get("error_msg"), v.Title)))
}

// An apiResponse is the server's reply to one of the page's requests.
type apiResponse struct {
	status       int
	Success      *bool
	Code, Result *int
	Msg          string
	Data         json.RawMessage
}

func responseOf(watched network.Watched) apiResponse {
	var a apiResponse
	_ = json.Unmarshal(watched.Body, &a) // what does not parse neither accepts nor refuses
	a.status = watched.Status
	return a
}

func (a apiResponse) code() int { return *cmp.Or(a.Code, a.Result, new(0)) }

func (a apiResponse) challenge() error {
	if a.status == 461 || a.status == 471 {
		return verificationNeeded()
	}
	if reason := blockReason(strconv.Itoa(a.code())); reason != "" {
		return blocked(reason)
	}
	return nil
}

// refusal is nil unless the site has clearly said no. A gateway's error is no refusal: the write may have got through.
func (a apiResponse) refusal(what string) error {
	switch code := a.code(); {
	case a.challenge() != nil:
		return a.challenge()
	case a.status == http.StatusUnauthorized, code == -100, code == -101:
		return signedOut()
	case a.status == http.StatusTooManyRequests:
		return blocked("HTTP 429, too many requests")
	case a.status >= 500, a.status == http.StatusRequestTimeout:
		return nil
	case code != 0, a.Success != nil && !*a.Success:
		return errcode.Errorf(errcode.PlatformError, "the site refused %s, saying %s (code %d)", what, quote(a.Msg), code)
	case a.status >= 400:
		return errcode.Errorf(errcode.PlatformError, "the site refused %s with HTTP %d", what, a.status)
	}
	return nil
}

func (a apiResponse) accepted() bool {
	return a.status/100 == 2 && a.refusal("") == nil && (a.Success != nil || a.Code != nil || a.Result != nil)
}

func pathOf(watched network.Watched) string {
	address, err := url.Parse(watched.URL)
	if err != nil {
		return ""
	}
	return strings.TrimSuffix(address.Path, "/")
}

// sent returns the last write since a mark whose path ends in one of ends, or nil.
func (t *tab) sent(mark int, ends ...string) (last *network.Watched) {
	for _, watched := range t.watcher.Since(mark) {
		for _, end := range ends {
			if watched.Method != http.MethodGet && strings.HasSuffix(pathOf(watched), end) {
				last = &watched
			}
		}
	}
	return last
}
