// Package webmcp follows the tools that a page registers for agents, and invokes them.
package webmcp

import (
	"slices"
	"strings"
	"sync"

	"github.com/deckhand/deckhand/internal/base/errcode"
	"github.com/deckhand/deckhand/internal/base/textfmt"
	"github.com/deckhand/deckhand/internal/driver/cdp"
	"github.com/deckhand/deckhand/internal/driver/cdp/protocol"
	"github.com/deckhand/deckhand/internal/driver/page"
)

const maxTools = 500

// A Tool is one that a document has registered. All of its text is the page's.
type Tool struct {
	Name, Description string
	InputSchema       map[string]any
	// OnlyFills is set for a form that is filled in, and left for a click to send.
	OnlyFills bool
	Doc       *page.Document
	// id is "" in a browser that knows tools only by name.
	id string
}

// A Registry holds the tools of one tab's documents.
type Registry struct {
	page *page.Page

	mu    sync.Mutex
	tools []Tool
	// told is the origins and names of the tools that TakeNew last counted.
	told string
}

// Attach follows a page that has not started. A browser without WebMCP refuses the command, and so has no tools.
func Attach(p *page.Page) *Registry {
	r := &Registry{page: p}
	p.Observe(page.Hooks{
		Attach: func(session *cdp.Session) { protocol.WebMCPEnable{}.Send(session) },
		Event:  r.onEvent,
		// The browser reports no removal when a document goes.
		Retire: func(doc *page.Document) { r.remove(func(tool Tool) bool { return tool.Doc == doc }) },
	})
	return r
}

func (r *Registry) onEvent(_ *cdp.Session, event cdp.Event) {
	if !strings.HasPrefix(event.Method, "WebMCP.tools") {
		return
	}
	switch e := protocol.Parse(event).(type) {
	case protocol.WebMCPToolsAdded:
		for _, added := range e.Tools {
			r.add(added)
		}
	case protocol.WebMCPToolsRemoved:
		for _, removed := range e.Tools {
			r.remove(func(tool Tool) bool {
				return tool.Name == removed.Name && tool.id == removed.ToolID && tool.Doc.Frame.ID == removed.FrameID
			})
		}
	}
}

func (r *Registry) add(added protocol.WebMCPTool) {
	frame := r.page.Frame(added.FrameID)
	if frame == nil {
		return
	}
	tool := Tool{
		Name: added.Name, Description: added.Description, InputSchema: added.InputSchema, Doc: frame.Document(), id: added.ToolID,
		OnlyFills: added.BackendNodeID != 0 && (added.Annotations == nil || !added.Annotations.Autosubmit),
	}
	r.remove(func(other Tool) bool { return other.Name == tool.Name && other.Doc == tool.Doc })
	r.mu.Lock()
	defer r.mu.Unlock()
	if len(r.tools) < maxTools {
		r.tools = append(r.tools, tool)
	}
}

func (r *Registry) remove(matches func(Tool) bool) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.tools = slices.DeleteFunc(r.tools, matches)
}

// List returns the tools in the order of their registration.
func (r *Registry) List() []Tool {
	r.mu.Lock()
	defer r.mu.Unlock()
	return slices.Clone(r.tools)
}

// TakeNew counts the tools if they differ from those that it last counted, and else returns 0.
func (r *Registry) TakeNew() int {
	r.mu.Lock()
	defer r.mu.Unlock()
	var names strings.Builder
	for _, tool := range r.tools {
		names.WriteString(tool.Doc.Origin + " " + tool.Name + "\n")
	}
	if names.String() == r.told {
		return 0
	}
	r.told = names.String()
	return len(r.tools)
}

// Find returns the tool of that name. If several frames have one, the frame that is the page's scope decides.
func (r *Registry) Find(name string) (Tool, error) {
	named := slices.DeleteFunc(r.List(), func(tool Tool) bool { return tool.Name != name })
	scope := r.page.ScopeFrame()
	switch inScope := slices.IndexFunc(named, func(tool Tool) bool { return tool.Doc.Frame == scope }); {
	case inScope >= 0:
		return named[inScope], nil
	case len(named) == 1:
		return named[0], nil
	case len(named) > 1:
		return Tool{}, errcode.Suggest(errcode.EnterFrame,
			errcode.Errorf(errcode.Ambiguous, "%d frames have a tool %s", len(named), textfmt.Quote(name)))
	}
	return Tool{}, errcode.Suggest(errcode.SeePageTools, errcode.Errorf(errcode.NotFound, "the page has no tool %s", textfmt.Quote(name)))
}
