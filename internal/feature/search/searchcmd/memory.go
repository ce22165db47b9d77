package searchcmd

import (
	"context"
	"encoding/json"
	"fmt"
	"strings"
	"time"

	"github.com/deckhand/deckhand/internal/base/errcode"
	"github.com/deckhand/deckhand/internal/base/redact"
	"github.com/deckhand/deckhand/internal/base/textfmt"
	"github.com/deckhand/deckhand/internal/base/urlmatch"
	"github.com/deckhand/deckhand/internal/command"
	"github.com/deckhand/deckhand/internal/feature/search"
	"github.com/deckhand/deckhand/internal/feature/search/memory"
	"github.com/deckhand/deckhand/internal/session"
)

func (t Toolset) memoryCommands() []*command.Command {
	return []*command.Command{
		command.Define(command.Spec{
			Name: "search status", Scope: command.Browser,
			Summary: "Show what has been indexed and remembered.", Examples: []string{"search status"},
		}, func(_ context.Context, call *command.Call, _ command.None) (indexStatus, error) {
			status, err := t.Status(session.Of(call).Session, call.Client.Settings.SearchModel)
			call.Note(outdated(call)...)
			return indexStatus{status}, err
		}),
		command.Define(command.Spec{
			Name: "search forget", Scope: command.Browser, Effect: command.Destructive,
			Summary:  "Delete the profile's remembered pages: all, or those of a site or a time.",
			Examples: []string{"search forget", "search forget --site bank.example --since 1h"},
		}, t.forget),
	}
}

type indexStatus struct{ search.Status }

func (s indexStatus) Text() string {
	onOff := map[bool]string{true: "on", false: "off"}
	return fmt.Sprintf("background indexing is %s, and memory is %s\n%s indexed: %s, %d still to embed\n%s",
		onOff[s.Indexes], onOff[s.Remembers], describe(s.Coverage), textfmt.Count(s.Passages, "passage"), s.Pending, modelLine(s.Model))
}

type forgetParams struct {
	Site       string `json:"site" is:"private" help:"only the pages of this domain and its subdomains"`
	URL        string `json:"url" is:"private" help:"only the page at this address"`
	Everywhere bool   `json:"everywhere" help:"in every profile and attached browser"`
	period
}

func (t Toolset) forget(_ context.Context, call *command.Call, p forgetParams) (command.Told, error) {
	if name := emptyArgument(call); name != "" {
		return command.Told{}, errcode.Invalid("%s is empty; leave it out to forget more", name)
	}
	period, err := p.parse(time.Now())
	if err != nil {
		return command.Told{}, err
	}
	site, err := urlmatch.Parse(p.Site)
	if err != nil && p.Site != "" {
		return command.Told{}, errcode.Invalid("%v", err)
	}
	address := redact.Credentials(call.Mask(p.URL)) // as it was stored
	var matches func(memory.Record) bool
	if p != (forgetParams{Everywhere: p.Everywhere}) {
		matches = func(r memory.Record) bool {
			isOnSite := p.Site == "" || urlmatch.CoversURL([]string{site}, r.Page.URL)
			return isOnSite && period.HoldsAny(r.Visits) && (p.URL == "" || isAt(r.Page.URL, address))
		}
	}
	var count, elsewhere int
	if p.Everywhere {
		count, err = t.ForgetEverywhere(matches)
	} else {
		of := session.Of(call).Session
		count, err = t.Forget(of, matches)
		if err == nil {
			elsewhere, err = t.CountElsewhere(of, matches)
		}
	}
	words := "forgot " + textfmt.Count(count, "page")
	if elsewhere > 0 {
		words += fmt.Sprintf("; other profiles and browsers still remember %d, which %s deletes", elsewhere, command.Option("everywhere"))
	}
	return command.Tell(words, "forgotten", count, "elsewhere", elsewhere), err
}

// emptyArgument finds what an unset variable in a script leaves. Taken as no filter, it would have everything deleted.
func emptyArgument(call *command.Call) string {
	var given map[string]any
	_ = json.Unmarshal(call.Args, &given) // they have been validated, or there are none
	for name, value := range given {
		if text, is := value.(string); is && strings.TrimSpace(text) == "" {
			return name
		}
	}
	return ""
}

// isAt lets an address without a fragment stand for all that have one.
func isAt(remembered, address string) bool {
	whole, _, _ := strings.Cut(remembered, "#")
	return remembered == address || strings.TrimSuffix(whole, "/") == strings.TrimSuffix(address, "/")
}

// outdated says so if config.yaml has changed under an open session.
func outdated(call *command.Call) []string {
	open := session.Of(call).Settings()
	if open.SearchIndex == call.Client.Settings.SearchIndex || open.IsExplicit("search_index") || call.Client.Front == command.UI {
		return nil
	}
	const format = "search_index is still %v in this session; `deckhand session close` lets the new value apply"
	return []string{fmt.Sprintf(format, open.SearchIndex)}
}
