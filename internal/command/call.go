package command

import (
	"context"
	"encoding/json"
	"io"
	"slices"

	"github.com/deckhand/deckhand/internal/base/config"
	"github.com/deckhand/deckhand/internal/base/errcode"
	"github.com/deckhand/deckhand/internal/base/redact"
	"github.com/deckhand/deckhand/internal/base/textfmt"
)

// Front names the way a call came in, which decides the words of its replies.
type Front string

// The fronts.
const (
	CLI  Front = "cli"
	MCP  Front = "mcp"
	REST Front = "rest"
	UI   Front = "ui"
)

// A Client is who calls, and with what permissions. It is fixed for the life of a connection.
type Client struct {
	Front    Front           `json:"front"`
	Person   bool            `json:"person"` // has every grant, and is not confined to the file roots
	WorkDir  string          `json:"work_dir"`
	Settings config.Settings `json:"settings"`
	// Env holds those of the client's variables that a subsystem asked for, since the daemon has none of them.
	Env map[string]string `json:"env,omitempty"`
	// Conversation identifies the private session used when the settings name none.
	Conversation string `json:"-"`
	// SessionID has a person work in an open session that may have no name, such as an agent's own.
	SessionID string `json:"session_id,omitempty"`
	// DomainsFromGrant marks allowed domains that a plugin's grant has set, and not the user. They hold as far as the browser lets them.
	DomainsFromGrant bool `json:"-"`
	// Command is what the command line was started to run. It is known only in that process.
	Command *Command `json:"-"`
	// SettingsErr is why Settings is incomplete, for a command that runs regardless.
	SettingsErr error `json:"-"`
}

// May reports whether the client holds the grant that a command needs.
func (c *Client) May(cmd *Command) bool {
	if c.checkFolder(cmd) != nil {
		return false
	}
	if c.Person {
		return true
	}
	tools := c.Settings.Tools
	return cmd.Toolset != "" &&
		(slices.Contains(tools, cmd.Toolset) || cmd.AlsoIn != "" && slices.Contains(tools, cmd.AlsoIn) ||
			slices.Contains(tools, AllToolsets))
}

// Permit refuses a command that the client may not run, alone or as a step of a chain.
func (c *Client) Permit(cmd *Command, asStep bool) error {
	if err := c.checkFolder(cmd); err != nil {
		return err
	}
	switch {
	case cmd.Toolset == "" && (asStep || !c.Person):
		return errcode.Errorf(errcode.SecurityDeny, "only a person can run %s, and not inside a chain", Mention(cmd.Name))
	case !c.May(cmd):
		return errcode.Errorf(errcode.SecurityDeny,
			"%s needs the %s toolset, which this client was not granted; a person can add it with --tools", cmd.Label(c.Front), cmd.Toolset)
	}
	return nil
}

// A Caller runs commands for one client, in this process or in the daemon.
type Caller interface {
	Call(ctx context.Context, request Request) Reply
}

// A Connection is a [Caller] whose private session ends when it is closed.
type Connection interface {
	Caller
	Close()
}

// A Request is what a front asks for. One with no name only brings the answer to a question of a call that is running.
type Request struct {
	Name      string          `json:"name"`
	Args      json.RawMessage `json:"args,omitempty"`
	WantsData bool            `json:"wants_data,omitempty"` // the result as JSON, beside its text
	Answer    *Answer         `json:"answer,omitempty"`     // to the question that this call raised when it was last sent
	// Endless marks a call that follows events until it is cancelled, so that a shutdown does not wait for it.
	Endless bool `json:"endless,omitempty"`
	// Stdout and Stderr say where the command line's streams lead. Stdin is nil unless something is piped or redirected to it.
	Stdout Sink   `json:"stdout,omitempty"`
	Stderr Sink   `json:"stderr,omitempty"`
	Stdin  *Input `json:"-"`
	// Unmasked asks for a step's reply as it is, because its data goes on to a site or a file. The reply to the call
	// that the client made is masked regardless.
	Unmasked bool           `json:"-"`
	Progress func(Progress) `json:"-"`
	Terminal *Terminal      `json:"-"`
}

