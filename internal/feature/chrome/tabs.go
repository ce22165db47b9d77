package chrome

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strconv"
	"time"

	"github.com/deckhand/deckhand/internal/base/errcode"
	"github.com/deckhand/deckhand/internal/base/redact"
	"github.com/deckhand/deckhand/internal/command"
	"github.com/deckhand/deckhand/internal/driver"
	"github.com/deckhand/deckhand/internal/session"
)

const (
	// onlyWindow is the id of the one window that a browser without the extension is said to have.
	onlyWindow   = 1
	closeTimeout = 5 * time.Second
)

// A tab has the members of chrome.tabs.Tab. Without the extension, its id is the session's number for it.
type tab struct {
	ID         int    `json:"id"`
	WindowID   int    `json:"windowId"`
	Index      int    `json:"index"`
	URL        string `json:"url"`
	PendingURL string `json:"pendingUrl,omitempty"`
	Title      string `json:"title"`
	Active     bool   `json:"active"`
	Pinned     bool   `json:"pinned"`
	Status     string `json:"status"`
	Incognito  bool   `json:"incognito"`
}

// A tabSelector names a tab. Its zero value is the active one.
type tabSelector struct {
	TabID    *int `json:"tabId" hint:"default: the active tab" help:"the tab; by default the active one"`
	WindowID *int `json:"windowId" help:"the window whose active tab is meant"`
}

// backgroundParam leaves the person's active tab as it is.
type backgroundParam struct {
	Background bool `json:"background" help:"do not bring the tab to the front"`
}

type query = map[string]any

// tabs lists the tabs that match a chrome.tabs query and that the caller may see.
// Without the extension, only the query's active and windowId are applied.
func (j *job) tabs(ctx context.Context, wanted query) (tabs []tab, err error) {
	if j.extension != nil {
		err = j.extension.API(ctx, "tabs.query", &tabs, wanted)
		for i := range tabs {
			tabs[i].URL, tabs[i].PendingURL = cmp.Or(tabs[i].URL, tabs[i].PendingURL), ""
		}
		others := j.turn.OthersTabs()
		return slices.DeleteFunc(tabs, func(t tab) bool {
			other, isHeld := others[strconv.Itoa(t.ID)]
			return isHeld && !other.IsPersons || j.turn.MayOpen(t.URL) != nil
		}), err
	}
	own, err := j.turn.Tabs(ctx)
	noneIsActive := !slices.ContainsFunc(own, func(info session.TabInfo) bool { return info.Active })
	for i, info := range own {
		t := tab{
			ID: info.Index, WindowID: onlyWindow, Index: i, URL: info.URL, Title: info.Title,
			Active: info.Active || noneIsActive && i == 0, Status: "complete",
		}
		if open := j.turn.Numbered(info.Index); open != nil && open.IsLoading() {
			t.Status = "loading"
		}
		if (wanted["active"] == nil || t.Active) && (wanted["windowId"] == nil || wanted["windowId"] == onlyWindow) {
			tabs = append(tabs, t)
		}
	}
	return tabs, err
}

// idOf is the id of the tab that the session knows by a number.
func (j *job) idOf(number int) int {
	if open := j.turn.Numbered(number); j.extension != nil && open != nil {
		id, _ := strconv.Atoi(open.ID())
		return id
	}
	return number
}

// isMeant reports whether a page is in the tab that was named, if any was.
func (j *job) isMeant(tabID *int, open *driver.Tab) bool {
	return tabID == nil || *tabID == j.idOf(j.turn.NumberOf(open.ID()))
}

func (j *job) belongsToOtherSession(t tab) bool {
	_, is := j.turn.OthersTabs()[strconv.Itoa(t.ID)]
	return is
}

