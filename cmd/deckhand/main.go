// Command deckhand gives agents, and people at a shell, a browser and their servers.
package main

import (
	"os"

	"github.com/deckhand/deckhand/internal/app"
	_ "github.com/deckhand/deckhand/internal/daemon/shortcut/early"
)

func main() { os.Exit(app.Main()) }
