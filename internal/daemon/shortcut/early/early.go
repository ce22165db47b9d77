// Package early takes the shortcut as a side effect of being imported. Only the program's main package may import it.
package early

import (
	"os"

	"github.com/deckhand/deckhand/internal/daemon/shortcut"
)

func init() { //nolint:gochecknoinits // main runs only after every other package's init, which is the time to be saved
	if code, taken := shortcut.Take(); taken {
		os.Exit(code)
	}
}
