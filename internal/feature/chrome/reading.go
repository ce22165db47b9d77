package chrome

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/deckhand/deckhand/internal/base/redact"
	"github.com/deckhand/deckhand/internal/base/textfmt"
	"github.com/deckhand/deckhand/internal/command"
	"github.com/deckhand/deckhand/internal/driver/content"
	"github.com/deckhand/deckhand/internal/driver/locator"
	"github.com/deckhand/deckhand/internal/driver/page"
	"github.com/deckhand/deckhand/internal/feature/browser/article"
	"github.com/deckhand/deckhand/internal/reply/paging"
)

const maxElements = 150

type readParams struct {
	Filter string `json:"filter" enum:"interactive,all" help:"interactive shows only the controls"`
	Depth  *int   `json:"depth" min:"0" help:"leave out what is nested deeper than this"`
	RefID  string `json:"refId" alias:"ref" help:"show only this element, and all of it"`
	tabSelector
}

func (j *job) readPage(ctx context.Context, p readParams) (result, error) {
	began := time.Now()
	if err := j.enterFor(ctx, p.tabSelector, p.RefID); err != nil {
		return result{}, err
	}
	target, err := j.target(element{Ref: p.RefID})
	if err != nil {
		return result{}, err
	}
	outside := 0
	nodes, total, err := j.page.Content.Nodes(ctx, target, false, func(n content.Node) bool {
		wanted := !n.Blocked && (p.Filter != "interactive" || n.Facts != nil) && n.Depth <= *cmp.Or(p.Depth, &n.Depth)
		if wanted && !n.InViewport && target.IsZero() {
			outside++
			return false
		}
		return wanted
	})
	if err != nil {
		return result{}, err
	}
	size, err := j.measure(ctx, nil, nil)
	lines, refs := make([]string, len(nodes)), 0
	for i, n := range nodes {
		lines[i] = lineOf(n)
		if n.Facts != nil {
			refs++
		}
	}
	tips := ""
	if outside > 0 {
		tips = textfmt.Count(outside, "more line") + " outside the viewport; " +
			"scroll, or use chrome_get_web_content or chrome_get_interactive_elements"
	}
	var focus any
	if p.RefID != "" {
		focus = command.Members("refId", p.RefID, "found", true)
	}
	delete(j.state.pictureScale, j.tab.ID) // the coordinates that the agent has now are the viewport's
	return succeeded("tabId", j.tab.ID, "url", j.tab.shownURL(), "title", j.tab.shownTitle(), "filter", cmp.Or(p.Filter, "all"),
		"pageContent", paging.Cap(j.call, strings.Join(lines, "\n")), "tips", tips,
		"viewport", command.Members("width", size.Width, "height", size.Height, "dpr", size.Ratio),
		"stats", command.Members("processed", total, "included", len(nodes), "durationMs", time.Since(began).Milliseconds()),
		"refMapCount", refs, "sparse", false, "depth", p.Depth, "focus", focus, "markedElements", j.marked(),
		"elements", []any{}, "count", 0, "fallbackUsed", false, "fallbackSource", nil, "reason", nil), err
}

func lineOf(n content.Node) string {
	line := strings.Repeat("  ", n.Depth) + "- " + cmp.Or(n.Role, "text")
	if n.Name != "" {
		line += " " + textfmt.Quote(n.Name)
	}
	if n.Facts != nil {
		centre := rounded(n.Box.Centre())
		line += fmt.Sprintf(" [ref=%s] (x=%g,y=%g)", refOf(n.Ref), centre.X, centre.Y)
		attributes := [][2]string{{"id", n.ID}, {"href", redact.Credentials(n.Href)}, {"type", n.Type}, {"placeholder", n.Placeholder}}
		for _, attribute := range attributes {
			if attribute[1] != "" && !strings.Contains(" "+n.State, " "+attribute[0]+"=") {
				line += " " + attribute[0] + "=" + textfmt.Quote(textfmt.Shorten(attribute[1], 200))
			}
		}
	}
	return strings.TrimRight(line+" "+strings.TrimSpace(n.State), " ")
}

func (j *job) marked() []command.Object {
	list := []command.Object{}
	for _, m := range j.Markers.At(j.page.URL()) {
		list = append(list, command.Members("name", m.Name, "selector", m.Selector, "selectorType", m.SelectorType, "listMode", m.ListMode,
			"urlMatch", command.Members("type", m.MatchType, "origin", m.Origin, "path", m.Path),
			"source", "marker", "priority", "highest"))
	}
	return list
}

type contentParams struct {
	URL         string   `json:"url" help:"read the tab that is at this address, or a new one"`
	HTMLContent bool     `json:"htmlContent" help:"give HTML in place of text"`
	TextContent *bool    `json:"textContent" help:"true by default"`
	Selector    string   `json:"selector" help:"read only this element"`
	Selectors   []string `json:"selectors" is:"unlisted" help:"several elements, one after the other"`
	Format      string   `json:"format" is:"unlisted" enum:"html,text" help:"in place of htmlContent"`
	paging.Params
	tabSelector
	backgroundParam
}