// find returns the tab that is meant, without touching it.
func (j *job) find(ctx context.Context, w tabSelector) (tab, error) {
	wanted := query{}
	switch {
	case w.TabID != nil:
	case w.WindowID != nil:
		wanted = query{"active": true, "windowId": *w.WindowID}
	case j.extension == nil && j.turn.LostTab != nil:
		return tab{}, errcode.Errorf(errcode.NotFound, "the active tab has been closed; %s lists the others", command.Mention("tabs"))
	default:
		wanted = query{"active": true, "lastFocusedWindow": true}
	}
	tabs, err := j.tabs(ctx, wanted)
	at := slices.IndexFunc(tabs, func(t tab) bool { return w.TabID == nil || t.ID == *w.TabID })
	switch {
	case err != nil:
		return tab{}, err
	case at >= 0 && w == (tabSelector{}) && j.turn.Current() != nil && j.belongsToOtherSession(tabs[at]):
		// Agents that work at once each bring their own tab to the front, and must not act in each other's.
		const format = "the active tab, %d, is another session's, so this is the one that you used last; tabId chooses either"
		j.call.Note(fmt.Sprintf(format, tabs[at].ID))
		return j.find(ctx, tabSelector{TabID: new(j.idOf(j.turn.CurrentNumber()))})
	case at >= 0:
		return tabs[at], nil
	case w.TabID != nil:
		return tab{}, errcode.Errorf(errcode.NotFound, "there is no tab %d that you may use; %s lists them",
			*w.TabID, command.Mention("tabs"))
	}
	return tab{}, errcode.Errorf(errcode.NotFound, "there is no active tab that you may use: "+
		"none is open, or it is off limits or one of the browser's own pages; "+
		"give tabId, or open a page with %s", command.Mention("goto"))
}

// enter makes a tab the one that the job's steps run in. Without the extension, the session's current
// tab is also the active one, so that is put back afterwards.
func (j *job) enter(ctx context.Context, w tabSelector) (err error) {
	j.tab, err = j.find(ctx, w)
	if err != nil {
		return err
	}
	before := j.turn.CurrentNumber()
	if j.extension == nil {
		j.keepActive(ctx, before, j.tab.ID)
		j.page, err = j.turn.Switch(ctx, j.tab.ID)
	} else if number := j.turn.NumberOf(strconv.Itoa(j.tab.ID)); j.turn.Numbered(number) != nil {
		j.page, err = j.turn.Switch(ctx, number)
	} else {
		j.page, err = j.turn.SwitchToID(ctx, strconv.Itoa(j.tab.ID))
	}
	if err == nil {
		j.turn.Offer(j.state.records)
	}
	return err
}

// adopt makes a tab the one that the session used last. One that takes no debugger can still be shown.
func (j *job) adopt(ctx context.Context, t tab) error {
	if err := j.enter(ctx, tabSelector{TabID: &t.ID}); errcode.Of(err) != errcode.Unsupported {
		return err
	}
	return nil
}

// keepActive switches back to the tab before when the job ends, unless the job activated the visited tab or has left it.
func (j *job) keepActive(ctx context.Context, before, visited int) {
	j.undo = append(j.undo, func() {
		if before >= 0 && !j.tab.Active && j.turn.CurrentNumber() == visited {
			_, _ = j.turn.Switch(ctx, before) // it may have been closed
		}
	})
}

// activate puts a tab in front of its window, and leaves the window where it is.
func (j *job) activate(ctx context.Context, t *tab) (err error) {
	if j.extension != nil {
		err = j.extension.API(ctx, "tabs.update", nil, t.ID, query{"active": true})
	} else {
		_, err = j.turn.Switch(ctx, t.ID)
	}
	t.Active = err == nil
	return err
}

// show activates a tab, and makes later calls without a tabId mean it, even if another session had it.
func (j *job) show(ctx context.Context, t *tab) error {
	if j.extension != nil {
		if err := j.adopt(ctx, *t); err != nil {
			return err
		}
	}
	return j.activate(ctx, t)
}

// shownURL masks the credentials that the address of a person's tab may hold.
func (t tab) shownURL() string { return redact.Credentials(t.URL) }

// shownTitle does too, since the browser calls a page that has no title by its address.
func (t tab) shownTitle() string { return redact.Credentials(t.Title) }
