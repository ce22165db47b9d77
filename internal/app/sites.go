package app

import (
	"github.com/deckhand/deckhand/internal/feature/site"
	"github.com/deckhand/deckhand/internal/feature/site/xiaohongshu"
)

func (a *App) newSites() *site.Host {
	return site.NewHost(&a.registry, a.sessions,
		xiaohongshu.New(),
	)
}
