package browser

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"github.com/deckhand/deckhand/internal/base/textfmt"
	"github.com/deckhand/deckhand/internal/command"
	"github.com/deckhand/deckhand/internal/driver/content"
	"github.com/deckhand/deckhand/internal/driver/locator"
	"github.com/deckhand/deckhand/internal/feature/browser/article"
	"github.com/deckhand/deckhand/internal/feature/browser/document"
	"github.com/deckhand/deckhand/internal/reply"
	"github.com/deckhand/deckhand/internal/reply/paging"
	"github.com/deckhand/deckhand/internal/session"
)

type snapshotParams struct {
	targetParams
	Find            string `json:"find" hint:"only lines with this text" help:"show only the rows, cards or lines that hold this text"`
	MaxTokens       *int   `json:"max_tokens" hint:"0: all" min:"0" help:"about how long the reply may be; 0 shows the whole page"`
	Offset          *int   `json:"offset" min:"0" help:"the line to start from, in place of those nearest the viewport"`
	InteractiveOnly bool   `json:"interactiveOnly" is:"unlisted" alias:"i" help:"show only what can be acted on"`
	Boxes           bool   `json:"boxes" is:"unlisted" help:"give each control's x, y, width and height in the viewport"`
}

// scopeParams is a target that the tool list leaves out, since a model rarely wants less than the page.
type scopeParams struct {
	Index    *int   `json:"index" is:"unlisted" min:"0" help:"read only the element with this number"`
	Selector string `json:"selector" is:"unlisted" alias:"s" help:"read only the element that this matches"`
}

func (s scopeParams) target() locator.Target { return targetParams(s).target() }

type textParams struct {
	scopeParams
	paging.Params
}

// explainEmpty keeps a whole page without text from passing for a command that printed nothing. The data stays empty.
func (p textParams) explainEmpty(call *command.Call, told command.Told) command.Told {
	switch {
	case strings.TrimSpace(told.Words) != "" || !p.target().IsZero():
	case session.Of(call).Page.URL() == "about:blank":
		told.Words = "(the tab is blank: no page is open)"
	default:
		told.Words = "(the page has no text)"
	}
	return told
}

type readParams struct {
	textParams
	fileParams
}

func (p readParams) Validate() error { return p.refuseTarget(p.target()) }

type htmlParams struct {
	textParams
	Clean bool `json:"clean" help:"leave out scripts and styles"`
}

type propertyParams struct {
	requiredTarget
	Property string `json:"property" is:"required" help:"an attribute, or a live property such as value or checked"`
}

type structureParams struct {
	targetParams
	Depth *int `json:"depth" min:"0" max:"50" help:"5 by default"`
}

func reading(docs documents) []*command.Command {
	return []*command.Command{
		command.Define(command.Spec{
			Name: "snapshot", Tool: "browser_snapshot", Args: "[index|selector]", Scope: command.Page,
			Instructions: agentInstructions,
			Summary:      "Show the page or a target as lines of text and numbered controls.",
			Details:      "By default it fits 8 KB, nearest the viewport first, and says what it left out.",
			Examples:     []string{"snapshot", "snapshot --find price", "snapshot main --max-tokens 0"},
		}, docs.takeSnapshot),
		command.Define(command.Spec{
			Name: "clickable", Tool: "browser_get_clickable_elements", Scope: command.Page,
			Summary: "List only the controls.", Examples: []string{"clickable"},
		}, func(ctx context.Context, call *command.Call, _ command.None) (command.Told, error) {
			return docs.takeSnapshot(ctx, call, snapshotParams{InteractiveOnly: true})
		}),
		command.Define(command.Spec{
			Name: "title", Aliases: []string{"queryTitle"}, Scope: command.Page, Summary: "Print the page's title.",
			Examples: []string{"title"},
		}, func(ctx context.Context, call *command.Call, _ command.None) (command.Told, error) {
			title, err := session.Of(call).Page.DocumentTitle(ctx)
			return command.Tell(paging.Printable(title), "title", title), err
		}),
		command.Define(command.Spec{
			Name: "url", Aliases: []string{"queryUrl"}, Scope: command.Page, Summary: "Print the page's address.",
			Examples: []string{"url"},
		}, func(_ context.Context, call *command.Call, _ command.None) (command.Told, error) {
			address := session.Of(call).Page.URL()
			return command.Tell(address, "url", address), nil
		}),
		command.Define(command.Spec{
			Name: "text", Tool: "browser_get_text", Args: "[index|selector]", Scope: command.Page,
			Replay: command.ReadsText, History: command.AlwaysInHistory,
			Summary:  "Get the visible text.",
			Details:  "It also reads a PDF that the tab or a frame shows, and with --file, a PDF, XLSX, DOCX, CSV or text file.",
			Examples: []string{"text", "text --selector h1", "text --file invoice.pdf --pages 2-5"},
		}, docs.text),
		command.Define(command.Spec{
			Name: "markdown", Tool: "browser_get_markdown", Args: "[index|selector]", Scope: command.Page,
			Replay: command.ReadsText, History: command.AlwaysInHistory,
			Summary: "Get the main article as Markdown.", Details: "Where there is no article, it gives all of the page.",
			Examples: []string{"markdown", "markdown --max-tokens 2000 --offset 6000", "markdown --file report.docx"},
		}, docs.markdown),
		command.Define(command.Spec{
			Name: "html", Args: "[index|selector]", Scope: command.Page,
			Summary: "Print the document's HTML, or what is inside a target.", Examples: []string{"html --clean", "html --selector nav"},
		}, func(ctx context.Context, call *command.Call, p htmlParams) (command.Told, error) {
			turn := session.Of(call)
			html, err := turn.Page.Content.HTML(ctx, p.target(), turn.Timeout(nil), p.Clean)
			return p.Tell(call, "html", html, err)
		}),
		command.Define(command.Spec{
			Name: "links", Tool: "browser_read_links", Scope: command.Page, Summary: "List links with their URLs.",
			Examples: []string{"links"},
		}, links),
		command.Define(command.Spec{
			Name: "get-property", Args: "index|selector property", Scope: command.Element,
			Summary:  "Print an element's attribute or live property.",
			Examples: []string{"get-property '#avatar' src", "get-property 4 value"},
		}, func(ctx context.Context, call *command.Call, p propertyParams) (command.Told, error) {
			turn := session.Of(call)
			value, err := turn.Page.Content.Property(ctx, p.target(), turn.Timeout(p.Timeout), p.Property)
			shown, _ := textfmt.JSON(value) // it came as JSON
			return command.Tell(paging.Cap(call, string(shown)), "property", p.Property, "selector", p.name(), "value", value), err
		}),
		command.Define(command.Spec{
			Name: "structure", Args: "[index|selector]", Scope: command.Page,
			Summary: "Print the tree of elements.", Examples: []string{"structure --selector main --depth 2"},
		}, structure),
	}
}

