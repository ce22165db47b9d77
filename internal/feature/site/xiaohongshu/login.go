package xiaohongshu

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/deckhand/deckhand/internal/base/errcode"
	"github.com/deckhand/deckhand/internal/command"
	"github.com/deckhand/deckhand/internal/driver"
	"github.com/deckhand/deckhand/internal/feature/site"
	"github.com/deckhand/deckhand/internal/session"
)

const (
	scanTimeout = 4 * time.Minute
	// scanGrace lets a status call right after a scan see it: the page learns of a scan only at its next poll.
	scanGrace = 2 * time.Second
)

const warning = "Xiaohongshu may warn, mute or ban an account that is used through automation, even for reading alone. " +
	"These tools were tested against a stand-in only, never the live site."

// Status says who is signed in.
type Status struct {
	LoggedIn bool `json:"logged_in"`
	Person
	Note string `json:"note,omitempty"`
}

// SignedOut is the end of a login.
type SignedOut struct {
	LoggedIn bool `json:"logged_in"`
	// Deleted is false if there was nothing to delete.
	Deleted bool `json:"deleted"`
}

type windowParams struct {
	Creator bool `json:"creator" help:"open the creator site's login, for an account that it asks to sign in again"`
}

func (s *service) loginCommands() []site.Command {
	return []site.Command{
		site.Define(site.Spec{Spec: command.Spec{
			Name: "login", Tool: "get_login_qrcode", Route: "GET /login/qrcode", Effect: command.Write, Timeout: time.Minute,
			Summary: "Get a code that the person scans with the Xiaohongshu app to sign in. " +
				"First tell them that the site may restrict or ban automated accounts.",
			Details: warning + " Where there is a display it opens a window, since the site refuses " +
				"a headless browser that is signed out. The code comes at once, " +
				"and the login is saved when it is scanned within 4 minutes. " +
				"Another call returns the code that the page then shows.",
		}}, s.login),
		site.Define(site.Spec{Spec: command.Spec{
			Name: "status", Tool: "check_login", Route: "GET /login/status", Timeout: time.Minute,
			Summary: "Check whether Xiaohongshu is signed in.",
		}}, s.checkLogin),
		site.Define(site.Spec{Spec: command.Spec{
			Name: "logout", Tool: "delete_cookies", Route: "DELETE /login/cookies", Effect: command.Destructive,
			Summary: "Delete the stored Xiaohongshu login.",
		}}, func(_ context.Context, op *site.Operation, _ command.None) (SignedOut, error) {
			if session.UsesExtension(op.Settings()) {
				return SignedOut{}, errcode.Errorf(errcode.Unsupported,
					"through the extension, the login is that of the person's own browser; they can sign out on the site itself")
			}
			deleted, err := op.Account().SignOut()
			if err == nil {
				s.observe(signedOut())
			}
			return SignedOut{Deleted: deleted}, err
		}),
		site.Define(site.Spec{Personal: true, Spec: command.Spec{
			Name: "window", Effect: command.Write, Timeout: site.LeaseTimeout,
			Summary: "Open Xiaohongshu in a window, to pass a verification or sign in by hand.",
			Details: warning + " It closes once you are through, or after 5 minutes. Other calls to the site wait meanwhile.",
		}}, s.window),
	}
}

func (s *service) checkLogin(ctx context.Context, op *site.Operation, _ command.None) (Status, error) {
	if lease := op.Account().Lease(); lease != nil {
		select {
		case <-lease.Done():
		case <-ctx.Done():
			return Status{}, ctx.Err()
		case <-time.After(scanGrace):
		}
		// Another page would show another code.
		if code, err := currentCode(ctx, op, lease); err == nil && code.Second {
			return Status{Note: "the site asks for a second code to be scanned; get it from " + op.Word(mention("login"))}, nil
		} else if err == nil && !code.LoggedIn {
			return Status{Note: "the code has yet to be scanned"}, nil
		}
	}
	status, err := visit(ctx, s, op, site.ToCheck, func(ctx context.Context, t *tab) (Status, error) {
		t.allowsGuests = true
		if err := t.open(ctx, t.www(pathHome)); err != nil {
			return Status{}, err
		}
		isKnown := func(v *view) (bool, error) { return v.Loaded && (v.signedIn() || v.signedOut()), nil }
		v, err := t.await(ctx, "see who is signed in", dataTimeout, nil, isKnown)
		if err != nil {
			return Status{}, err
		}
		return t.status(v)
	})
	if _, is := errors.AsType[headlessError](err); is {
		return Status{Note: op.Word(errcode.From(err).Message)}, nil
	}
	if err == nil && !status.LoggedIn {
		s.observe(signedOut())
	}
	return status, err
}

func (t *tab) status(v *view) (Status, error) {
	if !v.signedIn() || v.signedOut() {
		return Status{}, nil
	}
	return Status{LoggedIn: true, Person: v.user.Person}, t.journal.Own(v.user.UserID)
}

