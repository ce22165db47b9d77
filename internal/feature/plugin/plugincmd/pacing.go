package plugincmd

import (
	"github.com/deckhand/deckhand/internal/base/clock"
	"github.com/deckhand/deckhand/internal/base/config"
	"github.com/deckhand/deckhand/internal/feature/site"
)

func (r runner) pace(settings *config.Settings) site.Pace {
	declared := r.site.Pace
	pace := site.Pace{
		Visits: clock.Millis(declared.Calls), Writes: clock.Millis(declared.Writes), AfterBlock: clock.Millis(declared.AfterBlock),
	}
	if r.isBuiltIn {
		pace.Visits, pace.Writes = settings.WBReadGap, settings.WBWriteGap
	}
	if r.isBuiltIn && pace.Writes == 0 || r.player != nil && r.player.IsOffline() {
		return site.Pace{}
	}
	return pace
}

func (r runner) purpose() site.Purpose {
	switch {
	case r.command.Pace == "check":
		return site.ToCheck
	case r.command.Effect == "read":
		return site.ToRead
	}
	return site.ToWrite
}
