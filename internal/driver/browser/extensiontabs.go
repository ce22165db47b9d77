package browser

import (
	"context"
	"strconv"

	"github.com/deckhand/deckhand/internal/base/errcode"
	"github.com/deckhand/deckhand/internal/driver/cdp"
)

// An Agent is whoever drives a tab, as the extension knows them.
type Agent struct {
	ID      string `json:"id"`
	Session string `json:"session,omitempty"`
	Folder  string `json:"folder,omitempty"`
	// AllowedDomains lets the extension confine a tab that a page opens, before the engine can.
	AllowedDomains []string `json:"allowedDomains,omitempty"`
}

// relayedContext is the person's own, the only one that an extension has.
type relayedContext struct{ browser *Relayed }

type relayedTab struct{ ID, SessionID, FrameID, Opener string }

func (b *Relayed) own(attached relayedTab, owner Owner) *Tab {
	tab := &Tab{ID: attached.ID, Session: b.root.Child(attached.SessionID), mainFrame: attached.FrameID}
	b.mu.Lock()
	defer b.mu.Unlock()
	b.owners[tab.ID], tab.readsNoFiles = owner, !b.state.FileAccess
	tab.Session.Listen(func(event cdp.Event) {
		switch event.Method {
		case "Relay.withdrawn":
			tab.withdrawn.Store(new(relayError(new(cdp.ParamsOf[cdp.Error](event)))))
		case cdp.Ended:
			b.mu.Lock()
			defer b.mu.Unlock()
			delete(b.owners, tab.ID)
		}
	})
	return tab
}

// take registers the tab on the reader goroutine, in order with the events, so that none about it is missed.
func (c relayedContext) take(ctx context.Context, method string, params cdp.Params, owner Owner) (*Tab, error) {
	if named, is := owner.(interface{ Agent() Agent }); is {
		params["agent"] = named.Agent()
	} else {
		params["agent"] = Agent{}
	}
	var tab *Tab
	sent := c.browser.root.Then(method, params, func(raw cdp.Raw, err error) {
		var attached relayedTab
		if err == nil {
			_ = cdp.Decode(raw, &attached) // Wait reports that failure
			tab = c.browser.own(attached, owner)
		}
	})
	if err := sent.Wait(ctx, new(relayedTab)); err != nil {
		go func() {
			// The caller has given up, so release the tab once it arrives.
			if sent.Wait(context.WithoutCancel(ctx), nil) == nil {
				c.Release(tab)
			}
		}()
		return nil, relayError(err)
	}
	return tab, nil
}

func (c relayedContext) NewTab(ctx context.Context, owner Owner) (*Tab, error) {
	tab, err := c.take(ctx, "Relay.open", cdp.Params{}, owner)
	if err == nil {
		tab.IsNew = true
	}
	return tab, err
}

func (c relayedContext) Attach(ctx context.Context, id string, owner Owner) (*Tab, error) {
	return c.take(ctx, "Relay.attach", cdp.Params{"tabId": tabNumber(id)}, owner)
}

// tabNumber is 0, which no tab has, for an id that is not a number.
func tabNumber(id string) int {
	number, _ := strconv.Atoi(id)
	return number
}

func (c relayedContext) Unowned(ctx context.Context) ([]TabInfo, error) {
	var answer struct{ Tabs []TabInfo }
	err := c.browser.call(ctx, "Relay.tabs", nil, &answer)
	return answer.Tabs, err
}

func (c relayedContext) Release(tab *Tab) {
	c.browser.root.Send("Relay.release", cdp.Params{"sessionId": tab.Session.ID()})
}

func (c relayedContext) CloseTab(ctx context.Context, id string) error {
	return c.browser.call(ctx, "Relay.close", cdp.Params{"tabId": tabNumber(id)}, nil)
}

func (c relayedContext) Show(ctx context.Context, id string) error {
	return c.browser.API(ctx, "tabs.update", nil, tabNumber(id), cdp.Params{"active": true})
}

// Prefer has nothing to do, since the extension always knows which tab opened another.
func (relayedContext) Prefer(Owner) {}

var errNoCookies = &errcode.Error{
	Code:    errcode.Unsupported,
	Message: "the extension neither reads nor writes the person's cookies; leave out --cdp for a browser with cookies of its own",
}

func (relayedContext) Cookies(context.Context) ([]Cookie, error)  { return nil, errNoCookies }
func (relayedContext) SetCookies(context.Context, []Cookie) error { return errNoCookies }
func (relayedContext) ClearCookies(context.Context) error         { return errNoCookies }

// Permit leaves it to the person, whom the browser asks when a site wants a permission.
func (relayedContext) Permit(context.Context, string) error { return nil }

func (relayedContext) Close(context.Context) {}
