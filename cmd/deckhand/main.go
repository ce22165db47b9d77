// Command deckhand gives agents, and people at a shell, a browser and their servers.
package main

import (
	"os"

	"github.com/deckhand/deckhand/internal/app"
)

func main() { os.Exit(app.Main()) }
