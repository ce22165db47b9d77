package browser

import (
	"cmp"
	"context"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/deckhand/deckhand/internal/driver/cdp"
	"github.com/deckhand/deckhand/internal/driver/cdp/protocol"
)

// chrome is a browser reached through its own debugging endpoint.
type chrome struct {
	root *cdp.Session
	// ours is whether every tab is ours to attach to. A person's tabs are left alone until asked for.
	ours  bool
	close func()
	// disk is set if the browser does not see our folders.
	disk otherDisk
	downloads

	mu        sync.Mutex
	contexts  map[string]*chromeContext
	owners    map[string]ownership // by tab
	drivers   map[string]string    // the owner's protocol session, by tab
	attaching map[string]bool
	// guestContexts are those that a program made through an [Endpoint]. Their tabs are nobody's here.
	guestContexts map[string]bool
	// interceptions is replaced, and never changed.
	interceptions []*interception
}

type ownership struct {
	owner   Owner
	context *chromeContext
}

func isTab(target protocol.TargetTargetInfo) bool {
	return target.Type == "page" && target.Subtype == ""
}

func newChrome(ctx context.Context, conn *cdp.Conn, ours bool, end func()) (*chrome, error) {
	b := &chrome{
		root: conn.Root(), ours: ours, close: sync.OnceFunc(end), contexts: map[string]*chromeContext{},
		owners: map[string]ownership{}, drivers: map[string]string{}, attaching: map[string]bool{}, guestContexts: map[string]bool{},
	}
	b.root.Listen(b.onEvent)
	onlyTabs := []protocol.TargetFilterEntry{{Type: "page"}}
	if ours {
		attach := protocol.TargetSetAutoAttach{AutoAttach: true, WaitForDebuggerOnStart: true, Flatten: true, Filter: onlyTabs}
		return b, attach.Call(ctx, b.root)
	}
	return b, protocol.TargetSetDiscoverTargets{Discover: true, Filter: onlyTabs}.Call(ctx, b.root)
}

func (b *chrome) Done() <-chan struct{} { return b.root.Done() }

func (b *chrome) Close() {
	b.close()
	b.abandonDownloads()
}

func (b *chrome) Version(ctx context.Context) (string, error) {
	version, err := protocol.BrowserGetVersion{}.Call(ctx, b.root)
	return version.Product, err
}

func (b *chrome) NewContext(ctx context.Context, options ContextOptions) (Context, error) {
	create := protocol.TargetCreateBrowserContext{DisposeOnDetach: true}
	if options.Proxy != "" {
		create.ProxyServer, create.ProxyBypassList = options.Proxy, strings.Join(options.ProxyBypass, ",")
	}
	made, err := create.Call(ctx, b.root)
	if err != nil {
		return nil, err
	}
	return b.addContext(made.BrowserContextID, options), nil
}

// addContext takes "" for the default context of a browser that we launched.
func (b *chrome) addContext(id string, options ContextOptions) *chromeContext {
	c := &chromeContext{chrome: b, id: id, downloadsDir: options.Downloads, unclaimed: map[string]*Tab{}}
	b.mu.Lock()
	b.contexts[c.id] = c
	b.mu.Unlock()
	c.downloadBehavior().Send(b.root)
	return c
}

func (c *chromeContext) downloadBehavior() protocol.BrowserSetDownloadBehavior {
	behavior := protocol.BrowserSetDownloadBehavior{
		BrowserContextID: c.id, Behavior: "allowAndName", DownloadPath: c.downloadsDir, EventsEnabled: true,
	}
	if c.downloadsDir == "" {
		behavior.Behavior = "deny"
	} else if c.disk != nil {
		behavior.DownloadPath = c.disk.inDownloads()
	}
	return behavior
}

// downloadBehaviors are those of the contexts that we made.
func (b *chrome) downloadBehaviors() (all []protocol.BrowserSetDownloadBehavior) {
	b.mu.Lock()
	defer b.mu.Unlock()
	for _, c := range b.contexts {
		all = append(all, c.downloadBehavior())
	}
	return all
}

func (b *chrome) UserContext(ctx context.Context) (Context, error) {
	err := protocol.BrowserSetDownloadBehavior{Behavior: "default", EventsEnabled: true}.Call(ctx, b.root)
	if cdp.IsRefusal(err) {
		err = nil // Electron and WebViews have tabs, but tell of no downloads
	}
	return &chromeContext{chrome: b, isPersons: true, unclaimed: map[string]*Tab{}}, err
}

