package marker

import (
	"context"
	_ "embed" // the picker's script
	"errors"
	"strings"
	"sync"
	"time"

	"github.com/deckhand/deckhand/internal/base/clock"
	"github.com/deckhand/deckhand/internal/base/errcode"
	"github.com/deckhand/deckhand/internal/driver"
	"github.com/deckhand/deckhand/internal/driver/locator"
	"github.com/deckhand/deckhand/internal/driver/page"
)

// `make generate` bundles this function from js/picker.js.
//
//go:embed dist/picker.js
var pickerSource string

// Frames come and go while a person looks for an element.
const framePollInterval = 200 * time.Millisecond

// A Request is what a person is asked to pick.
type Request struct {
	// Prompt may be "" for the picker's own, and Language for the browser's.
	Prompt   string `json:"prompt"`
	Language string `json:"language"`
	// AsksName shows a field for the name, which starts as Name.
	AsksName bool   `json:"asksName"`
	Name     string `json:"name"`
	// Instant takes the first element that is chosen, with no confirmation.
	Instant bool `json:"instant"`
	Mode
	// Shown, if set, is called whenever the picker has appeared in a tab.
	Shown func(*driver.Tab) `json:"-"`
}

// A Mode is how the picker writes its selector.
type Mode struct {
	List  bool `json:"list"`
	XPath bool `json:"xpath"`
}

// Picked is what a person chose.
type Picked struct {
	Name, Selector, SelectorType string
	// Count is how many elements the selector matches. First is the one that was chosen first.
	Count int
	First locator.Facts
	// Lasting finds First again after its page has changed.
	Lasting locator.Description
	// URL is the page's, and Frame the path of the frame that holds them, or "".
	URL, Frame string
}

// ErrDeclined means that the person closed the picker.
var ErrDeclined = &errcode.Error{Code: errcode.Cancelled, Message: "the person closed the picker, and chose nothing"}

// ErrNoWindow means that nobody could use a picker.
var ErrNoWindow = &errcode.Error{
	Code: errcode.Unsupported,
	Message: "a person must see the page to pick from it, and this browser has no window; " +
		"they can connect their own with `deckhand extension install`, or start this one with --headed",
}

// A pickerEvent is what the person did in one frame's picker.
type pickerEvent struct {
	Kind, Name, Selector, SelectorType string
	Key, Count                         int
	Add                                bool
	Mode

	frame *page.Document
}

// A pickerSet is one request, with a picker in each frame. A selection lies in one frame, and the panel in the main one.
type pickerSet struct {
	Request
	page    *driver.Tab
	events  chan pickerEvent
	frames  map[*page.Document]bool
	chosen  pickerEvent
	pollers sync.WaitGroup
}

// PickInAny shows the picker in each of some tabs, until the person has chosen or declined in one, or all have ended.
func PickInAny(ctx context.Context, tabs []*driver.Tab, request Request) (picked Picked, err error) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	var pickers sync.WaitGroup
	var mu sync.Mutex
	isAnswered := false
	for _, tab := range tabs {
		pickers.Go(func() {
			result, failure := Pick(ctx, tab, request)
			mu.Lock()
			defer mu.Unlock()
			if isAnswered {
				return
			}
			picked, err = result, failure
			isAnswered = failure == nil || errors.Is(failure, ErrDeclined) || result.Selector != ""
			if isAnswered {
				cancel()
			}
		})
	}
	pickers.Wait()
	return picked, err
}

// Pick shows the picker until the person has chosen or declined, or ctx ends.
func Pick(ctx context.Context, p *driver.Tab, request Request) (Picked, error) {
	s := &pickerSet{Request: request, page: p, events: make(chan pickerEvent), frames: map[*page.Document]bool{}}
	ctx, cancel := context.WithCancel(ctx)
	defer func() {
		cancel()
		s.pollers.Wait()
		s.broadcast(context.WithoutCancel(ctx), nil, "stop")
	}()
	for ticks := time.Tick(framePollInterval); ; {
		if err := p.Ended(); err != nil {
			return Picked{}, err
		}
		if err := s.startPickers(ctx); err != nil {
			return Picked{}, err
		}
		select {
		case <-ctx.Done():
			return Picked{}, context.Cause(ctx)
		case <-ticks:
		case event := <-s.events:
			if event.Kind == "cancel" {
				return Picked{}, ErrDeclined
			}
			if s.handle(ctx, event) {
				return s.result(ctx)
			}
		}
	}
}

