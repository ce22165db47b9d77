package chrome

import (
	"cmp"
	"context"
	"encoding/json"
	"maps"
	"slices"
	"strconv"

	"github.com/deckhand/deckhand/internal/base/errcode"
	"github.com/deckhand/deckhand/internal/command"
)

func (j *job) windowsAndTabs(ctx context.Context, _ command.None) (result, error) {
	tabs, err := j.tabs(ctx, query{})
	var ids []int
	byWindow := map[int][]command.Object{}
	for _, t := range tabs {
		if byWindow[t.WindowID] == nil {
			ids = append(ids, t.WindowID)
		}
		entry := command.Members("tabId", t.ID, "url", t.shownURL(), "title", t.shownTitle(), "active", t.Active)
		byWindow[t.WindowID] = append(byWindow[t.WindowID], entry)
	}
	windows := []command.Object{}
	for _, id := range ids {
		windows = append(windows, command.Members("windowId", id, "tabs", byWindow[id]))
	}
	return plain("windowCount", len(windows), "tabCount", len(tabs), "windows", windows), err
}

type queryParams struct {
	Active        *bool  `json:"active" help:"only those that are, or are not, in front of their window"`
	CurrentWindow bool   `json:"currentWindow" alias:"lastFocusedWindow" help:"only those of the window in front"`
	WindowID      *int   `json:"windowId" help:"only those of this window"`
	URL           string `json:"url" help:"only those that fit this pattern"`
}

func (j *job) queryTabs(ctx context.Context, p queryParams) (result, error) {
	wanted := query{}
	if p.WindowID != nil {
		wanted["windowId"] = *p.WindowID
	} else if p.CurrentWindow {
		wanted["lastFocusedWindow"] = true
	}
	all, err := j.tabs(ctx, wanted)
	tabs := []tab{}
	for _, t := range all {
		if *cmp.Or(p.Active, &t.Active) == t.Active && (p.URL == "" || fitsPattern(p.URL, t.URL)) {
			t.URL, t.Title = t.shownURL(), t.shownTitle()
			tabs = append(tabs, t)
		}
	}
	return succeeded("tabs", tabs, "count", len(tabs)), err
}

type switchParams struct {
	TabID    *int   `json:"tabId" hint:"required" help:"the tab"`
	WindowID *int   `json:"windowId" help:"its window, which is known without this"`
	URL      string `json:"url" is:"unlisted" alias:"urlPattern" help:"in place of tabId, a pattern that one tab's address fits"`
}

func (j *job) switchTab(ctx context.Context, p switchParams) (result, error) {
	if p.TabID == nil && p.URL == "" {
		return result{}, errcode.Invalid("Invalid parameters: tabId is required")
	}
	if p.TabID == nil {
		only, err := j.findByURL(ctx, p.URL)
		if err != nil {
			return result{}, err
		}
		p.TabID = &only.ID
	}
	t, err := j.find(ctx, tabSelector{TabID: p.TabID})
	if err == nil {
		err = j.show(ctx, &t)
	}
	if err == nil && j.extension != nil {
		err = j.extension.API(ctx, "windows.update", nil, t.WindowID, query{"focused": true})
	}
	return succeeded("tabId", t.ID, "windowId", t.WindowID, "url", t.shownURL()), err
}

// findByURL returns the one tab whose address matches a pattern.
func (j *job) findByURL(ctx context.Context, pattern string) (tab, error) {
	tabs, err := j.tabs(ctx, query{})
	if err != nil {
		return tab{}, err
	}
	tabs = slices.DeleteFunc(tabs, func(t tab) bool { return !fitsPattern(pattern, t.URL) })
	switch len(tabs) {
	case 0:
		return tab{}, errcode.Errorf(errcode.NotFound, "no tab fits %.200q; %s lists them", pattern, command.Mention("tabs"))
	case 1:
		return tabs[0], nil
	}
	return tab{}, errcode.Errorf(errcode.Ambiguous, "%d tabs fit %.200q; give the tabId of one, from %s",
		len(tabs), pattern, command.Mention("tabs"))
}

type closeParams struct {
	TabIDs   []int  `json:"tabIds" alias:"tabId" help:"the tabs"`
	URL      string `json:"url" hint:"match pattern" help:"a match pattern, or an address, which takes those below it too"`
	WindowID *int   `json:"windowId" is:"unlisted" help:"only in this window; alone, all of its tabs"`
}

func (p closeParams) selects(t tab) bool {
	return (p.TabIDs == nil || slices.Contains(p.TabIDs, t.ID)) &&
		(p.URL == "" || fitsPattern(p.URL, t.URL)) &&
		(p.WindowID == nil || *p.WindowID == t.WindowID)
}

