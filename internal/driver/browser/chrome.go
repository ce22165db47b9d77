package browser

import (
	"context"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/deckhand/deckhand/internal/driver/cdp"
)

// chrome is a browser reached through its own debugging endpoint.
type chrome struct {
	root *cdp.Session
	// ours is whether every tab is ours to attach to. A person's tabs are left alone until asked for.
	ours  bool
	close func()
	// disk is set if the browser has another disk than ours.
	disk *gridSlot
	downloads

	mu        sync.Mutex
	contexts  map[string]*chromeContext
	owners    map[string]ownership // by tab
	drivers   map[string]string    // the owner's protocol session, by tab
	attaching map[string]bool
}

type ownership struct {
	owner   Owner
	context *chromeContext
}

type targetInfo struct{ TargetID, Type, Title, URL, OpenerID, BrowserContextID, Subtype string }

func (t targetInfo) isTab() bool { return t.Type == "page" && t.Subtype == "" }

func newChrome(ctx context.Context, conn *cdp.Conn, ours bool, end func()) (*chrome, error) {
	b := &chrome{
		root: conn.Root(), ours: ours, close: sync.OnceFunc(end), contexts: map[string]*chromeContext{},
		owners: map[string]ownership{}, drivers: map[string]string{}, attaching: map[string]bool{},
	}
	b.root.Listen(b.hear)
	onlyTabs := []cdp.Params{{"type": "page"}}
	if ours {
		return b, b.root.Call(ctx, "Target.setAutoAttach", cdp.Params{"autoAttach": true, "waitForDebuggerOnStart": true, "flatten": true, "filter": onlyTabs}, nil)
	}
	return b, b.root.Call(ctx, "Target.setDiscoverTargets", cdp.Params{"discover": true, "filter": onlyTabs}, nil)
}

func (b *chrome) Done() <-chan struct{} { return b.root.Done() }

func (b *chrome) Close() {
	b.close()
	b.abandonDownloads()
}

func (b *chrome) Version(ctx context.Context) (string, error) {
	var version struct{ Product string }
	err := b.root.Call(ctx, "Browser.getVersion", nil, &version)
	return version.Product, err
}

func (b *chrome) NewContext(ctx context.Context, options ContextOptions) (Context, error) {
	params := cdp.Params{"disposeOnDetach": true}
	if options.Proxy != "" {
		params["proxyServer"], params["proxyBypassList"] = options.Proxy, strings.Join(options.ProxyBypass, ",")
	}
	var made struct{ BrowserContextID string }
	if err := b.root.Call(ctx, "Target.createBrowserContext", params, &made); err != nil {
		return nil, err
	}
	c := &chromeContext{chrome: b, id: made.BrowserContextID, downloadsDir: options.Downloads, unclaimed: map[string]*Tab{}}
	b.mu.Lock()
	b.contexts[c.id] = c
	b.mu.Unlock()
	behavior := "allowAndName"
	if options.Downloads == "" {
		behavior = "deny"
	} else if b.disk != nil {
		options.Downloads = b.disk.inDownloads()
	}
	b.root.Send("Browser.setDownloadBehavior", c.scoped(cdp.Params{"behavior": behavior, "downloadPath": options.Downloads, "eventsEnabled": true}))
	return c, nil
}

func (b *chrome) UserContext(ctx context.Context) (Context, error) {
	err := b.root.Call(ctx, "Browser.setDownloadBehavior", cdp.Params{"behavior": "default", "eventsEnabled": true}, nil)
	if cdp.IsRefusal(err) {
		err = nil // Electron and WebViews have tabs, but tell of no downloads
	}
	return &chromeContext{chrome: b, unclaimed: map[string]*Tab{}}, err
}

func (b *chrome) hear(event cdp.Event) {
	type about struct {
		SessionID, TargetID string
		TargetInfo          targetInfo
	}
	switch event.Method {
	case "Target.attachedToTarget":
		if e := cdp.ParamsOf[about](event); b.ours {
			b.place(&Tab{ID: e.TargetInfo.TargetID, Session: b.root.Child(e.SessionID)}, e.TargetInfo)
		}
	case "Target.targetCreated":
		b.followPopup(cdp.ParamsOf[about](event).TargetInfo)
	case "Target.detachedFromTarget":
		b.mu.Lock()
		if e := cdp.ParamsOf[about](event); b.drivers[e.TargetID] == e.SessionID { // and not one that only glanced at it
			delete(b.owners, e.TargetID)
			delete(b.drivers, e.TargetID)
		}
		b.mu.Unlock()
	case "Browser.downloadWillBegin":
		b.beginDownload(event)
	case "Browser.downloadProgress":
		b.progress(event)
	}
}

// place gives a tab that has appeared to the owner of its opener.
func (b *chrome) place(tab *Tab, info targetInfo) {
	b.mu.Lock()
	heir, known := b.owners[info.OpenerID]
	if c := b.contexts[info.BrowserContextID]; c != nil && info.isTab() {
		c.front = "" // a page's tab may open in front or behind
		if !known && c.creating > 0 {
			c.unclaimed[tab.ID], c.front = tab, tab.ID
			b.mu.Unlock()
			return
		}
		if !known {
			heir = ownership{c.preferred, c}
		}
	}
	b.mu.Unlock()
	if !info.isTab() {
		heir.owner = nil
	}
	b.handOver(tab, heir, info.OpenerID)
}

func (b *chrome) handOver(tab *Tab, heir ownership, opener string) {
	if heir.owner == nil {
		tab.Session.Send("Runtime.runIfWaitingForDebugger", nil)
		return
	}
	b.own(tab, heir)
	heir.owner.Opened(tab, opener)
}

func (b *chrome) own(tab *Tab, by ownership) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.owners[tab.ID], b.drivers[tab.ID], tab.context, tab.disk = by, tab.Session.ID(), by.context, b.disk
}

// followPopup attaches to a tab that one of ours opened in a person's browser.
func (b *chrome) followPopup(info targetInfo) {
	b.mu.Lock()
	defer b.mu.Unlock()
	heir, known := b.owners[info.OpenerID]
	if !known || !info.isTab() {
		return
	}
	b.attaching[info.TargetID] = true
	b.root.Then("Target.attachToTarget", cdp.Params{"targetId": info.TargetID, "flatten": true}, func(raw cdp.Raw, err error) {
		var attached struct{ SessionID string }
		if err == nil && cdp.Decode(raw, &attached) == nil {
			b.handOver(&Tab{ID: info.TargetID, Session: b.root.Child(attached.SessionID)}, heir, info.OpenerID)
		}
		b.mu.Lock()
		defer b.mu.Unlock()
		delete(b.attaching, info.TargetID)
	})
}

func (b *chrome) beginDownload(began cdp.Event) {
	b.mu.Lock()
	candidates := slices.Collect(maps.Values(b.owners))
	b.mu.Unlock()
	for _, candidate := range candidates {
		hear := offerDownload(candidate.owner, began)
		if hear == nil {
			continue
		}
		b.follow(began, func(progress Download) {
			if dir := candidate.context.downloadsDir; dir != "" {
				progress.FilePath = filepath.Join(dir, progress.GUID)
			}
			if progress.State == InProgress && candidate.context.id != "" {
				progress.Cancel = func() {
					b.root.Send("Browser.cancelDownload", candidate.context.scoped(cdp.Params{"guid": progress.GUID}))
				}
			}
			if b.disk != nil && progress.State == Completed {
				go b.disk.deliver(progress, hear)
				return
			}
			hear(progress)
		})
		return
	}
}
