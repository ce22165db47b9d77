package browser

import (
	"context"
	"slices"
	"strings"

	"github.com/deckhand/deckhand/internal/driver/cdp/protocol"
)

type chromeContext struct {
	*chrome
	id           string // "" for the browser's default one
	isPersons    bool
	downloadsDir string

	// Guarded by chrome.mu. A new tab is announced before the answer that says who asked for it.
	creating  int
	unclaimed map[string]*Tab
	preferred Owner
	front     string // the tab that is known to be in front, if any
}

func (c *chromeContext) NewTab(ctx context.Context, owner Owner) (*Tab, error) {
	c.mu.Lock()
	c.creating++
	c.mu.Unlock()
	// A context of ours has no window yet in which a tab could be in the background.
	sent := protocol.TargetCreateTarget{BrowserContextID: c.id, URL: "about:blank", Background: c.isPersons}.Send(c.root)
	// Ignore cancellation: an abandoned tab would never be closed.
	made, err := sent.Result(context.WithoutCancel(ctx))
	tab := c.claim(made.TargetID)
	if err == nil && tab == nil {
		tab, err = c.Attach(ctx, made.TargetID, owner)
	}
	if err != nil {
		return nil, err
	}
	tab.IsNew = true
	c.own(tab, ownership{owner, c})
	return tab, nil
}

func (c *chromeContext) claim(id string) *Tab {
	c.mu.Lock()
	tab, owned := c.unclaimed[id], ownership{c.preferred, c}
	delete(c.unclaimed, id)
	var strays map[string]*Tab
	c.creating--
	if c.creating == 0 {
		strays, c.unclaimed = c.unclaimed, map[string]*Tab{}
	}
	c.mu.Unlock()
	for _, stray := range strays {
		c.handOver(stray, owned, "")
	}
	return tab
}

func (c *chromeContext) Unowned(ctx context.Context) ([]TabInfo, error) {
	if !c.isPersons {
		return nil, nil
	}
	answer, err := protocol.TargetGetTargets{}.Call(ctx, c.root)
	if err != nil {
		return nil, err
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	var tabs []TabInfo
	for _, info := range answer.TargetInfos {
		_, owned := c.owners[info.TargetID]
		internal := slices.ContainsFunc([]string{"chrome", "devtools:", "edge:"}, func(scheme string) bool {
			return strings.HasPrefix(info.URL, scheme)
		})
		if isTab(info) && !owned && !internal && !c.attaching[info.TargetID] && c.contexts[info.BrowserContextID] == nil {
			tabs = append(tabs, TabInfo{ID: info.TargetID, Title: info.Title, URL: info.URL})
		}
	}
	return tabs, nil
}

func (c *chromeContext) Attach(ctx context.Context, id string, owner Owner) (*Tab, error) {
	attached, err := protocol.TargetAttachToTarget{TargetID: id, Flatten: true}.Call(ctx, c.root)
	if err != nil {
		return nil, err
	}
	tab := &Tab{ID: id, Session: c.root.Child(attached.SessionID)}
	c.own(tab, ownership{owner, c})
	return tab, nil
}

func (c *chromeContext) Release(tab *Tab) {
	protocol.TargetDetachFromTarget{SessionID: tab.Session.ID()}.Send(c.root)
}

func (c *chromeContext) CloseTab(ctx context.Context, id string) error {
	return protocol.TargetCloseTarget{TargetID: id}.Call(ctx, c.root)
}

// mayHide is always true of a person's own context, where they choose the tab in front.
func (c *chromeContext) mayHide(id string) bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.isPersons {
		return true
	}
	if c.front == id {
		return false
	}
	for other, owned := range c.owners {
		if owned.context == c && other != id {
			return true
		}
	}
	return false
}

func (c *chromeContext) Show(ctx context.Context, id string) error {
	c.mu.Lock()
	c.front = id
	c.mu.Unlock()
	return protocol.TargetActivateTarget{TargetID: id}.Call(ctx, c.root)
}

func (c *chromeContext) Prefer(owner Owner) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.preferred = owner
}

func (c *chromeContext) Permit(ctx context.Context, permission string) error {
	return protocol.BrowserSetPermission{
		BrowserContextID: c.id, Permission: protocol.BrowserPermissionDescriptor{Name: permission}, Setting: "granted",
	}.Call(ctx, c.root)
}

func (c *chromeContext) Close(ctx context.Context) {
	if c.id == "" {
		return
	}
	c.mu.Lock()
	delete(c.contexts, c.id)
	c.mu.Unlock()
	_ = protocol.TargetDisposeBrowserContext{BrowserContextID: c.id}.Call(ctx, c.root) // it also ends with the connection
}
