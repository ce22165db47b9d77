package app

import (
	"github.com/deckhand/deckhand/internal/feature/site"
	"github.com/deckhand/deckhand/internal/feature/site/xiaohongshu"
)

func (a *App) newSites() *site.Toolset {
	return site.NewToolset(&a.registry, a.sessions,
		xiaohongshu.New(),
	)
}