// startPickers starts a picker in each frame that has none.
func (s *pickerSet) startPickers(ctx context.Context) error {
	source := "function(request,isTop){globalThis.picker?.stop();globalThis.picker=(" + pickerSource + ")(this.kit,request,isTop)}"
	for i, frame := range s.page.MainFrame().LoadedDocuments() {
		if s.frames[frame] || s.page.Dialog() != nil || s.page.IsLoading() {
			continue
		}
		s.frames[frame] = true
		request := s.Request
		begin := func() error { return frame.Probe(ctx, page.Isolated, source, nil, request, i == 0) }
		if i > 0 { // a frame that hangs must not hold up the others
			s.pollers.Go(func() {
				if begin() == nil {
					s.poll(ctx, frame)
				}
			})
			continue
		}
		err := begin()
		if errors.Is(err, page.ErrGone) {
			continue
		}
		if err != nil {
			return err
		}
		s.chosen = pickerEvent{}
		if s.Shown != nil {
			s.Shown(s.page)
		}
		s.pollers.Go(func() { s.poll(ctx, frame) })
	}
	return nil
}

func (s *pickerSet) poll(ctx context.Context, frame *page.Document) {
	for ctx.Err() == nil {
		var batch []pickerEvent
		err := frame.Probe(ctx, page.Isolated, "function(){return globalThis.picker.next()}", &batch)
		switch {
		case errcode.Of(err) == errcode.DialogOpen:
			_ = clock.Sleep(ctx, framePollInterval) // until the person has answered it
		case err != nil && errcode.Of(err) != errcode.Timeout:
			return
		}
		for _, one := range batch {
			one.frame = frame
			select {
			case s.events <- one:
			case <-ctx.Done():
			}
		}
	}
}

// broadcast calls a method of every frame's picker, apart from that of except, which may be nil.
func (s *pickerSet) broadcast(ctx context.Context, except *page.Document, method string, args ...any) {
	const source = "function(method,...args){globalThis.picker?.[method](...args)}"
	ctx, cancel := context.WithTimeout(ctx, 3*time.Second)
	defer cancel()
	var all sync.WaitGroup
	for _, frame := range s.page.MainFrame().LoadedDocuments() {
		if s.frames[frame] && frame != except {
			all.Go(func() {
				// A picker that misses the call stops by itself once nobody polls it.
				_ = frame.Probe(ctx, page.Isolated, source, nil, append([]any{method}, args...)...)
			})
		}
	}
	all.Wait()
}

// handle handles an event, and reports whether the person is done.
func (s *pickerSet) handle(ctx context.Context, event pickerEvent) bool {
	switch event.Kind {
	case "chosen":
		s.chosen = event
		if s.Instant {
			return event.Count > 0
		}
		s.broadcast(ctx, event.frame, "forget")
		s.broadcast(ctx, nil, "show", event.Selector, event.Count)
	case "mode":
		s.Mode = event.Mode
		s.broadcast(ctx, nil, "setMode", event.Mode)
	case "space":
		s.broadcast(ctx, event.frame, "chooseHovered", event.Add)
	case "enter":
		s.broadcast(ctx, nil, "confirm")
	case "done":
		s.Name = strings.TrimSpace(event.Name)
		if err := CheckName(s.Name); s.AsksName && err != nil {
			s.broadcast(ctx, nil, "complain", err.Error())
			return false
		}
		return s.chosen.Count > 0
	}
	return false
}

func (s *pickerSet) result(ctx context.Context) (picked Picked, err error) {
	c := s.chosen
	picked = Picked{Name: s.Name, Selector: c.Selector, SelectorType: c.SelectorType, Count: c.Count}
	picked.URL, picked.Frame = s.page.URL(), c.frame.Frame.Path()
	s.broadcast(ctx, nil, "stop") // or its own text would be taken for the page's
	picked.First, picked.Lasting, err = s.page.Finder.Describe(ctx, c.frame.Element(c.Key))
	return picked, err
}