func (j *job) webContent(ctx context.Context, p contentParams) (result, error) {
	if err := j.enterAt(ctx, p.URL, p.tabSelector, p.Background); err != nil {
		return result{}, err
	}
	title, err := j.page.DocumentTitle(ctx)
	j.tab.URL = j.page.URL()
	done, asHTML := succeeded("tabId", j.tab.ID, "url", j.tab.shownURL(), "title", title), p.HTMLContent || p.Format == "html"
	if err != nil || !asHTML && !*cmp.Or(p.TextContent, new(true)) {
		return done, err
	}
	if p.Selector != "" || len(p.Selectors) == 0 {
		p.Selectors = append([]string{p.Selector}, p.Selectors...)
	}
	parts := make([]string, len(p.Selectors))
	var about []any
	for i, selector := range p.Selectors {
		target, err := j.target(element{selection: selection{Selector: selector}})
		switch {
		case err != nil:
		case asHTML:
			parts[i], err = j.page.Content.HTML(ctx, target, j.turn.Timeout(nil), true)
		case target.IsZero():
			parts[i], about, err = j.mainText(ctx)
		default:
			parts[i], err = j.page.Content.Text(ctx, target, j.turn.Timeout(nil))
		}
		if err != nil {
			return result{}, err
		}
	}
	part, more, err := p.Cut(j.call, strings.Join(parts, "\n\n"))
	if more != "" {
		j.call.Note(strings.TrimSpace(more))
	}
	return done.with(map[bool]string{true: "htmlContent", false: "textContent"}[asHTML], part).with(about...), err
}

// mainText is the page's article in Markdown, or all of it if it has none, with the members that describe it.
func (j *job) mainText(ctx context.Context) (string, []any, error) {
	document, err := j.page.Content.Document(ctx, locator.Target{}, locator.Timeout{})
	if err != nil {
		return "", nil, err
	}
	a, err := article.Read(document.URL, document.Head, document.Body, true)
	if err != nil {
		return "", nil, err
	}
	var language string
	err = j.page.Probe(ctx, page.Isolated, "function(){return document.documentElement.lang}", &language)
	return maskLinks(a.Markdown), []any{
		"article", command.Members("title", a.Title, "byline", a.Byline, "siteName", a.SiteName, "excerpt", a.Excerpt, "lang", language),
		"metadata", command.Members("title", a.Title, "description", a.Excerpt, "author", a.Byline,
			"published", a.Time, "siteName", a.SiteName, "image", a.Image),
	}, err
}

type interactiveParams struct {
	TextQuery          string   `json:"textQuery" help:"only those whose name holds this"`
	Selector           string   `json:"selector" help:"only those that this matches"`
	IncludeCoordinates *bool    `json:"includeCoordinates" help:"true by default"`
	Types              []string `json:"types" enum:"button,link,input,checkbox,radio,textarea,select,tab,interactive" help:"only those of these kinds"`
	tabSelector
}

func kindOf(f locator.Facts) string {
	switch {
	case slices.Contains([]string{"button", "link", "checkbox", "radio", "tab"}, f.Role):
		return f.Role
	case slices.Contains([]string{"input", "textarea", "select"}, f.Tag):
		return f.Tag
	}
	return "interactive"
}

func (j *job) interactiveElements(ctx context.Context, p interactiveParams) (result, error) {
	if err := j.enter(ctx, p.tabSelector); err != nil {
		return result{}, err
	}
	found, err := j.controls(ctx, p)
	found = slices.DeleteFunc(found, func(f locator.Facts) bool { return len(p.Types) > 0 && !slices.Contains(p.Types, kindOf(f)) })
	if len(found) > maxElements {
		j.call.Note(fmt.Sprintf("only the first %d are listed; give textQuery, types or selector", maxElements))
	}
	elements := []command.Object{}
	for _, f := range found[:min(len(found), maxElements)] {
		one := plain("type", kindOf(f), "selector", f.CSS, "ref", refOf(f.Ref), "text", f.Text,
			"isInteractive", f.Role != "" || p.Selector == "", "disabled", f.Disabled)
		if centre := rounded(f.Box.Centre()); *cmp.Or(p.IncludeCoordinates, new(true)) {
			one = one.with("coordinates", command.Members("x", centre.X, "y", centre.Y, "rect", rectOf(f.Box)))
		}
		if f.Frame > 0 {
			one = one.with("frameId", f.Frame)
		}
		elements = append(elements, one.Object)
	}
	asked := command.Members("textQuery", p.TextQuery, "selector", p.Selector, "types", p.Types)
	return succeeded("elements", elements, "count", len(elements), "query", asked), err
}

func (j *job) controls(ctx context.Context, p interactiveParams) (found []locator.Facts, err error) {
	const maxExamined = 1000
	named := func(name string) bool { return strings.Contains(strings.ToLower(name), strings.ToLower(p.TextQuery)) }
	if p.Selector != "" {
		target, err := j.target(element{selection: selection{Selector: p.Selector}})
		if err == nil {
			found, err = j.page.Finder.InspectAll(ctx, target.Selector, maxExamined)
		}
		return slices.DeleteFunc(found, func(f locator.Facts) bool { return !named(f.Text) }), err
	}
	taken := 0
	nodes, _, err := j.page.Content.Nodes(ctx, locator.Target{}, true, func(n content.Node) bool {
		wanted := n.Facts != nil && !n.Blocked && named(n.Name) && (taken <= maxElements || len(p.Types) > 0 && taken < maxExamined)
		if wanted {
			taken++
		}
		return wanted
	})
	if taken >= maxExamined {
		j.call.Note(fmt.Sprintf("only the page's first %d controls were examined; give textQuery or selector", maxExamined))
	}
	for _, n := range nodes {
		found = append(found, *n.Facts)
	}
	return found, err
}
