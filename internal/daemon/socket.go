package daemon

import (
	"context"
	"fmt"
	"net"

	"github.com/deckhand/deckhand/internal/base/store"
	"github.com/deckhand/deckhand/internal/daemon/wire"
)

// listen opens the daemon's socket. The caller holds the home's lock, so any old one is dead.
func listen(home store.Home) (net.Listener, error) {
	var old wire.Record
	if _, err := store.ReadJSON(wire.RecordPath(home), wire.RecordVersion, &old); err == nil && old.Socket != "" {
		// A home that was copied names the original's socket, which may be in use.
		if conn, err := store.Dial(context.Background(), old.Socket); err == nil {
			_ = conn.Close()
		} else {
			store.RemoveSocket(old.Socket)
		}
	}
	listener, err := home.Listen("run")
	if err != nil {
		return nil, fmt.Errorf("cannot open the daemon's socket: %w; use --standalone to work without one", err)
	}
	return listener, nil
}
