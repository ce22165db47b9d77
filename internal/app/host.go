package app

import (
	"context"
	"fmt"
	"os"

	"github.com/deckhand/deckhand/internal/relay"
	"github.com/deckhand/deckhand/internal/version"
)

// serveExtension is what the program does when a browser starts it, with the caller's origin as its argument.
func (a *App) serveExtension(ctx context.Context, origin string) int {
	err := fmt.Errorf("only deckhand's own extension may connect, and not %s", origin)
	if origin == relay.Origin {
		host := &relay.Host{Home: a.home, Greeting: func() any { return map[string]any{"version": version.Number} }}
		err = a.withPanel(host).Run(ctx, os.Stdin, os.Stdout)
	}
	if err != nil {
		a.logger.Error("the extension's host has failed", "error", err)
		fmt.Fprintln(os.Stderr, "deckhand:", err)
		return 1
	}
	return 0
}
