// Package chrome declares mcp-chrome's tools, as adapters over deckhand's own commands and pages.
package chrome

import (
	"context"
	"encoding/json"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/deckhand/deckhand/internal/base/errcode"
	"github.com/deckhand/deckhand/internal/base/store"
	"github.com/deckhand/deckhand/internal/base/textfmt"
	"github.com/deckhand/deckhand/internal/command"
	"github.com/deckhand/deckhand/internal/command/files"
	"github.com/deckhand/deckhand/internal/driver"
	"github.com/deckhand/deckhand/internal/driver/action"
	"github.com/deckhand/deckhand/internal/driver/browser"
	"github.com/deckhand/deckhand/internal/feature/marker"
	"github.com/deckhand/deckhand/internal/feature/userscript"
	"github.com/deckhand/deckhand/internal/reply"
	"github.com/deckhand/deckhand/internal/session"
	"github.com/deckhand/deckhand/internal/session/policy"
)

// Grant is the toolset's name.
const Grant = "chrome"

// A Toolset is what the tools need from the rest of the program.
type Toolset struct {
	Home        store.Home
	Registry    *command.Registry
	Markers     *marker.Library
	Userscripts userscript.Toolset
	// CallAs runs a command through the pipeline for a client, as a step of parent.
	CallAs func(ctx context.Context, client *command.Client, request command.Request, parent *command.Call, brief bool) command.Reply
}

// Commands declares the listed tools, and then the other names.
func (t *Toolset) Commands() []*command.Command {
	others := t.aliases()
	for _, cmd := range others {
		cmd.Unlisted = true
	}
	return append(t.listed(), others...)
}

// A handler is a tool's own work.
type handler[P any] func(*job, context.Context, P) (result, error)

// define declares a tool. At the command line, chrome_read_page is `chrome read-page`; flags are its example's.
func define[P any](t *Toolset, tool string, effect command.Effect, summary, flags string, run handler[P]) *command.Command {
	name := "chrome " + strings.ReplaceAll(strings.TrimPrefix(tool, "chrome_"), "_", "-")
	return command.Define(command.Spec{
		Name: name, Tool: tool, Toolset: Grant, Topic: "Tabs", Scope: command.Browser, OwnChrome: true, Effect: effect,
		History: command.NeverInHistory,
		Summary: summary, Examples: []string{strings.TrimSpace(name + " " + flags)},
	}, func(ctx context.Context, call *command.Call, p P) (result, error) {
		j := &job{Toolset: t, call: call, turn: session.Of(call)}
		j.state = session.Attach[state](j.turn.Session)
		var done result
		var err error
		j.extension, err = j.turn.Extension(ctx)
		if err == nil {
			done, err = run(j, ctx, p)
		}
		return j.finish(ctx, done, err)
	})
}

// A job is one call of a tool.
type job struct {
	*Toolset
	call      *command.Call
	turn      *session.Turn
	state     *state
	extension browser.Extension // nil on any other browser

	// The tab that it works in, once it has chosen one.
	tab  tab
	page *driver.Tab
	// timeoutMs is how many milliseconds to wait for an element, if the caller gave that.
	timeoutMs *int
	// undo holds what must be put back when it ends.
	undo []func()
	// lastAction is what a GIF shows of its action, if it made one.
	lastAction *actionMark
}

// state is what the tools keep with a session. Only the call whose turn it is uses it.
type state struct {
	// pictureScale is, by tab, the size of the last picture of the viewport against the viewport's own.
	pictureScale map[int]float64
	// unzoomed is the screen from before the first zoom.
	unzoomed *driver.Screen
	// reported holds the ids of the finished downloads that a call has already returned.
	reported     []string
	gifRecording *gifRecording
	trace        *trace
	// uploads holds files that pages may read at any time.
	uploads string
}

// records reports whether a capture, a GIF or a trace of the page would be lost with it.
func (s *state) records(p *driver.Tab) bool {
	isCapturing := !p.Network.CaptureBegan().IsZero()
	isRecording := s.gifRecording != nil && s.gifRecording.page == p && s.gifRecording.encoded == nil
	isTracing := s.trace != nil && s.trace.page == p && !s.trace.reported
	return isCapturing || isRecording || isTracing
}

func (s *state) Close() {
	s.gifRecording.halt()
	s.trace.abandon()
	if s.uploads != "" {
		os.RemoveAll(s.uploads)
	}
}

// step runs one of deckhand's own commands, with arguments given as names and values in turn, and returns what it says.
// Its checks on files, addresses and secrets are those of the caller; only the grant is lent.
func (j *job) step(ctx context.Context, name string, pairs ...any) (string, error) {
	reply, err := j.request(ctx, name, false, command.Members(pairs...), "browser", "devtools")
	return j.reword(reply.Text), err
}

func (j *job) request(ctx context.Context, name string, brief bool, args any, grants ...string) (command.Reply, error) {
	encoded, err := textfmt.JSON(args)
	if err != nil {
		return command.Reply{}, err
	}
	lent := *j.call.Client
	lent.Settings.Tools = append(slices.Clone(lent.Settings.Tools), grants...)
	reply := j.CallAs(ctx, &lent, command.Request{Name: name, Args: encoded, WantsData: true, Progress: j.call.Progress}, j.call, brief)
	if reply.Err != nil {
		return reply, reply.Err
	}
	return reply, nil
}

// act runs a driver action for which there is no command, and returns its reply as step does.
func (j *job) act(ctx context.Context, steps action.Func) (string, error) {
	text, err := reply.Outcome(j.turn.Act(ctx, j.turn.Timeout(nil), steps))
	return j.reword(text), err
}

// need refuses what only the extension can do.
func (j *job) need(what string) error {
	if j.extension != nil {
		return nil
	}
	return errcode.Errorf(errcode.Unsupported, "%s needs deckhand's extension, and this call is not on a browser that has it; "+
		"a person can set it up with `deckhand extension install`, "+
		"and must choose no other browser by --cdp, --headed, --profile or --isolated", what)
}

// allowedAddress completes an address, and checks it against the session's policy.
func (j *job) allowedAddress(given string) (string, error) {
	address, err := policy.Address(j.call.Client, given)
	if err != nil {
		return "", err
	}
	return address, j.turn.MayOpen(address)
}

func (j *job) files() files.Access { return files.Access{Home: j.Home, Client: j.call.Client} }

func millis(given *int, otherwise time.Duration) time.Duration {
	if given == nil {
		return otherwise
	}
	return time.Duration(*given) * time.Millisecond
}

// asJSON is text as a value if it is JSON, and else as text.
func asJSON(text string) any {
	if json.Valid([]byte(text)) {
		return json.RawMessage(text)
	}
	return text
}

// dataOf reads the members of a step's result that T names.
func dataOf[T any](reply command.Reply) (data T) {
	_ = json.Unmarshal(reply.Data, &data) // a step that failed has none
	return data
}