func (d documents) text(ctx context.Context, call *command.Call, p readParams) (command.Told, error) {
	if p.File != "" {
		return d.tellFile(ctx, call, p, "text", (*document.Document).Text)
	}
	turn := session.Of(call)
	text, err := turn.Page.Content.Text(ctx, p.target(), turn.Timeout(nil))
	if err != nil {
		return command.Told{}, err
	}
	return d.tellPage(ctx, call, p, "text", text, (*document.Document).Text)
}

func (d documents) markdown(ctx context.Context, call *command.Call, p readParams) (command.Told, error) {
	if p.File != "" {
		return d.tellFile(ctx, call, p, "markdown", (*document.Document).Markdown)
	}
	turn := session.Of(call)
	html, err := turn.Page.Content.Document(ctx, p.target(), turn.Timeout(nil))
	if err != nil {
		return command.Told{}, err
	}
	read, err := article.Read(html.URL, html.Head, html.Body, p.target().IsZero())
	if err != nil {
		return command.Told{}, err
	}
	told, err := d.tellPage(ctx, call, p, "markdown", read.String(), (*document.Document).Markdown)
	return told.With("title", read.Title, "byline", read.Byline, "excerpt", read.Excerpt,
		"siteName", read.SiteName, "publishedTime", read.Time, "image", read.Image), err
}

type linksParams struct {
	Offset int `json:"offset" is:"unlisted" min:"0" help:"how many links to skip"`
}

func links(ctx context.Context, call *command.Call, p linksParams) (command.Told, error) {
	all, err := session.Of(call).Page.Content.Links(ctx)
	if err != nil {
		return command.Told{}, err
	}
	shown, size := all[min(p.Offset, len(all)):], 0
	for i, link := range shown {
		size += len(link.Text) + len(link.Href) + len(`{"text":"","href":""},`)
		if size > reply.MaxBudget && i > 0 && !call.Client.Person {
			call.Note(fmt.Sprintf("%d links are left out; give offset=%d for the next", len(shown)-i, p.Offset+i))
			shown = shown[:i]
			break
		}
	}
	text, err := textfmt.JSON(shown)
	return command.Tell(string(text), "links", shown), err
}

func structure(ctx context.Context, call *command.Call, p structureParams) (command.Told, error) {
	turn := session.Of(call)
	root, err := turn.Page.Content.Outline(ctx, p.target(), turn.Timeout(nil), *cmp.Or(p.Depth, new(5)))
	var out strings.Builder
	var write func(content.Outline, string)
	write = func(node content.Outline, indent string) {
		out.WriteString(indent + node.Tag)
		if node.Role != "" {
			out.WriteString(" role=" + textfmt.Quote(node.Role))
		}
		if node.Text != "" {
			out.WriteString(" " + textfmt.Quote(node.Text))
		}
		for _, child := range node.Children {
			write(child, cmp.Or(indent, "\n")+"  ")
		}
	}
	write(root, "")
	return command.Tell(paging.Cap(call, out.String()), "structure", root), err
}
