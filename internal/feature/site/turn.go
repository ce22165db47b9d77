package site

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/deckhand/deckhand/internal/base/config"
	"github.com/deckhand/deckhand/internal/base/errcode"
	"github.com/deckhand/deckhand/internal/command"
	"github.com/deckhand/deckhand/internal/driver"
	"github.com/deckhand/deckhand/internal/session"
)

// Starting a browser is no part of an operation, and has this long.
const startLimit = time.Minute

// A Turn is a call's sole use of its account.
type Turn struct {
	*command.Call

	words   *command.Registry
	account *Account
	pace    Pace
	left    time.Duration // of the time-out
	wrote   bool
	domains []string
	// noDownloads and scratch are for a site whose code is not ours.
	noDownloads bool
	scratch     *session.ScratchSession
}

// A Purpose is why a page is opened, which decides how it is paced.
type Purpose int

// The purposes.
const (
	ToRead Purpose = iota
	// ToWrite waits for the gap between writes as well. Call [Turn.Writing] before the write is sent.
	ToWrite
	// ToCheck goes ahead after a block, which it lifts if it succeeds.
	ToCheck
	// ToShow is ToCheck in a window that the person sees.
	ToShow
)

// Account is the one whose turn it is.
func (t *Turn) Account() *Account { return t.account }

// Settings are the caller's.
func (t *Turn) Settings() *config.Settings { return &t.Client.Settings }

// Left is how much of the time-out remains.
func (t *Turn) Left() time.Duration { return t.left }

// Confine keeps the turn's pages to these domains, in place of the caller's allowed domains.
func (t *Turn) Confine(domains []string, mayDownload bool) {
	t.domains, t.noDownloads = domains, !mayDownload
}

// Scratch has the other tabs, and the downloads, of the visit that is under way.
func (t *Turn) Scratch() *session.ScratchSession { return t.scratch }

// Word spells out each [command.Mention] in text that goes into a JSON result. Errors need no such help.
func (t *Turn) Word(text string) string { return t.words.Word(text, t.Client.Front) }

// Visit waits as long as the pace demands, and runs work on a fresh page, which it then closes.
func (t *Turn) Visit(ctx context.Context, purpose Purpose, work func(context.Context, *driver.Tab) error) error {
	scratch, err := t.visit(ctx, purpose, work)
	if scratch != nil {
		scratch.Close()
	}
	return err
}

// Keep is Visit for a page that must stay open after the call, as one that shows a login code must.
// If work succeeds, the page becomes the account's lease in place of any other.
func (t *Turn) Keep(ctx context.Context, work func(context.Context, *driver.Tab) error) (*Lease, error) {
	t.account.Lease().Release()
	scratch, err := t.visit(ctx, ToRead, work)
	if err != nil {
		if scratch != nil {
			scratch.Close()
		}
		return nil, err
	}
	lease := newLease(scratch.Page, func() {
		scratch.Close()
		// Another client may meanwhile have opened the profile in another browser, which knows nothing of this login.
		t.account.sessions.CloseWarmContext(t.account.Profile)
	})
	t.account.mu.Lock()
	defer t.account.mu.Unlock()
	t.account.lease = lease
	return lease, nil
}

// Writing starts the gap between writes. It is on the disk before the write leaves.
func (t *Turn) Writing() error {
	t.wrote = true
	return t.account.stamp(func(s *stamps) { s.Write = time.Now() })
}

func (t *Turn) visit(ctx context.Context, purpose Purpose, work func(context.Context, *driver.Tab) error) (*session.ScratchSession, error) {
	if err := t.awaitPace(ctx, purpose); err != nil {
		return nil, err
	}
	client := *t.Client
	if t.domains != nil {
		client.DomainsFromGrant = len(client.Settings.AllowedDomains) == 0
		client.Settings.AllowedDomains = t.domains
	}
	if t.noDownloads {
		client.Settings.Downloads = ""
	}
	if purpose == ToShow {
		client.Settings.Headed, client.Settings.Grid = true, "" // nobody sees a Grid's screen
		t.account.Lease().Release()
		defer t.account.sessions.CloseWarmContext(t.account.Profile)
	}
	starting, stop := context.WithTimeout(ctx, startLimit)
	defer stop()
	scratch, err := t.account.sessions.OpenScratch(starting, client, t.account.Profile)
	if err != nil {
		return nil, err
	}
	t.scratch = scratch
	deadline := time.Now().Add(t.left)
	limited, cancel := context.WithDeadline(ctx, deadline)
	defer cancel()
	// Closed here too, should work panic.
	finished := false
	defer func() {
		if !finished {
			scratch.Close()
		}
	}()
	err = work(limited, scratch.Page)
	finished, t.left = true, time.Until(deadline)
	// What was done has been done, so these only warn.
	if failure := errors.Join(t.stampEnd(purpose, err), scratch.SaveLogins(context.WithoutCancel(ctx))); failure != nil {
		t.Note(fmt.Sprintf("warning: the account's state was not saved: %s", errcode.From(failure).Message))
	}
	return scratch, err
}
