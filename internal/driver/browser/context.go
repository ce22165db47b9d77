package browser

import (
	"context"
	"slices"
	"strings"

	"github.com/deckhand/deckhand/internal/driver/cdp"
)

type chromeContext struct {
	*chrome
	id           string // "" for the person's own
	downloadsDir string

	// Guarded by chrome.mu. A new tab is announced before the answer that says who asked for it.
	creating  int
	unclaimed map[string]*Tab
	preferred Owner
	front     string // the tab that is known to be in front, if any
}

func (c *chromeContext) scoped(params cdp.Params) cdp.Params {
	if c.id != "" {
		params["browserContextId"] = c.id
	}
	return params
}

func (c *chromeContext) NewTab(ctx context.Context, owner Owner) (*Tab, error) {
	c.mu.Lock()
	c.creating++
	c.mu.Unlock()
	var made struct{ TargetID string }
	// A context of ours has no window yet in which a tab could be in the background.
	sent := c.root.Send("Target.createTarget", c.scoped(cdp.Params{"url": "about:blank", "background": c.id == ""}))
	// Given up half way, the tab would be nobody's. The answer comes, or the browser ends.
	err := sent.Wait(context.WithoutCancel(ctx), &made)
	tab := c.claim(made.TargetID)
	switch {
	case err != nil:
		return nil, err
	case tab == nil:
		return c.Attach(ctx, made.TargetID, owner)
	}
	c.own(tab, ownership{owner, c})
	return tab, nil
}

func (c *chromeContext) claim(id string) *Tab {
	c.mu.Lock()
	tab, heir := c.unclaimed[id], ownership{c.preferred, c}
	delete(c.unclaimed, id)
	var strays map[string]*Tab
	if c.creating--; c.creating == 0 {
		strays, c.unclaimed = c.unclaimed, map[string]*Tab{}
	}
	c.mu.Unlock()
	for _, stray := range strays {
		c.handOver(stray, heir, "")
	}
	return tab
}

func (c *chromeContext) Unowned(ctx context.Context) ([]TabInfo, error) {
	if c.id != "" {
		return nil, nil
	}
	var answer struct{ TargetInfos []targetInfo }
	if err := c.root.Call(ctx, "Target.getTargets", nil, &answer); err != nil {
		return nil, err
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	var tabs []TabInfo
	for _, info := range answer.TargetInfos {
		_, owned := c.owners[info.TargetID]
		internal := slices.ContainsFunc([]string{"chrome", "devtools:", "edge:"}, func(scheme string) bool { return strings.HasPrefix(info.URL, scheme) })
		if info.isTab() && !owned && !internal && !c.attaching[info.TargetID] && c.contexts[info.BrowserContextID] == nil {
			tabs = append(tabs, TabInfo{ID: info.TargetID, Title: info.Title, URL: info.URL})
		}
	}
	return tabs, nil
}

func (c *chromeContext) Attach(ctx context.Context, id string, owner Owner) (*Tab, error) {
	var attached struct{ SessionID string }
	if err := c.root.Call(ctx, "Target.attachToTarget", cdp.Params{"targetId": id, "flatten": true}, &attached); err != nil {
		return nil, err
	}
	tab := &Tab{ID: id, Session: c.root.Child(attached.SessionID)}
	c.own(tab, ownership{owner, c})
	return tab, nil
}

func (c *chromeContext) Release(tab *Tab) {
	c.root.Send("Target.detachFromTarget", cdp.Params{"sessionId": tab.Session.ID()})
}

func (c *chromeContext) CloseTab(ctx context.Context, id string) error {
	return c.root.Call(ctx, "Target.closeTarget", cdp.Params{"targetId": id}, nil)
}

// mayHide is always true of a person's own context, where they choose the tab in front.
func (c *chromeContext) mayHide(id string) bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.id == "" {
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
	return c.root.Call(ctx, "Target.activateTarget", cdp.Params{"targetId": id}, nil)
}

func (c *chromeContext) Prefer(owner Owner) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.preferred = owner
}

func (c *chromeContext) Permit(ctx context.Context, permission string) error {
	return c.root.Call(ctx, "Browser.setPermission", c.scoped(cdp.Params{"permission": cdp.Params{"name": permission}, "setting": "granted"}), nil)
}

func (c *chromeContext) Close(ctx context.Context) {
	if c.id == "" {
		return
	}
	c.mu.Lock()
	delete(c.contexts, c.id)
	c.mu.Unlock()
	_ = c.root.Call(ctx, "Target.disposeBrowserContext", cdp.Params{"browserContextId": c.id}, nil) // it also ends with the connection
}
