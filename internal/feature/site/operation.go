package site

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/deckhand/deckhand/internal/base/clock"
	"github.com/deckhand/deckhand/internal/base/config"
	"github.com/deckhand/deckhand/internal/base/errcode"
	"github.com/deckhand/deckhand/internal/command"
	"github.com/deckhand/deckhand/internal/driver"
	"github.com/deckhand/deckhand/internal/session"
)

// Starting a browser is no part of an operation, and has this long.
const startTimeout = time.Minute

// An Operation is one call of a site's command. It has the account to itself.
type Operation struct {
	*command.Call

	registry         *command.Registry
	account          *Account
	pace             Pace
	left             time.Duration // of the time-out
	wrote, keepsPage bool
	domains          []string
	// noDownloads and scratch are for a site whose code is not ours.
	noDownloads bool
	scratch     *session.ScratchSession
}

// A Purpose is why a page is opened, which decides how it is paced.
type Purpose int

// The purposes.
const (
	ToRead Purpose = iota
	// ToWrite waits for the gap between writes as well. Call [Operation.Writing] before the write is sent.
	ToWrite
	// ToCheck goes ahead after a block, which it lifts if it succeeds.
	ToCheck
	// ToShow is ToCheck in a window that the person sees.
	ToShow
)

// Account is the one that the operation uses.
func (o *Operation) Account() *Account { return o.account }

// Settings are the caller's.
func (o *Operation) Settings() *config.Settings { return &o.Client.Settings }

// Left is how much of the time-out remains.
func (o *Operation) Left() time.Duration { return o.left }

// Confine keeps the operation's pages to these domains, in place of the caller's allowed domains.
func (o *Operation) Confine(domains []string, mayDownload bool) {
	o.domains, o.noDownloads = domains, !mayDownload
}

// Scratch has the other tabs, and the downloads, of the visit that is under way.
func (o *Operation) Scratch() *session.ScratchSession { return o.scratch }

// Word spells out each [command.Mention] in text that goes into a JSON result. Errors need no such help.
func (o *Operation) Word(text string) string { return o.registry.Word(text, o.Client.Front) }

// Visit waits as long as the pace demands, and runs work on a fresh page, which it then closes.
func (o *Operation) Visit(ctx context.Context, purpose Purpose, work func(context.Context, *driver.Tab) error) error {
	o.keepsPage = false
	scratch, err := o.visit(ctx, purpose, work)
	if err == nil && o.keepsPage {
		o.lease(scratch)
	} else if scratch != nil {
		scratch.Close()
	}
	return err
}

// KeepPage makes the page of the visit that is under way the account's lease, in place of any other, if the visit succeeds.
func (o *Operation) KeepPage() {
	o.account.Lease().Release()
	o.keepsPage = true
}

// Keep is Visit for a page that must stay open after the call, as one that shows a login code must.
func (o *Operation) Keep(ctx context.Context, purpose Purpose, work func(context.Context, *driver.Tab) error) (*Lease, error) {
	o.account.Lease().Release()
	err := o.Visit(ctx, purpose, func(ctx context.Context, fresh *driver.Tab) error {
		o.KeepPage()
		return work(ctx, fresh)
	})
	return o.account.Lease(), err
}

func (o *Operation) lease(scratch *session.ScratchSession) {
	lease := newLease(scratch.Page, func() {
		scratch.Close()
		// Another client may meanwhile have opened the profile in another browser, which knows nothing of this login.
		o.account.sessions.CloseWarmContext(o.account.Profile)
	})
	o.account.mu.Lock()
	defer o.account.mu.Unlock()
	o.account.lease = lease
}

// Writing starts the gap between writes. It is on the disk before the write leaves.
func (o *Operation) Writing() error {
	o.wrote = true
	return o.account.stamp(func(s *stamps) { s.Write = time.Now() })
}

// clientFor is the caller with the settings that a visit overrides.
func (o *Operation) clientFor(purpose Purpose) command.Client {
	client := *o.Client
	if o.domains != nil {
		client.DomainsFromGrant = len(client.Settings.AllowedDomains) == 0
		client.Settings.AllowedDomains = o.domains
	}
	if o.noDownloads {
		client.Settings.Downloads = ""
	}
	if purpose == ToShow {
		client.Settings.Headed, client.Settings.Grid = true, "" // nobody sees a Grid's screen
	}
	return client
}

func (o *Operation) visit(
	ctx context.Context, purpose Purpose, work func(context.Context, *driver.Tab) error,
) (*session.ScratchSession, error) {
	if err := o.awaitPace(ctx, purpose); err != nil {
		return nil, err
	}
	if purpose == ToShow {
		o.account.Lease().Release()
		defer o.account.sessions.CloseWarmContext(o.account.Profile)
	}
	starting, stop := context.WithTimeout(ctx, startTimeout)
	defer stop()
	scratch, err := o.account.sessions.OpenScratch(starting, o.clientFor(purpose), o.account.Profile)
	if err != nil {
		return nil, err
	}
	o.scratch = scratch
	deadline := clock.NewDeadline(ctx, time.Now().Add(o.left))
	limited, cancel := clock.WithTimeout(ctx, o.left, nil)
	defer cancel()
	// Closed here too, should work panic.
	finished := false
	defer func() {
		if !finished {
			scratch.Close()
		}
	}()
	err = work(limited, scratch.Page)
	finished, o.left = true, time.Until(deadline.At())
	// A failure to save must not hide what the work did, so it is only a warning.
	stampErr := o.stampEnd(purpose, err)
	loginsErr := scratch.SaveLogins(context.WithoutCancel(ctx))
	if saveErr := errors.Join(stampErr, loginsErr); saveErr != nil {
		o.Note(fmt.Sprintf("warning: the account's state was not saved: %s", errcode.From(saveErr).Message))
	}
	return scratch, err
}
