package chatcmd

import (
	"cmp"
	"context"
	"encoding/base64"
	"os"
	"slices"
	"strings"

	"github.com/deckhand/deckhand/internal/base/config"
	"github.com/deckhand/deckhand/internal/base/errcode"
	"github.com/deckhand/deckhand/internal/base/textfile"
	"github.com/deckhand/deckhand/internal/command"
	"github.com/deckhand/deckhand/internal/command/files"
	"github.com/deckhand/deckhand/internal/feature/chat"
	"github.com/deckhand/deckhand/internal/feature/chat/engine"
)

const editGrant = "edit"

// A Choice changes a conversation's setup. What it leaves out stays as it is.
type Choice struct {
	Engine      string    `json:"engine" enum:"claude,codex" help:"by default the first that is installed"`
	Model       *string   `json:"model" help:"by default the engine's own choice"`
	Folder      string    `json:"folder" help:"a project folder, for which the agent gets its file and shell tools"`
	Permissions string    `json:"permissions" enum:"ask,edits,read,all" help:"ask before each write to a site or a file (the default), ask except for edits to the project, only read, or never ask"`
	Toolsets    *[]string `json:"toolsets" alias:"toolset" help:"deckhand's toolsets for the agent; browser and edit by default"`
	EngineTools *bool     `json:"engine_tools" help:"also give it all of its own tools, settings and MCP servers"`
	Options     *[]string `json:"options" alias:"option" is:"private" help:"NAME=VALUE: a flag of Claude Code, or a key of Codex's config.toml"`
}

type sendParams struct {
	Text     string   `json:"text" is:"private" help:"the message"`
	To       string   `json:"to" help:"the conversation to go on with; with none, a new one begins"`
	Continue bool     `json:"continue" alias:"c" help:"go on with the latest conversation"`
	Images   []string `json:"images" alias:"image" is:"private" help:"PNG, JPEG, GIF or WebP files, or data: URLs"`
	Tab      bool     `json:"tab" help:"add the current tab's address, title and selected text"`
	Changes  bool     `json:"changes" help:"add the visual editor's changes that wait"`
	Choice
	detachable
}

func (t Toolset) sendCommand() *command.Command {
	return command.Define(command.Spec{
		Name: "chat send", Args: "[text...]", Effect: command.Write, Timeout: -1,
		Summary: "Ask your own Claude Code or Codex to do something in the browser.",
		Details: "It returns when the agent has finished, or asks for an approval. The agent works in your session.",
		Examples: []string{
			"chat send 'What does this page say about returns?' --tab", "chat send -c 'And for sale items?'",
			"chat send 'Match this design' --image design.png --folder ~/shop --engine codex --option model_reasoning_effort=high",
		},
	}, func(ctx context.Context, call *command.Call, p sendParams) (_ transcript, err error) {
		c, message := t.New(), chat.Message{Text: p.Text}
		if p.To != "" || p.Continue {
			c, err = t.Get(p.To)
			if err != nil {
				return transcript{}, err
			}
		}
		if p.Changes {
			message.Changes = t.Offered()
			if message.Changes == nil {
				return transcript{}, errcode.Errorf(errcode.NotFound, "no changes wait; press Apply in the visual editor, or run %s",
					command.Mention("edit apply"))
			}
			message.Text = cmp.Or(message.Text, message.Changes.Note)
		}
		message.Images, err = t.readImages(call.Client, p.Images)
		if err != nil {
			return transcript{}, err
		}
		before, err := t.begin(ctx, call, c, p.Choice, message, p.Tab)
		if err != nil {
			return transcript{}, err
		}
		return follow(ctx, call, c, before, p.Detach)
	})
}

