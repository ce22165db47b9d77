package app

import (
	"context"

	"github.com/deckhand/deckhand/internal/command"
	"github.com/deckhand/deckhand/internal/front/httpd"
)

func (a *App) vitals(*command.Client) func(context.Context) httpd.Vitals {
	return func(context.Context) httpd.Vitals { return httpd.Vitals{Browser: httpd.Unused} }
}
