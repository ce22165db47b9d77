package session

import (
	"context"

	"github.com/deckhand/deckhand/internal/base/config"
	"github.com/deckhand/deckhand/internal/driver"
)

// defaultEmulation leaves the size of a window that a person sees to that person.
func defaultEmulation(settings *config.Settings) driver.Emulation {
	emulation := driver.Emulation{UserAgent: settings.UserAgent}
	width, height, err := config.ParseSize(settings.Viewport)
	if err == nil && (!isWatched(settings) || settings.Viewport != config.Defaults().Viewport) {
		emulation.Screen = driver.Screen{Width: width, Height: height}
	}
	return emulation
}

// Emulate changes what all the session's pages are told, now and later. initial is how the session began.
func (t *Turn) Emulate(ctx context.Context, change func(now *driver.Emulation, initial driver.Emulation)) (driver.Emulation, error) {
	t.mu.Lock()
	change(&t.emulation, defaultEmulation(t.Settings()))
	emulation, held := t.emulation, t.lease
	t.mu.Unlock()
	if emulation.Location.Set && held != nil {
		if err := held.Context.Permit(ctx, "geolocation"); err != nil {
			return emulation, err
		}
	}
	for _, p := range t.Pages() {
		if err := p.Emulator.Set(ctx, emulation); err != nil && p == t.Current() {
			return emulation, err
		}
	}
	return emulation, nil
}
