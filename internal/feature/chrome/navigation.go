package chrome

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/deckhand/deckhand/internal/base/errcode"
	"github.com/deckhand/deckhand/internal/base/redact"
	"github.com/deckhand/deckhand/internal/base/textfmt"
	"github.com/deckhand/deckhand/internal/command"
	"github.com/deckhand/deckhand/internal/feature/userscript"
)

// fitsPattern takes a match pattern, or an address for itself and those below it.
func fitsPattern(pattern, address string) bool {
	if sameAddress(pattern, address) {
		return true
	}
	if !strings.Contains(pattern, "://") && pattern != "<all_urls>" {
		pattern = "*://" + pattern
	}
	patterns := []string{pattern, strings.TrimSuffix(pattern, "/") + "/*"}
	return slices.ContainsFunc(patterns, func(one string) bool { return userscript.Behaviour{Matches: []string{one}}.Covers(address) })
}

func sameAddress(a, b string) bool { return strings.TrimSuffix(a, "/") == strings.TrimSuffix(b, "/") }

type navigateParams struct {
	URL       string `json:"url" help:"an address, back or forward"`
	Refresh   bool   `json:"refresh" help:"load the tab's page again"`
	NewWindow bool   `json:"newWindow" help:"open it in a new window"`
	Width     int    `json:"width" min:"50" max:"10000" help:"of the new window; 1280 by default"`
	Height    int    `json:"height" min:"50" max:"10000" help:"720 by default"`
	tabSelector
	backgroundParam
}

func (p navigateParams) Validate() error {
	if p.URL == "" && !p.Refresh {
		return errors.New("give url, or refresh")
	}
	return nil
}

func (j *job) navigate(ctx context.Context, p navigateParams) (result, error) {
	switch {
	case p.Refresh:
		return j.inPlace(ctx, p.tabSelector, true, "refresh")
	case p.URL == "back" || p.URL == "forward":
		return j.inPlace(ctx, p.tabSelector, true, p.URL)
	case p.NewWindow || p.Width > 0 || p.Height > 0:
		return j.openWindow(ctx, p)
	case p.TabID != nil:
		return j.inPlace(ctx, p.tabSelector, p.Background, "goto", "url", p.URL)
	}
	said, err := j.reach(ctx, p.URL, p.WindowID, p.Background)
	return j.arrived(said), err
}

func (j *job) arrived(said string) result {
	if j.page != nil {
		j.tab.URL, j.lastAction = j.page.URL(), &actionMark{label: "navigate"}
	}
	return succeeded("message", said, "tabId", j.tab.ID, "windowId", j.tab.WindowID, "url", j.tab.shownURL())
}

func (j *job) inPlace(ctx context.Context, w tabSelector, background bool, name string, args ...any) (result, error) {
	err := j.enter(ctx, w)
	if err == nil && !background {
		err = j.activate(ctx, &j.tab)
	}
	if err != nil {
		return result{}, err
	}
	said, err := j.step(ctx, name, args...)
	if current := j.turn.Current(); current != nil && j.page.Ended() != nil { // one that hung has been replaced
		j.page, j.tab.ID = current, j.idOf(j.turn.CurrentNumber())
		if err == nil && name == "refresh" {
			j.call.Note("the tab hung, and a new one takes its place")
			said, err = j.step(ctx, "goto", "url", j.tab.URL)
		}
		if j.extension != nil {
			j.turn.KeepTabOpen()
		}
		if err == nil && j.tab.Active {
			err = j.activate(ctx, &j.tab)
		}
	}
	return j.arrived(said), err
}

// reach chooses a tab that is at an address, or opens one.
func (j *job) reach(ctx context.Context, given string, window *int, background bool) (said string, err error) {
	address, err := j.allowedAddress(given)
	if err != nil {
		return "", err
	}
	tabs, err := j.tabs(ctx, query{})
	at := slices.IndexFunc(tabs, func(t tab) bool {
		return sameAddress(t.URL, address) && *cmp.Or(window, &t.WindowID) == t.WindowID && !j.belongsToOtherSession(t)
	})
	if err != nil {
		return "", err
	}
	if at < 0 {
		return j.open(ctx, createParams{URL: address, WindowID: window, Active: new(!background)})
	}
	err = j.adopt(ctx, tabs[at])
	if err == nil && !background {
		err = j.activate(ctx, &j.tab)
	}
	return "a tab was at this address already, and was not loaded again", err
}

// enterAt is enter for a tool that can also name its tab by an address.
func (j *job) enterAt(ctx context.Context, address string, w tabSelector, background bool) error {
	if address == "" || w.TabID != nil {
		return j.enter(ctx, w)
	}
	if _, err := j.reach(ctx, address, w.WindowID, background); err != nil || j.page != nil {
		return err
	}
	return j.enter(ctx, tabSelector{TabID: new(j.tab.ID)})
}

type createParams struct {
	URL      string `json:"url" help:"the address; about:blank by default"`
	Active   *bool  `json:"active" help:"bring it to the front; true by default"`
	Index    *int   `json:"index" min:"-1" help:"its place in the window; needs the extension"`
	WindowID *int   `json:"windowId" help:"the window to open it in"`
}

func (j *job) createTab(ctx context.Context, p createParams) (result, error) {
	said, err := j.open(ctx, p)
	return j.arrived(said), err
}

// open loads an address in a new tab, which in the person's browser is theirs to keep.
func (j *job) open(ctx context.Context, p createParams) (said string, err error) {
	return j.openThen(ctx, p, func() error { return nil })
}