// Progress is an update from a call that is still running.
type Progress struct {
	Done    float64 `json:"done,omitempty"`
	Total   float64 `json:"total,omitempty"`
	Message string  `json:"message,omitempty"`
	// Question is for a front that can ask a person. The call goes on waiting meanwhile.
	Question *errcode.Question `json:"question,omitempty"`
	// Settled is the id of a question that needs no answer any more.
	Settled string `json:"settled,omitempty"`
	// Data and Image are an event for a program, such as the UI.
	Data  json.RawMessage `json:"data,omitempty"`
	Image *Image          `json:"image,omitempty"`
	// Raw is output that the command line prints at once. Its handler has masked it, and leaves it out of the reply.
	Raw *RawOutput `json:"raw,omitempty"`
}

// A Terminal is the calling process's streams. Only local commands run from the CLI have one.
type Terminal struct {
	In       io.Reader
	Out, Err io.Writer
}

// A Call is one request on its way through the pipeline.
type Call struct {
	Request
	Command *Command
	Client  *Client
	Params  any   // set by the validate stage
	Session any   // set by the queue stage; read it with session.Of
	Parent  *Call // the chain that this call is a step of, which already holds the turn
	// Brief asks an action to leave what changed to a later step of the same chain.
	Brief bool
	// Step runs a command as a part of this call, through the whole pipeline.
	Step func(ctx context.Context, request Request, brief bool) Reply

	// AuditStart writes an audit line now, before something that must be on record even if the process dies.
	// The call's outcome gets a second line.
	AuditStart func() error
	// Redactor knows the stored secrets, and those of the call's session. Steps share their parent's.
	Redactor *redact.Redactor

	notes   []string
	audited map[string]any
}

// Mask hides secrets in text that is for a reader or a log. Every reply gets it, so a handler needs it only before it
// cuts text, or writes a log of its own.
func (c *Call) Mask(text string) string { return c.Redactor.Text(text) }

// IsMasked reports whether the call's reply is masked. See [Request.Unmasked].
func (c *Call) IsMasked() bool { return c.Parent == nil || !c.Unmasked && c.Parent.IsMasked() }

// Report sends progress to the client, if it asked for any.
func (c *Call) Report(progress Progress) {
	if c.Progress != nil {
		c.Progress(progress)
	}
}

// Emit sends an event to a client that follows the call. Secrets in it are masked, as in a reply.
func (c *Call) Emit(event any) {
	if c.Progress == nil {
		return
	}
	if data, err := textfmt.JSON(event); err == nil {
		c.Progress(Progress{Data: data})
	}
}

// Note puts a line above the reply, whether the call succeeds or fails.
func (c *Call) Note(lines ...string) { c.notes = append(c.notes, lines...) }

// Notes returns what Note was given.
func (c *Call) Notes() []string { return c.notes }

// TakeNotes is Notes for a result that shows them itself.
func (c *Call) TakeNotes() (notes []string) {
	notes, c.notes = c.notes, nil
	return notes
}

// Audit adds a field to the call's line in the audit log, and makes sure that there is one.
func (c *Call) Audit(key string, value any) {
	if c.audited == nil {
		c.audited = map[string]any{}
	}
	c.audited[key] = value
}

// Audited returns what Audit was given.
func (c *Call) Audited() map[string]any { return c.audited }

// Label is the command's name in the words of the client's front.
func (c *Call) Label() string { return c.Command.Label(c.Client.Front) }

// Label is the command's name in the words of a front.
func (c *Command) Label(front Front) string {
	if front == MCP && c.Tool != "" {
		return c.Tool
	}
	return c.Name
}

// AsksForData reports whether the client reads the result as JSON, be this call its own or a step of it.
func (c *Call) AsksForData() bool { return c.Root().WantsData }
