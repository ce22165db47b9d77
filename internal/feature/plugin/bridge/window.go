package bridge

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"github.com/deckhand/deckhand/internal/base/errcode"
	"github.com/deckhand/deckhand/internal/base/textfmt"
	"github.com/deckhand/deckhand/internal/command"
	"github.com/deckhand/deckhand/internal/driver"
	"github.com/deckhand/deckhand/internal/driver/browser"
	"github.com/deckhand/deckhand/internal/driver/locator"
	"github.com/deckhand/deckhand/internal/driver/network"
	"github.com/deckhand/deckhand/internal/driver/page"
	"github.com/deckhand/deckhand/internal/session"
)

// A window is the call's tabs, with what the script knows of them.
type window struct {
	*Bridge
	traffic *network.Traffic
	// unused is the call's first tab, until the script or page.request needs one.
	unused *driver.Tab
	// tabs keep their numbers when they close.
	tabs    []*tab
	handles []locator.Handle
	// reported maps each request that the script has had an event for to whether it has had the response event too.
	reported map[int]bool
	// scripted is set once a script has run in a page, where it could read cookies.
	scripted bool

	// sender is the tab from which page.request sends. The script never sees it.
	sender         *driver.Tab
	senderOrigin   string
	senderDocument *page.Document
	// sending is the sender again, for the goroutine that reads the connection.
	sending atomic.Pointer[driver.Tab]
}

func newWindow(ctx context.Context, b *Bridge, first *driver.Tab) (*window, error) {
	w := &window{Bridge: b, traffic: first.Network.Traffic, reported: map[int]bool{}, unused: first}
	if b.Player != nil {
		return w, w.intercept(ctx, false)
	}
	return w, nil
}

// newTab spares a script that only sends requests a second tab.
func (w *window) newTab(ctx context.Context) (*driver.Tab, error) {
	if unused := w.unused; unused != nil {
		w.unused = nil
		return unused, nil
	}
	return w.Operation.Scratch().OpenTab(ctx)
}

func (w *window) add(ctx context.Context, t *tab) error {
	w.tabs = append(w.tabs, t)
	return w.startPlayback(ctx, t.driver)
}

// reply runs a request, and returns its result or error together with the state of every tab.
func (w *window) reply(ctx context.Context, op string, raw json.RawMessage) (any, error) {
	args, err := decode[pageArgs]("page."+op, raw)
	if err != nil {
		return nil, err
	}
	if len(w.tabs) == 0 && op == "cookies" {
		cookies, err := w.cookies(ctx, op, args)
		return command.Members("value", cookies, "tabs", []any{}, "downloads", []any{}), err
	}
	if len(w.tabs) == 0 {
		if _, err := w.open(ctx); err != nil {
			return nil, err
		}
	}
	if args.Tab < 0 || args.Tab >= len(w.tabs) {
		return nil, errcode.Invalid("that is no page")
	}
	for _, l := range []*locatorArg{args.Locator, args.To} {
		if l != nil && l.Handle != nil {
			if *l.Handle < 0 || *l.Handle >= len(w.handles) {
				return nil, errcode.Invalid("that is no handle")
			}
			l.From = &w.handles[*l.Handle]
		}
	}
	if args.SkipEarlier {
		w.newTraffic()
	}
	value, err := w.tabs[args.Tab].do(ctx, op, args)
	reply := command.Members("value", value, "tabs", w.describeTabs(ctx), "downloads", w.Operation.Scratch().Downloads(ctx, 0))
	if args.Listening {
		reply = append(reply, command.Member{Name: "traffic", Value: w.newTraffic()})
	}
	if err != nil {
		reply = append(reply, command.Member{Name: "error", Value: errcode.From(err)})
	}
	return reply, nil
}

func (w *window) numberOf(driverTab *driver.Tab) int {
	return slices.IndexFunc(w.tabs, func(t *tab) bool { return t.driver == driverTab })
}