func (s *service) login(ctx context.Context, op *site.Operation, _ command.None) (Code, error) {
	if lease := op.Account().Lease(); lease != nil {
		if code, err := currentCode(ctx, op, lease); err == nil {
			return code.deliver(op, lease)
		}
	}
	if err := checkDomain(op); err != nil {
		return Code{}, err
	}
	var t *tab
	var code Code
	purpose := site.ToRead
	if settings := op.Settings(); isHeadless(settings) && canShow(settings) || session.UsesExtension(settings) {
		purpose = site.ToShow // the site shows a headless browser no code
	}
	open := func(ctx context.Context, fresh *driver.Tab) (err error) {
		t, err = newTab(ctx, op, fresh, purpose)
		if err == nil {
			code, err = t.openLogin(ctx)
		}
		return withoutAddresses(err)
	}
	lease, err := op.Keep(ctx, purpose, open)
	if err != nil && t == nil && purpose == site.ToShow && isHeadless(op.Settings()) { // the display is named, but gives no window
		purpose = site.ToRead
		lease, err = op.Keep(ctx, purpose, open)
	}
	switch {
	case err != nil:
		s.observe(err)
		return Code{}, err
	case code.LoggedIn:
		lease.Release()
		s.observe(nil)
		return code, nil
	}
	code, err = code.deliver(op, lease)
	if err != nil {
		lease.Release()
		return code, err
	}
	if op.Terminal == nil {
		go s.awaitScan(context.WithoutCancel(ctx), t, lease, func(Code) {}) //nolint:errcheck // the next call finds out for itself
		return code, nil
	}
	// With no daemon the page ends with this process, so the command itself must wait.
	fmt.Fprintln(op.Terminal.Err, code.Print())
	return s.awaitScan(ctx, t, lease, func(next Code) {
		if next, err := next.deliver(op, lease); err == nil {
			fmt.Fprintln(op.Terminal.Err, next.Print())
		}
	})
}

func (t *tab) openLogin(ctx context.Context) (code Code, err error) {
	t.allowsGuests = true
	path := pathHome
	if t.domain == overseas {
		path = pathLogin
	}
	if err := t.open(ctx, t.www(path)); err != nil {
		return code, err
	}
	_, err = t.await(ctx, "get the login code", dataTimeout, []string{selLoginCode, selSecondCode}, func(v *view) (found bool, err error) {
		code, err = t.codeIn(ctx, v)
		return code.LoggedIn || code.picture.Data != nil, err
	})
	if isMissing(err) {
		err = fmt.Errorf("%w; the person can sign in by hand in the window that %s opens", err, mention("window"))
	}
	return code, err
}

// awaitScan holds the lease until the page is signed in, and calls changed when a second code appears.
func (s *service) awaitScan(ctx context.Context, t *tab, lease *site.Lease, changed func(Code)) (code Code, err error) {
	defer lease.Release()
	ctx, cancel := context.WithTimeoutCause(ctx, scanTimeout, errcode.Errorf(errcode.Timeout, "the code was not scanned within 4 minutes"))
	defer cancel()
	for hadSecond := false; !code.LoggedIn; hadSecond = code.Second {
		err = lease.Use(ctx, func(p *driver.Tab) error {
			if err := p.NextChange(ctx); err != nil {
				return err
			}
			v, err := t.check(ctx, "wait for the scan", selLoginCode, selSecondCode)
			if err == nil {
				code, err = t.codeIn(ctx, v)
			}
			return err
		})
		if err != nil {
			break
		}
		if code.Second && !hadSecond {
			changed(code)
		}
	}
	s.observe(err)
	return code, withoutAddresses(err)
}

// window leaves the site to the person, and only notes how things stand when they are done.
func (s *service) window(ctx context.Context, op *site.Operation, p windowParams) (Status, error) {
	status, err := visit(ctx, s, op, site.ToShow, func(ctx context.Context, t *tab) (Status, error) {
		address := t.www(pathHome)
		if p.Creator {
			address = t.creator(pathCreatorLogin)
		}
		if err := t.open(ctx, address); err != nil {
			return Status{}, err
		}
		var last *view
		wasStopped := false
		_, err := t.watch(ctx, "wait for the window to be closed", site.LeaseTimeout, nil, func(v *view) (bool, error) {
			stopped := v.challenge() != nil || v.signedOut()
			last, wasStopped = v, wasStopped || stopped && v.Loaded
			return wasStopped && !stopped && v.Loaded && (v.signedIn() || v.onCreatorSite()), nil
		})
		switch {
		case last == nil, errcode.Of(err) == errcode.Cancelled:
			return Status{}, err
		case last.challenge() != nil:
			return Status{}, last.challenge()
		case last.onCreatorSite():
			return Status{LoggedIn: !last.signedOut()}, nil
		}
		return t.status(last)
	})
	if errcode.Of(err) == errcode.Unsupported {
		err = errcode.Errorf(errcode.Unsupported,
			"there is no screen for a window; set DISPLAY, or do this on another machine and move the profile %s with %s and %s",
			op.Account().Profile, command.Mention("profile export"), command.Mention("profile import"))
	}
	return status, err
}
