package deckhand_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/deckhand/deckhand"
	"github.com/deckhand/deckhand/internal/testkit"
)

type none struct{}

func own[P any](name string, run func(context.Context) (string, error)) deckhand.Command {
	return deckhand.NewCommand(deckhand.Spec{Name: name}, func(ctx context.Context, _ *deckhand.Turn, _ P) (string, error) {
		return run(ctx)
	})
}

func TestNewNamesWhatIsWrong(t *testing.T) {
	type tree struct {
		Branches []*tree `json:"branches"`
	}
	for want, options := range map[string]deckhand.Options{
		`there is no toolset "web"`:      {Tools: []string{"web"}},
		`did you mean "viewport"`:        {Settings: map[string]string{"viewprot": "800x600"}},
		"expected a size":                {Settings: map[string]string{"viewport": "big"}},
		"cannot be honoured":             {Settings: map[string]string{"session": "work"}},
		"must be made by NewCommand":     {Commands: []deckhand.Command{{}}},
		`"My Tool" is not a tool's name`: {Commands: []deckhand.Command{own[none]("My Tool", nil)}},
		"must be a struct, not string":   {Commands: []deckhand.Command{own[string]("mine", nil)}},
		"contains itself":                {Commands: []deckhand.Command{own[tree]("mine", nil)}},
		`"browser_click" is taken`:       {Commands: []deckhand.Command{own[none]("browser_click", nil)}},
	} {
		options.Home = t.TempDir()
		_, err := deckhand.New(options)
		testkit.Contains(t, fmt.Sprint(err), want)
	}
}

func TestParametersOfOtherTypes(t *testing.T) {
	type booking struct {
		When  time.Time `json:"when"`
		Seats uint8     `json:"seats"`
	}
	engine, _, stop := start(deckhand.Options{Commands: []deckhand.Command{
		deckhand.NewCommand(deckhand.Spec{Name: "book"}, func(_ context.Context, _ *deckhand.Turn, p booking) (string, error) {
			return fmt.Sprint(p.Seats, " on ", p.When.Weekday()), nil
		}),
	}})
	defer stop()
	for given, want := range map[string]string{
		`{"when":"2031-04-09T10:00:00Z","seats":2}`: "2 on Wednesday",
		`{"when":"tomorrow"}`:                       "when: parsing time",
		`{"seats":256}`:                             "256 is out of range",
		`{"seats":-1}`:                              "-1 is out of range",
		`{"seats":1.5}`:                             "whole number",
	} {
		result, err := engine.Call(t.Context(), "one", "book", json.RawMessage(given))
		testkit.Contains(t, fmt.Sprint(result.Text, err), want)
	}
}

func TestFailuresKeepTheirCodes(t *testing.T) {
	started := make(chan struct{})
	engine, _, stop := start(deckhand.Options{Commands: []deckhand.Command{
		own[none]("sold_out", func(context.Context) (string, error) {
			return "", fmt.Errorf("kettles: %w", &deckhand.Error{Code: "NOT_FOUND", Message: "none left"})
		}),
		own[none]("explode", func(context.Context) (string, error) { panic("boom") }),
		own[none]("linger", func(ctx context.Context) (string, error) {
			close(started)
			<-ctx.Done()
			return "", ctx.Err()
		}),
	}})
	defer stop()
	fails := func(conversation, tool, want string) error {
		_, err := engine.Call(t.Context(), conversation, tool, nil)
		if failure, ok := errors.AsType[*deckhand.Error](err); !ok || !strings.HasPrefix(failure.Code+" "+failure.Message, want) {
			t.Errorf("%s failed with %#v, want %s", tool, err, want)
		}
		return err
	}
	_ = fails("a", "sold_out", "NOT_FOUND kettles: none left")
	_ = fails("a", "explode", "INTERNAL")
	_ = fails("a", "list_hosts", "SECURITY_DENY")
	_ = fails("", "title", "INVALID_ARGUMENT")
	go func() {
		<-started
		engine.EndConversation("a")
	}()
	if err := fails("a", "linger", "CANCELLED"); !errors.Is(err, context.Canceled) {
		t.Errorf("%v is not context.Canceled", err)
	}
	engine.Close()
	_ = fails("a", "title", "BUSY deckhand is shutting down or has closed")
}

func TestAnIdleConversationLosesItsTabs(t *testing.T) {
	engine, site, stop := start(deckhand.Options{IdleTimeout: time.Millisecond})
	defer stop()
	if _, err := engine.Call(t.Context(), "a", "goto", map[string]string{"url": site}); err != nil {
		t.Fatal(err)
	}
	testkit.Eventually(t, "the tab has closed", func() bool {
		tabs, err := engine.Call(t.Context(), "a", "tabs", nil)
		return err == nil && !strings.Contains(tabs.Text, site)
	})
}

func TestShowWindowLaunchesABrowserWithAWindow(t *testing.T) {
	t.Setenv("DISPLAY", ":none")
	script := filepath.Join(t.TempDir(), "browser")
	if err := os.WriteFile(script, []byte("#!/bin/sh\necho \"$@\" > \"$0.flags\"\n"), 0o700); err != nil {
		t.Fatal(err)
	}
	for _, show := range []bool{false, true} {
		engine, site, stop := start(deckhand.Options{ShowWindow: show, Settings: map[string]string{"browser": script}})
		_, _ = engine.Call(t.Context(), "a", "goto", map[string]string{"url": site}) // the script is no browser
		stop()
		if flags, err := os.ReadFile(script + ".flags"); err != nil || strings.Contains(string(flags), "--headless") == show {
			t.Errorf("with ShowWindow %t, the flags are %s: %v", show, flags, err)
		}
	}
}