// openThen runs prepare between the opening of the tab and the loading of its page.
func (j *job) openThen(ctx context.Context, p createParams, prepare func() error) (said string, err error) {
	address, err := j.allowedAddress(cmp.Or(p.URL, "about:blank"))
	if err != nil {
		return "", err
	}
	if err := j.checkPlace(ctx, p); err != nil {
		return "", err
	}
	before := j.turn.CurrentNumber()
	j.page, err = j.turn.OpenTab(ctx)
	if err != nil {
		return "", err
	}
	j.turn.Offer(j.state.records)
	j.tab = tab{ID: j.idOf(j.turn.CurrentNumber()), WindowID: onlyWindow}
	if j.extension == nil {
		j.keepActive(ctx, before, j.turn.CurrentNumber())
	} else {
		j.turn.KeepTabOpen()
		err = j.placeTab(ctx, p)
	}
	if err == nil {
		err = prepare()
	}
	if err == nil && *cmp.Or(p.Active, new(true)) {
		err = j.activate(ctx, &j.tab)
	}
	if err == nil {
		said, err = j.step(ctx, "goto", "url", address)
	}
	if err == nil {
		return said, nil
	}
	// A tab that is still blank is closed. Any other stays, and the error gives its id.
	if j.page.URL() == "about:blank" && j.page.Dialog() == nil {
		if closeErr := j.close(ctx, j.tab); closeErr == nil {
			return "", err
		}
	}
	return "", withFields(err, "tabId", j.tab.ID)
}

// placeTab moves the new tab to the index and the window that were asked for, and reads where it is into j.tab.
func (j *job) placeTab(ctx context.Context, p createParams) error {
	if p.Index == nil && p.WindowID == nil {
		return j.extension.API(ctx, "tabs.get", &j.tab, j.tab.ID)
	}
	place := query{"index": *cmp.Or(p.Index, new(-1))}
	if p.WindowID != nil {
		place["windowId"] = *p.WindowID
	}
	return j.extension.API(ctx, "tabs.move", &j.tab, j.tab.ID, place)
}

func (j *job) checkPlace(ctx context.Context, p createParams) error {
	switch {
	case p.Index != nil && j.extension == nil:
		return j.need("a tab's index")
	case p.WindowID == nil, j.extension == nil && *p.WindowID == onlyWindow:
		return nil
	case j.extension == nil || j.extension.API(ctx, "windows.get", nil, *p.WindowID) != nil:
		return errcode.Errorf(errcode.NotFound, "there is no window %d; %s lists them", *p.WindowID, command.Mention("tabs"))
	}
	return nil
}

func (j *job) openWindow(ctx context.Context, p navigateParams) (result, error) {
	width, height := cmp.Or(p.Width, 1280), cmp.Or(p.Height, 720)
	said, err := j.openThen(ctx, createParams{URL: p.URL, Active: new(j.extension == nil && !p.Background)}, func() (err error) {
		if j.extension != nil {
			var window struct{ ID int }
			details := query{"tabId": j.tab.ID, "width": width, "height": height, "focused": !p.Background}
			err = j.extension.API(ctx, "windows.create", &window, details)
			j.tab.WindowID = window.ID
			return err
		}
		j.call.Note("without the extension there is one window, so this is a new tab of it")
		if p.Width > 0 || p.Height > 0 {
			_, err = j.step(ctx, "set-viewport", "width", width, "height", height)
		}
		return err
	})
	if err != nil {
		return result{}, err
	}
	return j.arrived(said).with("tabs", []command.Object{command.Members("tabId", j.tab.ID, "url", redact.Credentials(j.page.URL()))}), nil
}

type traverseParams struct {
	IsForward bool   `json:"isForward" help:"go forward, not back"`
	Direction string `json:"direction" enum:"back,forward" help:"in place of isForward"`
	Steps     int    `json:"steps" min:"1" max:"50" help:"1 by default"`
	tabSelector
}

func (j *job) traverse(ctx context.Context, p traverseParams) (done result, err error) {
	direction := cmp.Or(p.Direction, map[bool]string{true: "forward", false: "back"}[p.IsForward])
	for went := range max(p.Steps, 1) {
		done, err = j.inPlace(ctx, p.tabSelector, true, direction)
		if err != nil && went > 0 {
			return done, fmt.Errorf("went %s %s; but %w", direction, textfmt.Count(went, "page"), err)
		} else if err != nil {
			return done, err
		}
		p.TabID = new(j.tab.ID)
	}
	return done, nil
}

type manageParams struct {
	Action string `json:"action" is:"required" enum:"open,create,reload,activate,close" help:"open uses a tab that is at the address, if there is one"`
	URL    string `json:"url" help:"the address"`
	TabID  *int   `json:"tabId" help:"the tab; by default the active one"`
}

func (j *job) manageTabs(ctx context.Context, p manageParams) (result, error) {
	switch p.Action {
	case "create":
		return j.createTab(ctx, createParams{URL: p.URL})
	case "activate":
		return j.switchTab(ctx, switchParams{TabID: p.TabID, URL: p.URL})
	case "close":
		if p.TabID == nil {
			return j.closeTabs(ctx, closeParams{URL: p.URL})
		}
		return j.closeTabs(ctx, closeParams{TabIDs: []int{*p.TabID}})
	}
	return j.navigate(ctx, navigateParams{URL: p.URL, Refresh: p.Action == "reload", tabSelector: tabSelector{TabID: p.TabID}})
}
