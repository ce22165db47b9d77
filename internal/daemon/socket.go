package daemon

import (
	"errors"
	"fmt"
	"net"
	"os"
	"path/filepath"
	"strings"

	"github.com/deckhand/deckhand/internal/base/store"
	"github.com/deckhand/deckhand/internal/daemon/wire"
)

// listen opens a socket in a folder that only the user can enter.
// The caller holds the home's lock, so any old socket is dead.
func listen(home store.Home) (net.Listener, error) {
	var old wire.Record
	if _, err := store.ReadJSON(wire.RecordPath(home), wire.RecordVersion, &old); err == nil {
		if dir := filepath.Dir(old.Socket); strings.HasPrefix(filepath.Base(dir), store.SocketDirPrefix) {
			_ = os.Remove(old.Socket)
			_ = os.Remove(dir)
		}
	}
	dir, err := home.SocketDir("run")
	if err != nil {
		return nil, err
	}
	listener, err := store.Listen(dir)
	if err != nil {
		return nil, fmt.Errorf("cannot open the daemon's socket: %w; use --standalone to work without one", err)
	}
	return dirListener{listener, dir}, nil
}

// A dirListener removes its socket's folder when it closes.
type dirListener struct {
	net.Listener
	dir string
}

func (l dirListener) Close() error { return errors.Join(l.Listener.Close(), os.Remove(l.dir)) }
