package searchcmd

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/deckhand/deckhand/internal/base/errcode"
	"github.com/deckhand/deckhand/internal/base/textfmt"
	"github.com/deckhand/deckhand/internal/command"
	"github.com/deckhand/deckhand/internal/feature/search"
	"github.com/deckhand/deckhand/internal/feature/search/index"
	"github.com/deckhand/deckhand/internal/session"
)

const (
	defaultLimit   = 5
	defaultWait    = 10 * time.Second
	maxQueryLength = 1000
	maxNamedTabs   = 10
	excerptSize    = 240
)

type searchParams struct {
	Query   string `json:"query" is:"required" help:"what the page is about, or words that it holds"`
	Limit   int    `json:"limit" min:"1" max:"50" help:"the most pages to list; 5 by default"`
	Seconds *int   `json:"wait" is:"unlisted" min:"0" max:"600" help:"seconds to wait for pages that are not embedded yet; 10 by default"`
	period
}

func (p searchParams) Validate() error {
	if length := utf8.RuneCountInString(strings.TrimSpace(p.Query)); length == 0 || length > maxQueryLength {
		return errcode.Invalid("the query has %d characters; give between 1 and %d", length, maxQueryLength)
	}
	return nil
}

func (p searchParams) Wait() time.Duration {
	if p.Seconds == nil {
		return defaultWait
	}
	return time.Duration(*p.Seconds) * time.Second
}

// Results has the members of mcp-chrome's reply.
type Results struct {
	Success             bool            `json:"success"`
	TotalTabsSearched   int             `json:"totalTabsSearched"`
	MatchedTabsCount    int             `json:"matchedTabsCount"`
	VectorSearchEnabled bool            `json:"vectorSearchEnabled"`
	IndexStats          search.Coverage `json:"indexStats"`
	MatchedTabs         []Result        `json:"matchedTabs"`
	// Notes say what may have kept a page from being found.
	Notes []string `json:"notes,omitempty"`
}

// A Result is an open tab, or a page that is remembered.
type Result struct {
	// Index is the tab's number for switch-tab, and TabID its id in the chrome toolset.
	Index           *int     `json:"index,omitempty"`
	TabID           *int     `json:"tabId,omitempty"`
	Closed          bool     `json:"closed,omitempty"`
	URL             string   `json:"url"`
	Title           string   `json:"title"`
	SemanticScore   float64  `json:"semanticScore"`
	MatchedSnippets []string `json:"matchedSnippets"`
	ChunkSource     string   `json:"chunkSource"`
	// Timestamp is when the page was visited, in Unix milliseconds.
	Timestamp int64 `json:"timestamp"`
}

func (t Toolset) searchCommand() *command.Command {
	return command.Define(command.Spec{
		Name: "search", Tool: "search_tabs_content", Toolset: grant, AlsoIn: "chrome", Args: "query...", Scope: command.Browser,
		Summary:  "Find open tabs and remembered pages by meaning or keywords, in any language. Switch to one by its index or tabId.",
		Details:  "Without a model it matches keywords only; see `deckhand model pull`. Closed pages need the setting search_memory.",
		Examples: []string{`search "how vector databases index embeddings"`, `search 向量数据库 --since yesterday --before today`},
	}, t.search)
}

func (t Toolset) search(ctx context.Context, call *command.Call, p searchParams) (Results, error) {
	period, err := p.parse(time.Now())
	if err != nil {
		return Results{}, err
	}
	request := search.Request{
		Query: p.Query, Model: call.Client.Settings.SearchModel, Limit: cmp.Or(p.Limit, defaultLimit),
		Period: period, Timeout: p.Wait(),
	}
	found, err := t.Find(ctx, session.Of(call), request)
	if err != nil {
		return Results{}, err
	}
	results := Results{
		Success: true, TotalTabsSearched: found.Coverage.Tabs, MatchedTabsCount: len(found.Matches),
		VectorSearchEnabled: found.Model.State == search.Ready,
		IndexStats:          found.Coverage, MatchedTabs: []Result{}, Notes: append(notesOn(found), outdated(call)...),
	}
	for _, match := range found.Matches {
		result := Result{
			Closed: match.Tab == nil, URL: match.URL, Title: match.Title, SemanticScore: math.Round(match.Score*100) / 100,
			MatchedSnippets: []string{}, ChunkSource: "content", Timestamp: match.Seen.UnixMilli(),
		}
		if match.Passage != "" {
			// The secret may be younger than the memory of this page, and must not be cut in two.
			result.MatchedSnippets = []string{index.Excerpt(call.Mask(match.Passage), p.Query, excerptSize)}
		}
		if match.ByTitle {
			result.ChunkSource = "title"
		}
		if match.Tab != nil {
			result.Index, result.TabID = &match.Tab.Number, &match.Tab.Number
			if id, has := session.NewReader(session.Of(call).Session).ChromeID(*match.Tab); has {
				result.TabID = &id
			}
		}
		results.MatchedTabs = append(results.MatchedTabs, result)
	}
	return results, nil
}

func notesOn(found search.Findings) (notes []string) {
	switch model := found.Model; model.State {
	case search.Absent:
		notes = append(notes, "keywords only: there is no model; "+model.Problem)
	case search.Loading:
		notes = append(notes, "keywords only: the model is still loading; "+model.Problem)
	case search.Failed:
		notes = append(notes, "keywords only: the model cannot be used: "+model.Problem)
	}
	if c := found.Coverage; c.Pending > 0 {
		notes = append(notes, fmt.Sprintf("%d of %d passages are still being embedded, and matched by keywords only; ask again for more",
			c.Pending, c.Passages))
	}
	if found.Unresponsive != nil {
		notes = append(notes, nameTabs(found.Unresponsive)+" could not be read now, and were searched as last read, or else by title")
	}
	if found.Long != nil {
		notes = append(notes, fmt.Sprintf("%s are long: meaning covers only their first %d passages, and keywords %d characters",
			nameTabs(found.Long), index.MaxEmbedded, search.MaxTextLength))
	}
	if found.Unreadable > 0 {
		count := textfmt.Count(found.Unreadable, "remembered page")
		notes = append(notes, count+" cannot be read; `deckhand search forget` clears the memory")
	}
	return notes
}

func nameTabs(numbers []int) string {
	if len(numbers) > maxNamedTabs {
		return textfmt.Count(len(numbers), "tab")
	}
	return fmt.Sprint("the tabs ", numbers)
}

// Print implements [command.Printer].
func (r Results) Print() string {
	var lines []string
	for _, result := range r.MatchedTabs {
		place := "closed, read " + time.UnixMilli(result.Timestamp).Format("2006-01-02 15:04")
		if !result.Closed {
			place = fmt.Sprint(*result.Index)
		}
		lines = append(lines, fmt.Sprintf("[%s] %s %s %.2f", place, textfmt.Quote(result.Title), result.URL, result.SemanticScore))
		for _, snippet := range result.MatchedSnippets {
			lines = append(lines, "  "+textfmt.Quote(snippet))
		}
	}
	if lines == nil {
		lines = []string{"nothing matches in " + describe(r.IndexStats)}
	}
	return strings.Join(append(lines, r.Notes...), "\n")
}

func describe(c search.Coverage) string {
	if c.Remembered == 0 {
		return textfmt.Count(c.Tabs, "tab")
	}
	return textfmt.Count(c.Tabs, "tab") + " and " + textfmt.Count(c.Remembered, "remembered page")
}