func (j *job) closeTabs(ctx context.Context, p closeParams) (result, error) {
	if p.TabIDs != nil && len(p.TabIDs) == 0 {
		return result{}, errcode.Invalid("Invalid parameters: tabIds is empty")
	}
	if p.TabIDs == nil && p.URL == "" && p.WindowID == nil {
		active, err := j.find(ctx, tabSelector{})
		p.TabIDs = []int{active.ID}
		if err != nil {
			return result{}, err
		}
	}
	tabs, err := j.tabs(ctx, query{})
	var closed []int
	for _, t := range tabs {
		if err != nil || !p.selects(t) {
			continue
		}
		err = j.close(ctx, t)
		if err == nil {
			closed = append(closed, t.ID)
		}
	}
	invalid := slices.DeleteFunc(p.TabIDs, func(id int) bool { return slices.Contains(closed, id) })
	switch {
	case err != nil:
		return result{}, withFields(err, "closedTabIds", closed)
	case closed == nil:
		return result{}, errcode.Errorf(errcode.NotFound, "no such tab is open, so none was closed; %s lists them", command.Mention("tabs"))
	case len(invalid) > 0:
		return succeeded("closedCount", len(closed), "closedTabIds", closed, "invalidTabIds", invalid), nil
	}
	return succeeded("closedCount", len(closed), "closedTabIds", closed), nil
}

func (j *job) close(ctx context.Context, t tab) error {
	if j.extension == nil {
		return j.turn.CloseTab(ctx, t.ID)
	}
	id := strconv.Itoa(t.ID)
	if number := j.turn.NumberOf(id); j.turn.Numbered(number) != nil {
		return j.turn.CloseTab(ctx, number)
	}
	return j.turn.Reclaim(ctx, id, func() error {
		limited, cancel := context.WithTimeout(ctx, closeTimeout)
		defer cancel()
		err := j.extension.API(limited, "tabs.remove", nil, t.ID)
		if err != nil && limited.Err() != nil {
			return errcode.Errorf(errcode.OutcomeUnknown, "the tab %d is still open: "+
				"its page may be asking the person whether to leave unsaved work, which only they can answer", t.ID)
		}
		return err
	})
}

type moveParams struct {
	TabID    *int `json:"tabId" help:"the tab; by default the active one"`
	Index    int  `json:"index" is:"required" min:"-1" help:"its new place, from 0; -1 is the end"`
	WindowID *int `json:"windowId" help:"the window to move it to"`
}

func (j *job) moveTab(ctx context.Context, p moveParams) (result, error) {
	if err := j.need("moving a tab"); err != nil {
		return result{}, err
	}
	t, err := j.find(ctx, tabSelector{TabID: p.TabID})
	if err == nil {
		err = j.extension.API(ctx, "tabs.move", &t, t.ID, query{"index": p.Index, "windowId": *cmp.Or(p.WindowID, &t.WindowID)})
	}
	return succeeded("tabId", t.ID, "windowId", t.WindowID, "index", t.Index), err
}

type updateParams struct {
	tabSelector
	URL    string `json:"url" help:"an address to load"`
	Active bool   `json:"active" help:"bring it to the front"`
	Pinned *bool  `json:"pinned" help:"needs the extension"`
	Muted  *bool  `json:"muted" help:"needs the extension"`
}

func (j *job) updateTab(ctx context.Context, p updateParams) (result, error) {
	t, err := j.find(ctx, p.tabSelector)
	for name, value := range map[string]*bool{"pinned": p.Pinned, "muted": p.Muted} {
		if err == nil && value != nil {
			err = j.need("a tab that is " + name)
			if err == nil {
				err = j.extension.API(ctx, "tabs.update", &t, t.ID, query{name: *value})
			}
		}
	}
	if err == nil && p.URL != "" {
		load := navigateParams{URL: p.URL}
		load.TabID, load.Background = &t.ID, !p.Active
		return j.navigate(ctx, load)
	}
	if err == nil && p.Active {
		err = j.show(ctx, &t)
	}
	return succeeded("tabId", t.ID, "windowId", t.WindowID, "url", t.shownURL(), "active", t.Active, "pinned", t.Pinned), err
}

type searchParams struct {
	Query string `json:"query" is:"required" help:"what the page is about, or words that it holds"`
	Limit *int   `json:"limit" min:"1" max:"50" help:"the most pages to list; 5 by default"`
}

func (j *job) searchTabs(ctx context.Context, p searchParams) (done result, err error) {
	reply, err := j.request(ctx, "search", false, p)
	members := dataOf[map[string]json.RawMessage](reply)
	for _, name := range slices.Sorted(maps.Keys(members)) {
		done = done.with(name, members[name])
	}
	return done, err
}
