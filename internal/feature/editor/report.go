package editor

import (
	"context"
	"encoding/json"
	"fmt"
	"net/url"
	"strings"

	"github.com/deckhand/deckhand/internal/base/errcode"
	"github.com/deckhand/deckhand/internal/base/textfmt"
	"github.com/deckhand/deckhand/internal/driver/page"
)

// A Report is the net change of a page.
type Report struct {
	URL      string    `json:"url"`
	Viewport string    `json:"viewport"`
	Elements []Element `json:"elements"`
}

// An Element is one that was changed.
type Element struct {
	// Path has a selector for the document, and one for each shadow root on the way. They fit the page as it loads.
	Path []string `json:"path"`
	Tag  string   `json:"tag"`
	// Class is the original class attribute. Now is the start of the current text.
	Class string `json:"class,omitempty"`
	Now   string `json:"now,omitempty"`
	// Gone means that the page has removed it since.
	Gone    bool     `json:"gone,omitempty"`
	Source  *Source  `json:"source,omitempty"`
	Texts   []Change `json:"texts,omitempty"`
	Classes *Change  `json:"classes,omitempty"`
	Styles  []Change `json:"styles,omitempty"`
	// Places is the path of indexes by which js/source.js finds the element in the page's main world.
	Places []int `json:"places,omitempty"`
}

// A Change is that of the classes, of a piece of text, or of a property, whose Before is its computed value.
type Change struct {
	Piece    int    `json:"piece,omitempty"`
	Property string `json:"property,omitempty"`
	Before   string `json:"before"`
	After    string `json:"after"`
}

// A Source is where a framework says that an element was written. Like all from a page, it may be false.
type Source struct {
	Framework string `json:"framework"`
	Component string `json:"component,omitempty"`
	File      string `json:"file,omitempty"`
	Line      int    `json:"line,omitempty"`
}

// Report says what has changed. With orSelection, the selected element stands in if nothing has.
func (e Editor) Report(ctx context.Context, orSelection bool) (report Report, err error) {
	if err := e.call(ctx, &report, "report", orSelection); err != nil || len(report.Elements) == 0 {
		return report, err
	}
	var places [][]int
	for i := range report.Elements {
		places, report.Elements[i].Places = append(places, report.Elements[i].Places), nil
	}
	var sources []*Source
	// The page can break or fake what runs in its world, and the changes hold without it.
	if e.Page.Probe(ctx, page.Main, sourceScript, &sources, places) == nil && len(sources) == len(places) {
		for i, s := range sources {
			if s != nil {
				report.Elements[i].Source = &Source{
					Framework: textfmt.Shorten(s.Framework, 20), Component: textfmt.Shorten(s.Component, 100),
					File: textfmt.Shorten(s.File, 500), Line: s.Line,
				}
			}
		}
	}
	return report, ctx.Err()
}

func (el Element) String() string {
	text := textfmt.Quote(strings.Join(el.Path, " "))
	if s := el.Source; s != nil && s.Line > 0 {
		text += " in " + textfmt.Quote(fmt.Sprint(s.File, ":", s.Line))
	} else if s != nil {
		text += " in " + textfmt.Quote(strings.TrimSpace(s.File+" "+s.Component))
	}
	if el.Gone {
		text += " (no longer in the page)"
	}
	line := func(name string, c Change) {
		before, after := textfmt.Shorten(c.Before, 500), textfmt.Shorten(c.After, 500)
		text += fmt.Sprintf("\n  %s %s -> %s", name, textfmt.Quote(before), textfmt.Quote(after))
	}
	for _, change := range el.Texts {
		line("text", change)
	}
	if el.Classes != nil {
		line("classes", *el.Classes)
	}
	for _, change := range el.Styles {
		line(change.Property, change)
	}
	return text
}

// Text implements [command.Texter].
func (r Report) Text() string {
	if len(r.Elements) == 0 {
		return "nothing is changed"
	}
	lines := make([]string, len(r.Elements))
	for i, el := range r.Elements {
		lines[i] = el.String()
	}
	return strings.Join(lines, "\n")
}

// Site is the page's origin, or for a file its address.
func (r Report) Site() string {
	if address, err := url.Parse(r.URL); err == nil && address.Host != "" {
		return address.Scheme + "://" + address.Host
	}
	return textfmt.Shorten(r.URL, 500)
}

// Userscript returns the script that makes the changes again, and the patterns of this page with any query.
func (r Report) Userscript() (source string, matches []string, err error) {
	address, err := url.Parse(r.URL)
	if err != nil || !strings.HasPrefix(address.Scheme, "http") {
		return "", nil, errcode.Errorf(errcode.Unsupported, "userscripts run only on http and https pages")
	}
	changes := make([]Element, len(r.Elements))
	for i, el := range r.Elements {
		changes[i] = Element{Path: el.Path, Tag: el.Tag, Texts: el.Texts, Classes: el.Classes, Styles: el.Styles}
	}
	data, err := json.MarshalIndent(changes, "", "  ")
	pattern := r.Site() + address.EscapedPath()
	source = "const changes = " + string(data) + ";\n\n(" + keepScript + ")(changes);\n"
	return source, []string{pattern, pattern + "?*"}, err
}
