// Package command is the registry: each command is declared once, and every front derives its
// schema, flags and help from that declaration.
package command

import (
	"context"
	"encoding/json"
	"fmt"
	"reflect"
	"strconv"
	"sync"
	"time"
)

// Scope is what must exist before a command's handler runs.
type Scope int

// The scopes, outermost first.
const (
	Project Scope = iota // nothing
	Browser              // a session, which may have no browser yet
	Page                 // the session's current tab
	Element              // a tab, and a target in it
)

func (s Scope) String() string { return [...]string{"project", "browser", "page", "element"}[s] }

// Effect is what a command may do to the world. It decides auditing and MCP annotations.
type Effect int

// The effects, mildest first.
const (
	Read Effect = iota
	Write
	Destructive
)

func (e Effect) String() string { return [...]string{"read", "write", "destructive"}[e] }

// QueueMode is how a command takes its place in a session's queue.
type QueueMode int

// The queue modes.
const (
	InOrder  QueueMode = iota
	Ahead              // passes the queue, because it is what frees a stuck call
	Recovers           // waits in order, but first frees a tab that hangs
)

// A Role marks a command that a front calls by itself, so that the front need not know its name.
type Role int

// The roles. One command has each.
const (
	NoRole Role = iota
	// RunsChains takes `script` and `pipes`.
	RunsChains
	// ListsResources returns the session's MCP resources.
	ListsResources
	// ReadsResources takes `uri`, and returns the contents of an MCP resource.
	ReadsResources
)

// A Resource is an MCP resource. A URI with a {wildcard} is a template.
type Resource struct{ URI, Name, Description, MIME string }

// History says whether a command's calls go into the session's history, from which flows are saved.
type History int

// The ways to decide that.
const (
	HistoryByEffect History = iota // if it writes, and agents may run it
	AlwaysInHistory                // it only reads, but a replay needs it, as it needs a wait
	NeverInHistory                 // its steps are entries of their own, or it manages flows
)

// A WriteRule says how a command meets the setting writes.
type WriteRule int

// The rules.
const (
	// ByRequest holds each write that the command causes in its session's tabs.
	ByRequest WriteRule = iota
	// AsScript also makes the command itself a write, since it runs its caller's code in the page. Its scope must be a page.
	AsScript
	// AsOneWrite makes it one write, whose approval covers all that it sends.
	AsOneWrite
	// InOwnTabs is ByRequest for a command that needs no session, and opens tabs or sends requests by itself.
	InOwnTabs
	// Preapproved needs no question, since a person has approved all that it does. It is still held to deny.
	Preapproved
)

// DefaultTimeout stays well under the minute after which MCP clients give up.
const DefaultTimeout = 30 * time.Second

// A Spec declares a command.
type Spec struct {
	Name     string // in the CLI and in chains; may be two words, as in "session open"
	Aliases  []string
	Tool     string // in MCP; empty if it is not a tool
	Unlisted bool   // callable as a tool, but left out of the tool list
	Toolset  string // the grant it needs; empty if only a person may run it
	AlsoIn   string // another grant that serves as well
	Folder   string // if set, only a client that works in it, or below, may run it; links are resolved
	Topic    string // its heading in the help
	Scope    Scope
	Effect   Effect
	Writes   WriteRule
	Turn     QueueMode
	History  History
	Timeout  time.Duration // zero means DefaultTimeout; negative, none
	Local    bool          // runs in the calling process, never in the daemon
	// InDaemonWith names a boolean parameter with which a local command runs in the daemon after all.
	InDaemonWith string
	// AlsoInUI lets the UI run a local command in the daemon, where it has no Terminal.
	AlsoInUI bool
	// IgnoresSettings lets a command run although the settings are broken, as those that mend them must.
	IgnoresSettings bool
	// OwnChrome runs it in the person's Chrome while the extension is connected, unless the settings choose a browser.
	OwnChrome bool
	// WhilePaused lets it run in a session that a person has paused.
	WhilePaused bool
	// AsksPerson marks one that reports a [Progress.Question] while it waits, and may be called again with the answer.
	AsksPerson bool
	// AlwaysAudited gives every call a line in the audit log, although the command only reads.
	AlwaysAudited bool
	// Unaudited keeps a stream of small writes, such as a person's keystrokes, out of it, unless one is refused.
	Unaudited bool
	// Route is a REST route beside POST /api/commands/NAME, such as "GET /api/shop/orders/{id}".
	// Its wildcards and its query string name parameters.
	Route  string
	Role   Role
	Replay Replay
	// Resources are those that a command which [ReadsResources] always offers.
	Resources []Resource
	// Instructions go into the MCP server's instructions for a client that may run the command.
	Instructions string

	Summary  string   // read by models in every conversation, so keep it short
	Details  string   // for the help and the reference only
	Args     string   // positionals: `url`, `[optional]`, `index|selector`, `rest...`
	Examples []string // command lines without the leading "deckhand"
}

// A Command is a declaration together with its handler.
type Command struct {
	Spec
	params     func() []Param
	paramsType reflect.Type
	resultType reflect.Type
	run        Handler
}

// A Handler runs a call and returns its typed result.
type Handler func(ctx context.Context, call *Call) (any, error)

// Middleware is one stage of the pipeline.
type Middleware func(next Handler) Handler

// Define declares a command whose parameters are the fields of P; see [Param] for their tags.
// R is shown as JSON unless it is a [Texter].
func Define[P, R any](spec Spec, run func(context.Context, *Call, P) (R, error)) *Command {
	paramsType := reflect.TypeFor[P]()
	return &Command{
		Spec:       spec,
		params:     sync.OnceValue(func() []Param { return ParamsOf(paramsType) }),
		paramsType: paramsType,
		resultType: reflect.TypeFor[R](),
		run: func(ctx context.Context, call *Call) (any, error) {
			return run(ctx, call, call.Params.(P))
		},
	}
}

// Through returns the command with a stage of its own around its handler.
func (c *Command) Through(stage Middleware) *Command {
	wrapped := *c
	wrapped.run = stage(c.run)
	return &wrapped
}

// IsLocal reports whether a call with these arguments runs in the calling process.
func (c *Command) IsLocal(args json.RawMessage) bool {
	if !c.Local || c.InDaemonWith == "" {
		return c.Local
	}
	var given map[string]any
	_ = json.Unmarshal(args, &given) // malformed ones are refused wherever the call runs
	isSet, _ := strconv.ParseBool(fmt.Sprint(given[c.InDaemonWith]))
	return !isSet
}

// Params lists the command's parameters in the order of their declaration.
func (c *Command) Params() []Param { return c.params() }

// ResultType is the type that the handler returns.
func (c *Command) ResultType() reflect.Type { return c.resultType }

// Run is the innermost stage of the pipeline. The call's Params must have been decoded.
func Run(ctx context.Context, call *Call) (any, error) { return call.Command.run(ctx, call) }

// None is the parameter type of a command that takes none.
type None struct{}

// A Validator is a parameter struct with rules that tags cannot express.
type Validator interface{ Validate() error }

// A Scoper is a parameter struct with which a command may need less than its [Spec] says, such as no page to read a file.
type Scoper interface{ Scope(declared Scope) Scope }

// A Waiter is a parameter struct that asks to wait, and so lengthens the command's time-out.
type Waiter interface{ Wait() time.Duration }