func (w *window) describeTabs(ctx context.Context) (states []command.Object) {
	open, openers := w.Operation.Scratch().Tabs()
	for i, driverTab := range open {
		if w.numberOf(driverTab) < 0 && driverTab != w.sender {
			_ = w.add(ctx, &tab{window: w, driver: driverTab, opener: openers[i], isNewPopup: true}) // it may have closed again
		}
	}
	for _, t := range w.tabs {
		driverTab := t.driver
		states = append(states, command.Members(
			"visit", navigationID(driverTab), "frames", frameTreeOf(driverTab),
			"dialog", driverTab.Dialog(), "choosing", driverTab.FileChooser() != nil,
			"closed", driverTab.Ended() != nil, "opener", w.numberOf(t.opener)))
	}
	return states
}

func (w *window) open(ctx context.Context) (int, error) {
	driverTab, err := w.newTab(ctx)
	if err != nil {
		return 0, err
	}
	err = w.add(ctx, &tab{window: w, driver: driverTab})
	return len(w.tabs) - 1, err
}

// openTabs lists the tabs that have not ended.
func (w *window) openTabs() []*driver.Tab {
	open, _ := w.Operation.Scratch().Tabs()
	return slices.DeleteFunc(open, func(driverTab *driver.Tab) bool { return driverTab.Ended() != nil })
}

// download waits for one to end, and returns its path, or that of a copy.
func (w *window) download(ctx context.Context, args pageArgs) (string, error) {
	downloads := w.Operation.Scratch().Downloads(ctx, time.Hour)
	at := slices.IndexFunc(downloads, func(d session.Download) bool { return d.GUID == args.Name })
	switch {
	case !w.Grants.WriteFiles:
		return "", w.refuseDownload()
	case at < 0:
		return "", errcode.Errorf(errcode.NotFound, "the download is too old to be found")
	case downloads[at].State == browser.InProgress:
		return "", errcode.Errorf(errcode.Timeout, "time ran out while %s", downloads[at])
	case downloads[at].State != browser.Completed:
		return "", errcode.Errorf(errcode.Network, "%s", downloads[at])
	case args.Path == "":
		return downloads[at].Path, nil
	}
	data, err := readFile(downloads[at].Path, downloads[at].SuggestedFilename)
	if err != nil {
		return "", err
	}
	return w.save(args.Path, data)
}

func (b *Bridge) refuseDownload() error {
	return b.notGranted("files to write, which a download needs", `files: ["write"]`)
}

// finish adds warnings about refused hosts and about downloads, once the script has ended.
func (w *window) finish(ctx context.Context) {
	w.endPlayback(ctx)
	if w.LoginCode != nil {
		w.traffic.Divert(nil) // the page stays open, with no script to answer its routes
	}
	if hosts := w.refusedHosts(); hosts != nil {
		listed := strings.Join(hosts[:min(len(hosts), 5)], ", ")
		warning := fmt.Sprintf("the page was kept from %s, which the plugin was not granted; %s", listed, w.howToGrant())
		w.Warnings = append(w.Warnings, warning)
	}
	for _, download := range w.Operation.Scratch().Downloads(ctx, time.Hour) {
		if !w.Grants.WriteFiles && download.State == browser.Cancelled {
			name := textfmt.Quote(textfmt.Shorten(download.SuggestedFilename, 100))
			w.Warnings = append(w.Warnings, fmt.Sprintf("the download of %s was refused", name))
		} else {
			w.Warnings = append(w.Warnings, download.String())
		}
	}
	if w.scripted {
		ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), time.Second)
		defer cancel()
		_, _ = w.cookies(ctx, "cookies", pageArgs{}) // which records them for masking
	}
}

// navigationID differs after every navigation, be it to the same address or within the document.
func navigationID(driverTab *driver.Tab) string {
	return driverTab.MainDocument().State().Loader + " " + driverTab.URL()
}

// frameTreeOf lists the frames, the main one first, under the ids that a locator takes.
func frameTreeOf(driverTab *driver.Tab) (frames []command.Object) {
	for _, frame := range driverTab.Frames() {
		parent := ""
		if !frame.IsMain() {
			parent = frame.Parent.ID
		}
		frames = append(frames, command.Members("id", frame.ID, "parent", parent, "name", frame.Name(), "url", frame.URL()))
	}
	return frames
}
