package devtools

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/deckhand/deckhand/internal/command"
	"github.com/deckhand/deckhand/internal/driver"
	"github.com/deckhand/deckhand/internal/session"
)

type viewportParams struct {
	Width             int      `json:"width" is:"required" min:"50" max:"10000" help:"in CSS pixels"`
	Height            int      `json:"height" is:"required" min:"50" max:"10000" help:"in CSS pixels"`
	DeviceScaleFactor *float64 `json:"deviceScaleFactor" min:"0.1" max:"5" help:"device pixels for each CSS pixel"`
	IsMobile          *bool    `json:"isMobile" help:"honour the page's viewport tag, as a phone does"`
	HasTouch          *bool    `json:"hasTouch" help:"tell the page that there is a touch screen"`
}

type emulateParams struct {
	Device      string   `json:"device" enum:"iphone,android,ipad,desktop" help:"a screen, touch and a User-Agent to match"`
	ColorScheme string   `json:"color_scheme" enum:"light,dark" help:"the scheme that the user prefers"`
	Latitude    *float64 `json:"latitude" min:"-90" max:"90" help:"with longitude; pages may then ask for the location"`
	Longitude   *float64 `json:"longitude" min:"-180" max:"180" help:"with latitude"`
	Offline     *bool    `json:"offline" help:"cut the network, or bring it back"`
	Reset       bool     `json:"reset" help:"first undo all emulation"`
}

func (p emulateParams) Validate() error {
	if (p.Latitude == nil) != (p.Longitude == nil) {
		return errors.New("give both latitude and longitude")
	}
	return nil
}

func device(name string, initial driver.Emulation) (driver.Screen, string) {
	const safari = " like Mac OS X) AppleWebKit/605.1.15 (KHTML, like Gecko) Version/18.0 Mobile/15E148 Safari/604.1"
	handheld := func(width, height int, scale float64) driver.Screen {
		return driver.Screen{Width: width, Height: height, Scale: scale, Mobile: true, Touch: true}
	}
	switch name {
	case "iphone":
		return handheld(393, 852, 3), "Mozilla/5.0 (iPhone; CPU iPhone OS 18_0" + safari
	case "ipad":
		return handheld(820, 1180, 2), "Mozilla/5.0 (iPad; CPU OS 18_0" + safari
	case "android":
		return handheld(412, 915, 2.625),
			"Mozilla/5.0 (Linux; Android 10; K) AppleWebKit/537.36 (KHTML, like Gecko) Chrome/140.0.0.0 Mobile Safari/537.36"
	}
	return initial.Screen, initial.UserAgent
}

func emulation() []*command.Command {
	return []*command.Command{
		command.Define(command.Spec{
			Name: "set-viewport", Tool: "browser_set_viewport", Args: "width height", Scope: command.Browser, Effect: command.Write,
			Summary: "Set the size of the session's pages.", Examples: []string{"set-viewport 390 844 --is-mobile --device-scale-factor 3"},
		}, setViewport),
		command.Define(command.Spec{
			Name: "emulate", Tool: "browser_emulate", Effect: command.Write,
			Summary: "Emulate a device, colour scheme, location or no network.",
			Details: "It holds for all of the session's tabs. With no flags, it says what is in force.",
			Examples: []string{
				"emulate --device iphone --color-scheme dark", "emulate --latitude 59.44 --longitude 24.75", "emulate --offline",
				"emulate --reset",
			},
		}, emulate),
	}
}

func setViewport(ctx context.Context, call *command.Call, p viewportParams) (command.Told, error) {
	screen := driver.Screen{Width: p.Width, Height: p.Height}
	told := command.Tell(fmt.Sprintf("the viewport is %dx%d", p.Width, p.Height), "width", p.Width, "height", p.Height)
	if p.DeviceScaleFactor != nil {
		screen.Scale, told = *p.DeviceScaleFactor, told.With("deviceScaleFactor", p.DeviceScaleFactor)
	}
	if p.IsMobile != nil {
		screen.Mobile, told = *p.IsMobile, told.With("isMobile", p.IsMobile)
	}
	if p.HasTouch != nil {
		screen.Touch, told = *p.HasTouch, told.With("hasTouch", p.HasTouch)
	}
	_, err := session.Of(call).Emulate(ctx, func(now *driver.Emulation, _ driver.Emulation) { now.Screen = screen })
	return told, err
}

func emulate(ctx context.Context, call *command.Call, p emulateParams) (command.Told, error) {
	now, err := session.Of(call).Emulate(ctx, func(now *driver.Emulation, initial driver.Emulation) {
		if p.Reset {
			*now = initial
		}
		if p.Device != "" {
			now.Screen, now.UserAgent = device(p.Device, initial)
		}
		if p.Latitude != nil {
			now.Location = driver.Location{Set: true, Latitude: *p.Latitude, Longitude: *p.Longitude}
		}
		now.ColorScheme, now.Offline = cmp.Or(p.ColorScheme, now.ColorScheme), *cmp.Or(p.Offline, &now.Offline)
	})
	var parts []string
	say := func(holds bool, format string, args ...any) {
		if holds {
			parts = append(parts, fmt.Sprintf(format, args...))
		}
	}
	say(now.Screen.Width > 0, "%dx%d", now.Screen.Width, now.Screen.Height)
	say(now.Screen.Mobile, "mobile")
	say(now.ColorScheme != "", "%s", now.ColorScheme)
	say(now.Location.Set, "at %g,%g", now.Location.Latitude, now.Location.Longitude)
	say(now.Offline, "offline")
	say(p.Device != "", "pages that are open may need a refresh")
	return command.Tell(cmp.Or(strings.Join(parts, "; "), "nothing is emulated"),
		"width", now.Screen.Width, "height", now.Screen.Height, "userAgent", now.UserAgent, "colorScheme", now.ColorScheme,
		"offline", now.Offline), err
}
