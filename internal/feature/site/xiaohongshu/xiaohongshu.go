// Package xiaohongshu runs a person's own Xiaohongshu (RedNote) account through the site's own pages.
// It signs no request and disguises nothing, and a write succeeds only when the site says that it did.
package xiaohongshu

import (
	"context"
	"slices"
	"sync/atomic"
	"time"

	"github.com/deckhand/deckhand/internal/base/config"
	"github.com/deckhand/deckhand/internal/base/errcode"
	"github.com/deckhand/deckhand/internal/command"
	"github.com/deckhand/deckhand/internal/feature/site"
)

const (
	name = "xhs"
	// pauseAfterBlock keeps an agent that retries from making a block worse.
	pauseAfterBlock = 10 * time.Minute
)

// A service is what the commands share.
type service struct {
	// lastErr is the logout or block that the last visit met, which only a person can resolve.
	lastErr atomic.Pointer[errcode.Error]
}

// New declares the site.
func New() site.Site {
	s := &service{}
	return site.Site{
		Name: name, Title: "Sites", Pace: pace, Health: s.health,
		Commands: slices.Concat(s.loginCommands(), s.browseCommands(), s.publishCommands(), s.commentCommands(), s.toggleCommands(),
			s.notificationCommands(), []site.Command{s.doctorCommand()}),
	}
}

func pace(settings *config.Settings) site.Pace {
	if settings.XHSWriteGap == 0 {
		return site.Pace{}
	}
	return site.Pace{Visits: settings.XHSReadGap, Writes: settings.XHSWriteGap, AfterBlock: pauseAfterBlock}
}

func (s *service) health(context.Context) error {
	if err := s.lastErr.Load(); err != nil {
		return err
	}
	return nil
}

// observe updates the site's health from how a visit ended.
func (s *service) observe(outcome error) {
	switch errcode.Of(outcome) {
	case "":
		s.lastErr.Store(nil)
	case errcode.AuthRequired, errcode.VerificationRequired:
		s.lastErr.Store(errcode.From(outcome))
	}
}

// mention stands for one of the site's commands in a message.
func mention(verb string) string { return command.Mention(name + " " + verb) }