// begin starts a turn, and returns the revision before it.
func (t Toolset) begin(
	ctx context.Context, call *command.Call, c *chat.Conversation, choice Choice, message chat.Message, withTab bool,
) (before int64, err error) {
	if t.IsStandalone() {
		return 0, errcode.Errorf(errcode.Unsupported,
			"the agent works in the daemon's sessions, so the chat cannot run with --standalone or --config")
	}
	setup := choice.over(c.Header().Setup, call.Client)
	if setup.Engine == "" {
		setup.Engine, err = firstInstalled(call.Client)
		if err != nil {
			return 0, err
		}
	}
	kind, err := engine.Named(setup.Engine)
	if err != nil {
		return 0, err
	}
	if err := t.Registry.CheckToolsets(setup.Toolsets); err != nil {
		return 0, err
	}
	launcher := chat.Launcher{Env: environment(call.Client, kind)}
	launcher.Program, err = find(call.Client, kind)
	if err != nil {
		return 0, err
	}
	at, err := t.locate(ctx, call.Client, withTab)
	if err != nil {
		return 0, err
	}
	message.Tab, message.NoTab = at.Tab, at.Problem
	if at.Problem != "" {
		call.Note("the message goes without the tab: " + at.Problem)
	}
	launcher.Server, err = t.server(at.Session, setup.Toolsets)
	if err != nil {
		return 0, err
	}
	call.Audit("conversation", c.Header().ID)
	t.holdWrites(&launcher, at.Session, setup)
	before, err = t.Send(c, setup, message, launcher)
	if err == nil && call.Client.Front != command.UI { // which shows the questions itself
		go t.showHeld(c, before, at.Session)
	}
	return before, err
}

// HandOver sends the visual editor's changes to the conversation that has had changes from their site, and returns
// its id. Without one, or while that is at work, they wait for the person to send them, and the id is "".
func (t Toolset) HandOver(ctx context.Context, call *command.Call, changes *chat.Changes) (id string, err error) {
	c := t.For(changes.Site)
	t.Offer(changes)
	if c == nil || c.Header().State != chat.Idle {
		return "", nil
	}
	_, err = t.begin(ctx, call, c, Choice{}, chat.Message{Text: changes.Note, Changes: changes}, false)
	return c.Header().ID, err
}

func (c Choice) over(setup chat.Setup, client *command.Client) chat.Setup {
	setup.Engine, setup.Permissions = cmp.Or(c.Engine, setup.Engine), cmp.Or(c.Permissions, setup.Permissions, chat.Ask)
	if c.Folder != "" {
		setup.Folder = config.AbsPath(c.Folder, client.WorkDir)
	}
	setup.Model = *cmp.Or(c.Model, &setup.Model)
	setup.EngineTools = *cmp.Or(c.EngineTools, &setup.EngineTools)
	setup.Options = *cmp.Or(c.Options, &setup.Options)
	if c.Toolsets != nil {
		setup.Toolsets = strings.Fields(strings.ReplaceAll(strings.Join(*c.Toolsets, " "), ",", " "))
	}
	if len(setup.Toolsets) == 0 {
		setup.Toolsets = []string{"browser", editGrant}
	}
	isBlank := func(option string) bool { return strings.TrimSpace(option) == "" }
	setup.Options = slices.DeleteFunc(append([]string{}, setup.Options...), isBlank)
	return setup
}

func (t Toolset) readImages(client *command.Client, given []string) (images [][]byte, err error) {
	for i, source := range given[:min(len(given), chat.MaxImages+1)] { // the message refuses one too many
		var image []byte
		if _, encoded, isData := strings.Cut(source, ";base64,"); isData && strings.HasPrefix(source, "data:") {
			image, err = base64.StdEncoding.DecodeString(encoded)
		} else {
			image, err = readImage(files.Access{Home: t.Home, Client: client}, source)
		}
		if err != nil {
			return nil, errcode.Invalid("cannot read image %d: %v", i+1, textfile.Cause(err))
		}
		images = append(images, image)
	}
	return images, nil
}

func readImage(access files.Access, name string) ([]byte, error) {
	path, err := access.Readable(name)
	if err != nil {
		return nil, err
	}
	if info, err := os.Stat(path); err != nil || info.Size() > chat.MaxImageBytes {
		return nil, cmp.Or(err, errcode.Invalid("it is over the limit of %d MB", chat.MaxImageBytes>>20))
	}
	return os.ReadFile(path)
}
