package site

import (
	"context"
	"errors"
	"fmt"
	"os"
	"testing"
	"testing/synctest"
	"time"

	"github.com/deckhand/deckhand/internal/base/config"
	"github.com/deckhand/deckhand/internal/base/errcode"
	"github.com/deckhand/deckhand/internal/base/keychain"
	"github.com/deckhand/deckhand/internal/base/store"
	"github.com/deckhand/deckhand/internal/command"
	"github.com/deckhand/deckhand/internal/session"
)

// These tests run on synctest's clock, and open no page. Package xiaohongshu tests the rest, with a browser.

func manager(t *testing.T) *session.Manager {
	home := store.Home(t.TempDir())
	return session.NewManager(session.Options{Home: home, Vault: &keychain.Vault{Home: home}, Describe: error.Error})
}

// shop hosts a site with one command, which has a time-out of 15 seconds.
func shop(t *testing.T, site Site, run func(context.Context, *Operation) error) (toolset *Toolset, call func(profile string) error) {
	spec := Spec{Spec: command.Spec{Name: "order", Tool: "order", Route: "POST /orders", Timeout: 15 * time.Second}}
	order := func(ctx context.Context, op *Operation, _ command.None) (string, error) { return "", run(ctx, op) }
	site.Name, site.Commands = "shop", []Command{Define(spec, order)}
	toolset = NewToolset(&command.Registry{}, manager(t), site)
	cmd := toolset.Commands()[0]
	return toolset, func(profile string) error {
		client := &command.Client{Settings: config.Settings{Profile: profile}}
		_, err := command.Run(t.Context(), &command.Call{Command: cmd, Params: command.None{}, Client: client})
		return err
	}
}

// codesOf makes calls that arrive one after another, and counts how they end.
func codesOf(call func(string) error, profiles ...string) map[errcode.Code]int {
	ends, codes := make(chan error), map[errcode.Code]int{}
	for _, profile := range profiles {
		go func() { ends <- call(profile) }()
		synctest.Wait()
	}
	for range profiles {
		codes[errcode.Of(<-ends)]++
	}
	return codes
}

func TestNamesAreCompleted(t *testing.T) {
	toolset, _ := shop(t, Site{}, nil)
	cmd := toolset.Commands()[0]
	got := [4]string{cmd.Name, cmd.Tool, cmd.Route, cmd.Toolset}
	if want := [4]string{"shop order", "shop_order", "POST /api/shop/orders", "shop"}; got != want {
		t.Errorf("names = %q, want %q", got, want)
	}
}

func TestAFailureCarriesNoRemedy(t *testing.T) {
	_, call := shop(t, Site{}, func(context.Context, *Operation) error {
		stale := errcode.Suggest(errcode.TakeSnapshot, errcode.Errorf(errcode.StaleRef, "the button has gone"))
		return fmt.Errorf("order: %w", stale)
	})
	got := errcode.From(call(""))
	if got.Remedy != 0 || got.Code != errcode.StaleRef || got.Message != "order: the button has gone" {
		t.Errorf("failure = %+v", *got)
	}
}

func TestPacingCostsNoCallItsTime(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		site := Site{Pace: func(*config.Settings) Pace { return Pace{Writes: time.Minute} }}
		_, call := shop(t, site, func(ctx context.Context, op *Operation) error {
			if err := op.awaitPace(ctx, ToWrite); err != nil {
				return err
			}
			if op.left != 15*time.Second {
				t.Errorf("%s of the time-out is left", op.left)
			}
			return op.Writing()
		})
		began := time.Now()
		if codes := codesOf(call, "", "", "", ""); codes[""] != 4 || time.Since(began) != 3*time.Minute {
			t.Errorf("four writes ended in %v after %s", codes, time.Since(began))
		}
	})
}

func TestEachAccountHasABoundedQueue(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		_, call := shop(t, Site{}, func(context.Context, *Operation) error {
			time.Sleep(10 * time.Second)
			return nil
		})
		// Of twelve for one account, two get their turn within 15 seconds, and one finds the queue full.
		codes := codesOf(call, append(make([]string, 12), "work")...)
		if codes[""] != 3 || codes[errcode.Timeout] != 9 || codes[errcode.Busy] != 1 {
			t.Errorf("the calls ended in %v", codes)
		}
	})
}

