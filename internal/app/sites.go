package app

import (
	"github.com/deckhand/deckhand/internal/site"
	"github.com/deckhand/deckhand/internal/site/xiaohongshu"
)

func (a *App) newSites() *site.Host {
	return site.NewHost(&a.registry, a.sessions,
		xiaohongshu.New(),
	)
}

// Sites runs the sites, for what reaches them other than through a command.
func (a *App) Sites() *site.Host {
	for _, part := range a.subsystems {
		if host, ok := part.(*site.Host); ok {
			return host
		}
	}
	return nil
}
