package httpd_test

import (
	"context"
	"os"
	"testing"
	"time"

	"github.com/deckhand/deckhand/internal/app"
	"github.com/deckhand/deckhand/internal/base/errcode"
	"github.com/deckhand/deckhand/internal/base/store"
	"github.com/deckhand/deckhand/internal/command"
	"github.com/deckhand/deckhand/internal/front/cli"
	"github.com/deckhand/deckhand/internal/testkit"
)

func TestMain(m *testing.M) { os.Exit(testkit.Main(m)) }

// A lab is `deckhand serve` in the test's process, with commands that misbehave on demand.
type lab struct {
	*testkit.Server
	home     store.Home
	signal   context.CancelFunc
	holding  chan struct{} // `hold` has started
	release  chan struct{} // lets it return
	gaveUp   chan struct{} // it was cancelled
	question command.Questions
}

type text string

func (t text) Text() string { return string(t) }

type unprintable struct{}

func (unprintable) Text() string { panic("in rendering") }

type orderParams struct {
	ID    int      `json:"id" is:"required" min:"1"`
	Tags  []string `json:"tags"`
	Brief bool     `json:"brief"`
}

type order struct {
	orderParams
	Placed time.Time `json:"placed"`
	Parts  []order   `json:"parts"`
	Photo  []byte    `json:"photo"`
}

type codeParams struct {
	Code string `json:"code"`
}

func (l *lab) commands() []*command.Command {
	spec := func(name string, scope command.Scope) command.Spec {
		return command.Spec{Name: name, Tool: "lab_" + name, Toolset: "lab", Scope: scope, Summary: name}
	}
	return []*command.Command{
		command.Define(spec("whoami", command.Browser), func(_ context.Context, call *command.Call, _ command.None) (text, error) {
			call.Report(command.Progress{Message: "looking"})
			return text(call.Client.Conversation), nil
		}),
		command.Define(spec("hold", command.Project), func(ctx context.Context, _ *command.Call, _ command.None) (text, error) {
			l.holding <- struct{}{}
			select {
			case <-l.release:
				return "released", nil
			case <-ctx.Done():
				l.gaveUp <- struct{}{}
				return "", ctx.Err()
			}
		}),
		command.Define(spec("ask", command.Project), func(_ context.Context, call *command.Call, _ command.None) (bool, error) {
			return l.question.Confirm(call, "Go ahead?", "nobody to ask")
		}),
		command.Define(spec("panic", command.Project), func(context.Context, *command.Call, command.None) (text, error) {
			panic("in a handler")
		}),
		command.Define(spec("garble", command.Project), func(context.Context, *command.Call, command.None) (unprintable, error) {
			return unprintable{}, nil
		}),
		command.Define(spec("fail", command.Project), func(_ context.Context, _ *command.Call, p codeParams) (text, error) {
			return "", &errcode.Error{Code: errcode.Code(p.Code), Message: "as asked", Fields: map[string]any{"stdout": "so far"}}
		}),
		command.Define(command.Spec{Name: "shop order", Tool: "lab_order", Toolset: "lab", Route: "GET /api/shop/orders/{id}"},
			func(_ context.Context, _ *command.Call, p orderParams) (order, error) {
				return order{orderParams: p, Parts: []order{{Photo: []byte("jpeg")}}}, nil
			}),
		command.Define(command.Spec{Name: "forbidden", Toolset: "other", Route: "DELETE /api/other/all"},
			func(context.Context, *command.Call, command.None) (text, error) { return "ran", nil }),
	}
}

func newLab(t *testing.T, flags ...string) *lab {
	t.Helper()
	l := &lab{
		Server: &testkit.Server{T: t, Token: os.Getenv("DECKHAND_TOKEN"), Ended: make(chan struct{})}, home: store.Home(t.TempDir()),
		holding: make(chan struct{}, 1), release: make(chan struct{}), gaveUp: make(chan struct{}, 1),
	}
	wired, err := app.New(l.home)
	if err == nil {
		err = wired.Registry().Add(l.commands()...)
	}
	if err != nil {
		t.Fatal(err)
	}
	ctx, signal := context.WithCancel(context.Background())
	l.signal = signal
	go func() {
		defer close(l.Ended)
		process := cli.Process{
			Args: append([]string{"serve", "--port", "0", "--tools", "lab"}, flags...), WorkDir: t.TempDir(),
			Getenv: func(string) string { return "" }, Terminal: command.Terminal{Out: l, Err: l},
		}
		if code := cli.Run(ctx, process, wired); code != 0 {
			t.Errorf("serve exited with %d:\n%s", code, l.Output())
		}
	}()
	t.Cleanup(func() {
		signal()
		<-l.Ended
	})
	l.AwaitListening()
	return l
}

func (l *lab) read(name string) string {
	content, _ := os.ReadFile(l.home.Path(name))
	return string(content)
}
