package page

import (
	"context"

	"github.com/deckhand/deckhand/internal/driver/cdp"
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

// apply sends what differs from before.
func (e Emulation) apply(session *cdp.Session, before Emulation, isTab bool) (sent []*cdp.Pending) {
	send := func(differs bool, method string, params cdp.Params) {
		if differs {
			sent = append(sent, session.Send(method, params))
		}
	}
	screen := e.Screen
	send(isTab && screen != before.Screen, "Emulation.setDeviceMetricsOverride", cdp.Params{
		"width": screen.Width, "height": screen.Height, "screenWidth": screen.Width, "screenHeight": screen.Height,
		"deviceScaleFactor": screen.Scale, "mobile": screen.Mobile,
	})
	send(screen.Touch != before.Screen.Touch, "Emulation.setTouchEmulationEnabled", cdp.Params{"enabled": screen.Touch})
	send(e.UserAgent != before.UserAgent, "Emulation.setUserAgentOverride", cdp.Params{"userAgent": e.UserAgent})
	send(e.ColorScheme != before.ColorScheme, "Emulation.setEmulatedMedia", cdp.Params{"features": []cdp.Params{{"name": "prefers-color-scheme", "value": e.ColorScheme}}})
	send(e.Offline != before.Offline, "Network.emulateNetworkConditions", cdp.Params{"offline": e.Offline, "latency": 0, "downloadThroughput": -1, "uploadThroughput": -1})
	moved := isTab && e.Location != before.Location
	send(moved && e.Location.Set, "Emulation.setGeolocationOverride", cdp.Params{"latitude": e.Location.Latitude, "longitude": e.Location.Longitude, "accuracy": 10})
	send(moved && !e.Location.Set, "Emulation.clearGeolocationOverride", nil)
	return sent
}

// Emulate changes what the page is told.
func (p *Page) Emulate(ctx context.Context, emulation Emulation) error {
	return p.use(ctx, func(ctx context.Context) error {
		var sent []*cdp.Pending
		p.update(func() {
			for session := range p.sessions {
				if pending := emulation.apply(session, p.options.Emulation, session == p.tab.Session); session == p.tab.Session {
					sent = pending
				}
			}
			p.options.Emulation = emulation
		})
		if err := cdp.WaitAll(ctx, sent...); err != nil {
			return err
		}
		return p.mainDocument().call(ctx, nil, "nextFrame")
	})
}
