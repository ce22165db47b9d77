package searching

import (
	"context"
	"fmt"
	"time"

	"github.com/deckhand/deckhand/internal/command"
	"github.com/deckhand/deckhand/internal/domain"
	"github.com/deckhand/deckhand/internal/page"
	"github.com/deckhand/deckhand/internal/search"
	"github.com/deckhand/deckhand/internal/search/memory"
	"github.com/deckhand/deckhand/internal/session"
)

func (t Toolset) memoryCommands() []*command.Command {
	return []*command.Command{
		command.Define(command.Spec{
			Name: "search status", Scope: command.Browser, Summary: "Show what has been indexed and remembered.", Examples: []string{"search status"},
		}, func(_ context.Context, call *command.Call, _ command.None) (indexStatus, error) {
			status, err := t.Status(session.Of(call).Session, call.Client.Settings.SearchModel)
			return indexStatus{status}, err
		}),
		command.Define(command.Spec{
			Name: "search forget", Scope: command.Browser, Effect: command.Destructive,
			Summary: "Delete the profile's remembered pages: all, or those of a site or a time.", Examples: []string{"search forget", "search forget --site bank.example --since 1h"},
		}, t.forget),
	}
}

type indexStatus struct{ search.Status }

func (s indexStatus) Text() string {
	onOff := map[bool]string{true: "on", false: "off"}
	return fmt.Sprintf("background indexing is %s, and memory is %s\n%s indexed: %s, %d still to embed\n%s",
		onOff[s.Indexes], onOff[s.Remembers], describe(s.Coverage), page.Count(s.Passages, "passage"), s.Pending, modelLine(s.Model))
}

type forgetParams struct {
	Site       string `json:"site" is:"private" help:"only the pages of this domain and its subdomains"`
	URL        string `json:"url" is:"private" help:"only the page at this address"`
	Everywhere bool   `json:"everywhere" help:"in every profile and attached browser"`
	period
}

func (t Toolset) forget(_ context.Context, call *command.Call, p forgetParams) (command.Told, error) {
	period, err := p.parse(time.Now())
	if err != nil {
		return command.Told{}, err
	}
	site, err := domain.Parse(p.Site)
	if err != nil && p.Site != "" {
		return command.Told{}, command.Invalid("%v", err)
	}
	var matches func(memory.Record) bool
	if p != (forgetParams{Everywhere: p.Everywhere}) {
		matches = func(r memory.Record) bool {
			return period.HoldsAny(r.Visits) && (p.URL == "" || p.URL == r.Page.URL) && (p.Site == "" || domain.CoversURL([]string{site}, r.Page.URL))
		}
	}
	var count int
	if p.Everywhere {
		count, err = t.ForgetEverywhere(matches)
	} else {
		count, err = t.Forget(session.Of(call).Session, matches)
	}
	return command.Tell("forgot "+page.Count(count, "page"), "forgotten", count), err
}
