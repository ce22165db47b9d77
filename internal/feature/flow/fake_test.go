package flow

import (
	"context"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/deckhand/deckhand/internal/base/errcode"
	"github.com/deckhand/deckhand/internal/base/store"
	"github.com/deckhand/deckhand/internal/command"
	"github.com/deckhand/deckhand/internal/driver"
	"github.com/deckhand/deckhand/internal/session"
)

type fakeParams struct {
	Index    *int   `json:"index"`
	Selector string `json:"selector"`
	Value    string `json:"value"`
	URL      string `json:"url"`
	Text     string `json:"text"`
	Message  string `json:"message"`
	State    string `json:"state"`
	Submit   bool   `json:"submit"`
	Clear    *bool  `json:"clear"`
	Timeout  *int   `json:"timeout"`
}

// testRegistry declares the few commands that the tests' flows use. Their handlers never run.
func testRegistry(t *testing.T) *command.Registry {
	t.Helper()
	registry := &command.Registry{}
	for _, spec := range []command.Spec{
		{Name: "goto", Args: "url", Scope: command.Page, Effect: command.Write, Replay: command.Navigates},
		{Name: "click", Args: "selector", Scope: command.Element, Effect: command.Write, Replay: command.Clicks},
		{Name: "fill", Args: "selector value", Scope: command.Element, Effect: command.Write, Replay: command.Fills},
		{Name: "text", Args: "[selector]", Scope: command.Page},
		{Name: "wait", Args: "[selector]", Scope: command.Page, Replay: command.Waits},
	} {
		spec.Toolset = "browser"
		handler := func(context.Context, *command.Call, fakeParams) (command.Told, error) { return command.Told{}, nil }
		if err := registry.Add(command.Define(spec, handler)); err != nil {
			t.Fatal(err)
		}
	}
	return registry
}

// loadSteps loads the flow "main", which has these steps. Sub-flows follow, each after a line such as "== name".
func loadSteps(t *testing.T, steps string) (*Program, error) {
	t.Helper()
	sources := map[string]string{}
	for part := range strings.SplitSeq("main\n"+steps, "\n== ") {
		name, text, _ := strings.Cut(part, "\n")
		sources[name] = "version: 1\nsteps:\n" + text + "\n"
	}
	return Load("main", func(name string) (string, error) { return sources[name], nil }, testRegistry(t))
}

func mustLoad(t *testing.T, steps string) *Program {
	t.Helper()
	program, err := loadSteps(t, steps)
	if err != nil {
		t.Fatal(err)
	}
	return program
}

// A fakeSite stands in for the browser, and logs the clicks that reach it.
type fakeSite struct {
	clicks []string
	// shown are the texts and selectors that a wait finds.
	shown []string
	// faults gives the error of a click. With any code but SELECTOR_NOT_FOUND, the click still arrives.
	faults map[string]errcode.Code
}

func (f *fakeSite) step(_ context.Context, request command.Request, _ bool) command.Reply {
	var p fakeParams
	if err := FromJSON(request.Args, &p); err != nil {
		return command.Failed(err)
	}
	switch request.Name {
	case "wait":
		if slices.Contains(f.shown, p.Text+p.Message+p.Selector) == (p.State == "hidden") {
			return command.Failed(errcode.Errorf(errcode.Timeout, "waited in vain"))
		}
	case "click":
		code := f.faults[p.Selector]
		if code != errcode.SelectorNotFound {
			f.clicks = append(f.clicks, p.Selector)
		}
		if code != "" {
			return command.Failed(errcode.Errorf(code, "the click failed"))
		}
	}
	return command.Reply{}
}

func (f *fakeSite) host(t *testing.T) Host {
	return Host{
		Registry: testRegistry(t), Store: Store{Home: store.Home(t.TempDir())}, Step: f.step,
		Tab: func() *driver.Tab { return nil }, TabNumber: func() int { return -1 },
		Progress: func(command.Progress) {}, OnStart: func(string) func() { return func() {} },
		Effects: func(time.Time) session.Effects { return session.Effects{} }, Mask: func(text string) string { return text },
		FinishDownloads: func(context.Context, time.Time, time.Duration) ([]session.Download, error) { return nil, nil },
	}
}

// checkError wants an error that holds a text, or none if the text is empty.
func checkError(t *testing.T, err error, want string) {
	t.Helper()
	if (err == nil) != (want == "") || err != nil && !strings.Contains(err.Error(), want) {
		t.Errorf("error = %v, want %q", err, want)
	}
}