func TestBlockHoldsUntilItsTimeOrACheck(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		op := &Operation{Call: &command.Call{}, account: newAccount(manager(t), "shop"), pace: Pace{AfterBlock: time.Hour}}
		after := func(purpose Purpose, outcome error, wait time.Duration) errcode.Code {
			if err := errors.Join(op.stampEnd(purpose, outcome), op.awaitPace(t.Context(), ToCheck)); err != nil {
				t.Fatal(err)
			}
			time.Sleep(wait)
			return errcode.Of(op.awaitPace(t.Context(), ToRead))
		}
		block := errcode.Errorf(errcode.VerificationRequired, "stop")
		got := [3]errcode.Code{after(ToRead, block, 59*time.Minute), after(ToCheck, nil, 0), after(ToRead, block, time.Hour)}
		if got != [3]errcode.Code{errcode.VerificationRequired, "", ""} {
			t.Errorf("reads ended in %q", got)
		}
	})
}

func TestHooks(t *testing.T) {
	starts, stops := 0, 0
	toolset, call := shop(t, Site{
		Start: func(context.Context) error {
			starts++
			if starts == 1 {
				return errcode.Errorf(errcode.Network, "not yet")
			}
			return nil
		},
		Stop:   func() { stops++ },
		Health: func(context.Context) error { return errcode.Errorf(errcode.AuthRequired, "signed out") },
	}, func(context.Context, *Operation) error { return nil })
	granted := &command.Client{Settings: config.Settings{Tools: []string{"shop"}}}
	if health := toolset.SiteHealth(t.Context(), granted); health["shop"] != "ok" || starts != 0 {
		t.Errorf("before any call, health = %v and starts = %d", health, starts)
	}
	if call("") == nil || call("") != nil || call("") != nil || starts != 2 {
		t.Errorf("a start that fails should fail its call alone, and be tried once more; starts = %d", starts)
	}
	health, hidden := toolset.SiteHealth(t.Context(), granted), toolset.SiteHealth(t.Context(), &command.Client{})
	if health["shop"] != "AUTH_REQUIRED" || len(hidden) != 0 {
		t.Errorf("health = %v, and %v without the grant", health, hidden)
	}
	toolset.Close()
	if stops != 1 {
		t.Errorf("stops = %d", stops)
	}
}

func TestLeaseIsReleasedOnceAndByItself(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		closed := make(chan time.Time, 3)
		account := &Account{lease: newLease(nil, func() { closed <- time.Now() })}
		lease := account.Lease()
		<-lease.Done()
		lease.Release()
		account.Lease().Release()
		if held := (<-closed).Sub(lease.Began); held != 5*time.Minute || len(closed) > 0 || account.Lease() != nil {
			t.Errorf("the page was closed after %s, and %d times more", held, len(closed))
		}
	})
}

func TestJournalForgetsWhatIsOldOrAnothersAndRefusesDamage(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		journal := newAccount(manager(t), "shop").Journal
		holds := func(key string) bool {
			entry, err := journal.Find(key)
			if err != nil {
				t.Fatal(err)
			}
			return entry != nil
		}
		_, short := journal.Begin("short", time.Minute)
		_, long := journal.Begin("long", time.Hour)
		if err := errors.Join(short, long, journal.Own("first")); err != nil {
			t.Fatal(err)
		}
		time.Sleep(2 * time.Minute)
		if holds("short") || !holds("long") {
			t.Error("only the entry that has expired should be gone")
		}
		if err := journal.Own("second"); err != nil || holds("long") {
			t.Errorf("another user's write is remembered (%v)", err)
		}
		if err := os.WriteFile(journal.path, []byte("{"), 0o600); err != nil {
			t.Fatal(err)
		}
		if _, err := journal.Find("long"); err == nil {
			t.Error("a damaged journal passed for an empty one")
		}
	})
}

func TestAReleasedJournalOpens(t *testing.T) {
	synctest.Test(t, func(t *testing.T) { // whose clock is before the entry expires
		entry, err := (&Journal{path: "../../../test/promises/testdata/home-1/sites/xhs/writes.json"}).Find("k1")
		if err != nil || entry == nil || !entry.Accepted || entry.ID != "note1" {
			t.Errorf("got %+v, %v", entry, err)
		}
	})
}
