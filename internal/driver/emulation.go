package driver

import (
	"context"
	"sync"

	"github.com/deckhand/deckhand/internal/driver/cdp"
	"github.com/deckhand/deckhand/internal/driver/cdp/protocol"
	"github.com/deckhand/deckhand/internal/driver/network"
	"github.com/deckhand/deckhand/internal/driver/page"
)

// Emulation is what a page is told of its device and surroundings. The zero value tells the truth.
type Emulation struct {
	Screen      Screen
	UserAgent   string
	ColorScheme string
	Location    Location
	Offline     bool
}

// A Screen with no width is the window's own.
type Screen struct {
	Width, Height int
	Scale         float64
	Mobile, Touch bool
}

// A Location is a place on Earth.
type Location struct {
	Set                 bool
	Latitude, Longitude float64
}

// changesFrom lists the commands that lead from before to e. A frame's session takes neither a screen nor a location.
func (e Emulation) changesFrom(before Emulation, isTab bool) (commands []protocol.Command) {
	if screen := e.Screen; isTab && screen != before.Screen {
		commands = append(commands, protocol.EmulationSetDeviceMetricsOverride{
			Width: screen.Width, Height: screen.Height, ScreenWidth: screen.Width, ScreenHeight: screen.Height,
			DeviceScaleFactor: screen.Scale, Mobile: screen.Mobile,
		})
	}
	if e.Screen.Touch != before.Screen.Touch {
		commands = append(commands, protocol.EmulationSetTouchEmulationEnabled{Enabled: e.Screen.Touch})
	}
	if e.UserAgent != before.UserAgent {
		commands = append(commands, protocol.EmulationSetUserAgentOverride{UserAgent: e.UserAgent})
	}
	if e.ColorScheme != before.ColorScheme {
		scheme := protocol.EmulationMediaFeature{Name: "prefers-color-scheme", Value: e.ColorScheme}
		commands = append(commands, protocol.EmulationSetEmulatedMedia{Features: []protocol.EmulationMediaFeature{scheme}})
	}
	if e.Offline != before.Offline {
		commands = append(commands,
			protocol.NetworkEmulateNetworkConditions{Offline: e.Offline, DownloadThroughput: -1, UploadThroughput: -1})
	}
	switch at := e.Location; {
	case !isTab || at == before.Location:
	case at.Set:
		commands = append(commands,
			protocol.EmulationSetGeolocationOverride{Latitude: &at.Latitude, Longitude: &at.Longitude, Accuracy: new(10.0)})
	default:
		commands = append(commands, protocol.EmulationClearGeolocationOverride{})
	}
	return commands
}

// An Emulator keeps a page's emulation in force, in frames that come later too.
type Emulator struct {
	page    *page.Page
	network *network.Monitor

	mu      sync.Mutex
	current Emulation
}

func newEmulator(p *page.Page, monitor *network.Monitor, emulation Emulation) *Emulator {
	e := &Emulator{page: p, network: monitor, current: emulation}
	p.Observe(page.Hooks{Attach: func(session *cdp.Session) {
		e.mu.Lock()
		defer e.mu.Unlock()
		e.send(session, Emulation{})
	}})
	return e
}

// send runs under the lock.
func (e *Emulator) send(session *cdp.Session, before Emulation) (sent []*cdp.Pending) {
	for _, command := range e.current.changesFrom(before, session == e.page.Session()) {
		sent = append(sent, protocol.Send(session, command))
	}
	if before.Offline && !e.current.Offline {
		e.network.BlockSockets(session)
	}
	return sent
}

// Set changes what the page is told.
func (e *Emulator) Set(ctx context.Context, emulation Emulation) error {
	return e.change(ctx, func(current *Emulation) { *current = emulation })
}

// Resize changes the viewport, and no other part of the emulation.
func (e *Emulator) Resize(ctx context.Context, width, height int) error {
	return e.change(ctx, func(current *Emulation) { current.Screen.Width, current.Screen.Height = width, height })
}

func (e *Emulator) change(ctx context.Context, edit func(*Emulation)) error {
	return e.page.Use(ctx, func(ctx context.Context) error {
		var toTab []*cdp.Pending
		e.mu.Lock()
		before := e.current
		edit(&e.current)
		for _, session := range e.page.Sessions() {
			sent := e.send(session, before)
			if session == e.page.Session() {
				toTab = sent
			}
		}
		e.mu.Unlock()
		if err := cdp.WaitAll(ctx, toTab...); err != nil {
			return err
		}
		return e.page.MainDocument().NextFrame(ctx)
	})
}

// SetTimeZone makes the page read and show times in an IANA zone.
func (e *Emulator) SetTimeZone(ctx context.Context, zone string) error {
	return e.page.Use(ctx, func(ctx context.Context) error {
		return protocol.EmulationSetTimezoneOverride{TimezoneID: zone}.Call(ctx, e.page.Session())
	})
}
