package userscript

import (
	"context"
	_ "embed"
	"encoding/json"
	"fmt"
	"regexp"
	"strings"

	"github.com/deckhand/deckhand/internal/base/errcode"
	"github.com/deckhand/deckhand/internal/base/textfmt"
	"github.com/deckhand/deckhand/internal/command"
	"github.com/deckhand/deckhand/internal/driver"
	"github.com/deckhand/deckhand/internal/driver/page"
	"github.com/deckhand/deckhand/internal/session/writes"
)

// `make generate` bundles these functions from the modules in js.
var (
	//go:embed dist/applies.js
	appliesScript string
	//go:embed dist/launch.js
	launchScript string
	//go:embed dist/send.js
	sendScript string
)

func literal(value any) string {
	text, _ := json.Marshal(value) // strings, booleans and checked JSON
	return string(text)
}

func (s Script) world() string {
	if s.World == Main && s.Kind == JS {
		return ""
	}
	return "userscript " + s.ID
}

// body starts the script if the document is one of its own, and returns whether it is.
func (s Script) body() string {
	include, exclude, err := s.expressions()
	if err != nil {
		return "return false"
	}
	texts := func(expressions []*regexp.Regexp) []string {
		list := []string{}
		for _, expression := range expressions {
			list = append(list, expression.String())
		}
		return list
	}
	code, css := s.Source, ""
	if s.Kind == CSS {
		// A header in // comments, or a pattern's */, would spoil the first rule.
		_, css = splitHeader(s.Source)
		code = ""
	}
	// Source that closed our braces would run on every site. It would also strand the break, whose
	// label it cannot know, and so would not compile.
	return fmt.Sprintf("if((%s)(%s,%s,%t))%[5]s:{return (%s)(%s,async function(){\n%s\n});break %[5]s}return false",
		appliesScript, literal(texts(include)), literal(texts(exclude)), s.AllFrames, "s"+s.Revision(),
		launchScript, literal(map[string]string{"channel": s.Channel, "revision": s.Revision(), "runAt": s.RunAt, "css": css}), code)
}

// Code is what a browser runs at the start of a document. Run twice in one, it starts the script once.
func (s Script) Code() string { return "(function(){" + s.body() + "})()" }

// Start runs the script in the frames of a page that it is for, and counts those.
func (s Script) Start(ctx context.Context, p *driver.Tab) (frames int, err error) {
	if err := writes.ConfirmScript(ctx, p, s.Source); err != nil {
		return 0, err
	}
	for i, frame := range p.MainFrame().LoadedDocuments() {
		if !s.Covers(frame.Frame.URL()) || i > 0 && !s.AllFrames {
			continue
		}
		started, err := frame.Run(ctx, page.Script{Source: s.body(), World: s.world()})
		if err != nil && (i == 0 || errcode.Of(err) == errcode.ScriptError) {
			return frames, err
		}
		if string(started) == "true" {
			frames++
		}
	}
	return frames, nil
}

// Once runs the source in a page's main frame, and returns what it returns.
func (s Script) Once(ctx context.Context, p *driver.Tab) (json.RawMessage, error) {
	if err := writes.ConfirmScript(ctx, p, s.Source); err != nil {
		return nil, err
	}
	return p.MainFrame().LoadedDocuments()[0].Run(ctx, page.Script{Source: s.Source, World: s.world()})
}

// Retire takes the script's CSS out of a page, and removes its command listener. What its code has done stays.
func (s Script) Retire(ctx context.Context, p *driver.Tab) {
	for _, frame := range p.MainFrame().LoadedDocuments() {
		_, _ = s.dispatch(ctx, frame, command.Members("kind", "retire")) // a frame that does not answer loses it at its next load
	}
}

// Send gives a command to the script's handler, in the first frame that runs it.
func (s Script) Send(ctx context.Context, p *driver.Tab, action string, payload any) (json.RawMessage, error) {
	if err := writes.ConfirmScript(ctx, p, fmt.Sprintf("%s, to %s: %s", action, s.Name, literal(payload))); err != nil {
		return nil, err
	}
	for _, frame := range p.MainFrame().LoadedDocuments() {
		response, err := s.dispatch(ctx, frame, command.Members("kind", "command", "action", action, "payload", payload))
		switch {
		case err != nil:
			return nil, err
		case response == nil:
		case response.NoHandler:
			return nil, errcode.Errorf(errcode.Unsupported,
				"the script runs here, but has no handler; it must set window.__userscript_onCommand = (action, payload) => ...")
		case response.Error != "":
			thrown := textfmt.Quote(textfmt.Shorten(response.Error, 1000))
			return nil, errcode.Errorf(errcode.ScriptError, "the script's handler threw %s", thrown)
		default:
			return response.Result, nil
		}
	}
	return nil, errcode.Errorf(errcode.NotFound, "the script is not running in this tab; it is %s, and is for %.200q",
		s.Status(), strings.Join(s.Sites(), " "))
}

type answer struct {
	Result    json.RawMessage
	Error     string
	NoHandler bool `json:"deaf"`
}

// dispatch dispatches a message to the script's listener. It returns nil if the script is not running in the frame.
func (s Script) dispatch(ctx context.Context, frame *page.Document, message command.Object) (response *answer, err error) {
	source := fmt.Sprintf("return (%s)(%s,%s)", sendScript, literal(s.Channel), literal(message))
	result, err := frame.Run(ctx, page.Script{Source: source, World: "userscript commands"})
	if err == nil {
		err = json.Unmarshal(result, &response)
	}
	return response, err
}

// A Registration is a script as chrome.userScripts takes it.
type Registration struct {
	// ID changes with the script.
	ID        string              `json:"id"`
	Matches   []string            `json:"matches"`
	JS        []map[string]string `json:"js"`
	RunAt     string              `json:"runAt"`
	World     string              `json:"world"`
	AllFrames bool                `json:"allFrames"`
}

// Registrations is [Library.Running] for the extension. The code itself decides where and when it starts,
// so that both kinds of browser agree; the patterns only spare other sites the reading of it.
func (l *Library) Registrations() []Registration {
	list := []Registration{}
	for _, s := range l.Running() {
		r := Registration{
			ID: s.ID + "-" + s.Revision(), JS: []map[string]string{{"code": s.Code()}},
			RunAt: "document_start", World: "USER_SCRIPT", AllFrames: s.AllFrames,
		}
		if s.world() == "" {
			r.World = Main
		}
		for _, site := range s.Sites() {
			r.Matches = append(r.Matches, siteOf(site))
		}
		list = append(list, r)
	}
	return list
}