func (b *chrome) onEvent(event cdp.Event) {
	switch e := protocol.Parse(event).(type) {
	case protocol.TargetAttachedToTarget:
		if b.ours && strings.HasSuffix(e.TargetInfo.Type, "_worker") {
			b.assignWorker(e)
		} else if b.ours {
			b.assign(&Tab{ID: e.TargetInfo.TargetID, Session: b.root.Child(e.SessionID)}, e.TargetInfo)
		}
	case protocol.FetchRequestPaused:
		b.onRequestPaused(e)
	case protocol.TargetTargetCreated:
		b.followPopup(e.TargetInfo)
	case protocol.TargetDetachedFromTarget:
		b.mu.Lock()
		if b.drivers[e.TargetID] == e.SessionID { // and not one that attached temporarily
			delete(b.owners, e.TargetID)
			delete(b.drivers, e.TargetID)
		}
		b.mu.Unlock()
	case protocol.BrowserDownloadWillBegin:
		b.beginDownload(e)
	case protocol.BrowserDownloadProgress:
		b.progress(e)
	}
}

// assign gives a tab that has appeared to the owner of its opener.
func (b *chrome) assign(tab *Tab, info protocol.TargetTargetInfo) {
	b.mu.Lock()
	owned, known := b.owners[info.OpenerID]
	if c := cmp.Or(b.contexts[info.BrowserContextID], b.contexts[""]); c != nil && isTab(info) && !b.guestContexts[info.BrowserContextID] {
		c.front = "" // a page's tab may open in front or behind
		if !known && c.creating > 0 {
			c.unclaimed[tab.ID], c.front = tab, tab.ID
			b.mu.Unlock()
			return
		}
		if !known {
			owned = ownership{c.preferred, c}
		}
	}
	b.mu.Unlock()
	if !isTab(info) {
		owned.owner = nil
	}
	b.handOver(tab, owned, info.OpenerID)
}

func (b *chrome) handOver(tab *Tab, owned ownership, opener string) {
	if owned.owner == nil {
		protocol.RuntimeRunIfWaitingForDebugger{}.Send(tab.Session)
		return
	}
	b.own(tab, owned)
	owned.owner.Opened(tab, opener)
}

func (b *chrome) own(tab *Tab, by ownership) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.owners[tab.ID], b.drivers[tab.ID], tab.context, tab.disk = by, tab.Session.ID(), by.context, b.disk
}

// followPopup attaches to a tab that one of ours opened in a person's browser.
func (b *chrome) followPopup(info protocol.TargetTargetInfo) {
	b.mu.Lock()
	defer b.mu.Unlock()
	owned, known := b.owners[info.OpenerID]
	if !known || !isTab(info) {
		return
	}
	b.attaching[info.TargetID] = true
	attach := protocol.TargetAttachToTarget{TargetID: info.TargetID, Flatten: true}
	attach.Then(b.root, func(attached protocol.TargetAttachToTargetResult, err error) {
		if err == nil {
			b.handOver(&Tab{ID: info.TargetID, Session: b.root.Child(attached.SessionID)}, owned, info.OpenerID)
		}
		b.mu.Lock()
		defer b.mu.Unlock()
		delete(b.attaching, info.TargetID)
	})
}

func (b *chrome) beginDownload(began protocol.BrowserDownloadWillBegin) {
	b.mu.Lock()
	candidates := slices.Collect(maps.Values(b.owners))
	b.mu.Unlock()
	for _, candidate := range candidates {
		notify := offerDownload(candidate.owner, began)
		if notify == nil {
			continue
		}
		b.follow(began, func(progress Download) {
			if dir := candidate.context.downloadsDir; dir != "" {
				progress.FilePath = filepath.Join(dir, progress.GUID)
			}
			if progress.State == InProgress && !candidate.context.isPersons {
				progress.Cancel = func() {
					protocol.BrowserCancelDownload{BrowserContextID: candidate.context.id, GUID: progress.GUID}.Send(b.root)
				}
			}
			if b.disk != nil && progress.State == Completed {
				go b.disk.deliver(progress, notify)
				return
			}
			notify(progress)
		})
		return
	}
}
