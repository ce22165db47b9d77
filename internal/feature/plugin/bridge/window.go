package bridge

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/deckhand/deckhand/internal/base/errcode"
	"github.com/deckhand/deckhand/internal/base/textfmt"
	"github.com/deckhand/deckhand/internal/command"
	"github.com/deckhand/deckhand/internal/driver"
	"github.com/deckhand/deckhand/internal/driver/browser"
	"github.com/deckhand/deckhand/internal/driver/locator"
	"github.com/deckhand/deckhand/internal/driver/network"
	"github.com/deckhand/deckhand/internal/session"
)

// A window is the call's tabs, with what the script knows of them.
type window struct {
	*Bridge
	traffic *network.Traffic
	// tabs keep their numbers when they close.
	tabs []*tab
	held []locator.Handle
	// told has the numbers of the requests that the script has heard of, and whether of their answers too.
	told map[int]bool
	// scripted is set once a script has run in a page, where it could read cookies.
	scripted bool
}

func newWindow(b *Bridge, first *driver.Tab) *window {
	w := &window{Bridge: b, traffic: first.Network.Traffic, told: map[int]bool{}}
	w.tabs = []*tab{{window: w, page: first}}
	return w
}

// reply does a request, and says how the tabs stand afterwards, also if it failed.
func (w *window) reply(ctx context.Context, op string, raw json.RawMessage) (any, error) {
	args, err := decode[pageArgs]("page."+op, raw)
	if err != nil {
		return nil, err
	}
	if args.Tab < 0 || args.Tab >= len(w.tabs) {
		return nil, errcode.Invalid("that is no page")
	}
	for _, l := range []*locatorArg{args.Locator, args.To} {
		if l != nil && l.Held != nil {
			if *l.Held < 0 || *l.Held >= len(w.held) {
				return nil, errcode.Invalid("that is no handle")
			}
			l.From = &w.held[*l.Held]
		}
	}
	if args.SkipEarlier {
		w.newTraffic()
	}
	value, err := w.tabs[args.Tab].do(ctx, op, args)
	reply := command.Members("value", value, "tabs", w.describeTabs(), "downloads", w.Turn.Scratch().Downloads(ctx, 0))
	if args.Listening {
		reply = append(reply, command.Member{Name: "traffic", Value: w.newTraffic()})
	}
	if err != nil {
		reply = append(reply, command.Member{Name: "error", Value: errcode.From(err)})
	}
	return reply, nil
}

func (w *window) numberOf(p *driver.Tab) int {
	return slices.IndexFunc(w.tabs, func(t *tab) bool { return t.page == p })
}

func (w *window) describeTabs() (states []command.Object) {
	open, openers := w.Turn.Scratch().Tabs()
	for i, p := range open {
		if w.numberOf(p) < 0 {
			w.tabs = append(w.tabs, &tab{window: w, page: p, opener: openers[i], arriving: true})
		}
	}
	for _, t := range w.tabs {
		p := t.page
		states = append(states, command.Members(
			"visit", visitOf(p), "frames", frameTreeOf(p), "dialog", p.Dialog(), "choosing", p.FileChooser() != nil,
			"closed", p.Ended() != nil, "opener", w.numberOf(t.opener)))
	}
	return states
}

func (w *window) open(ctx context.Context) (int, error) {
	p, err := w.Turn.Scratch().OpenTab(ctx)
	if err != nil {
		return 0, err
	}
	w.tabs = append(w.tabs, &tab{window: w, page: p})
	return len(w.tabs) - 1, nil
}

// living lists the tabs that have not ended.
func (w *window) living() []*driver.Tab {
	open, _ := w.Turn.Scratch().Tabs()
	return slices.DeleteFunc(open, func(p *driver.Tab) bool { return p.Ended() != nil })
}

// download waits for one to end, and returns its path, or that of a copy.
func (w *window) download(ctx context.Context, args pageArgs) (string, error) {
	downloads := w.Turn.Scratch().Downloads(ctx, time.Hour)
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

// finish tells of what the script may have overlooked, once it has ended.
func (w *window) finish(ctx context.Context) {
	if hosts := w.refusedHosts(); hosts != nil {
		w.Warnings = append(w.Warnings, fmt.Sprintf("the page was kept from %s, which the plugin was not granted; %s", strings.Join(hosts[:min(len(hosts), 5)], ", "), w.howToGrant()))
	}
	for _, download := range w.Turn.Scratch().Downloads(ctx, time.Hour) {
		if !w.Grants.WriteFiles && download.State == browser.Cancelled {
			w.Warnings = append(w.Warnings, fmt.Sprintf("the download of %s was refused", textfmt.Quote(textfmt.Shorten(download.SuggestedFilename, 100))))
		} else {
			w.Warnings = append(w.Warnings, download.String())
		}
	}
	if w.scripted {
		ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), time.Second)
		defer cancel()
		_, _ = w.cookies(ctx, "cookies", pageArgs{}) // which notes them as credentials
	}
}

// visitOf differs after every navigation, be it to the same address or within the document.
func visitOf(p *driver.Tab) string { return p.MainDocument().State().Loader + " " + p.URL() }

// frameTreeOf lists the frames, the main one first, under the ids that a locator takes.
func frameTreeOf(p *driver.Tab) (frames []command.Object) {
	for _, frame := range p.Frames() {
		parent := ""
		if !frame.IsMain() {
			parent = frame.Parent.ID
		}
		frames = append(frames, command.Members("id", frame.ID, "parent", parent, "name", frame.Name(), "url", frame.URL()))
	}
	return frames
}
