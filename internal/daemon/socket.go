package daemon

import (
	"errors"
	"fmt"
	"net"
	"os"
	"path/filepath"
	"strings"

	"github.com/deckhand/deckhand/internal/daemon/wire"
	"github.com/deckhand/deckhand/internal/store"
)

const (
	longestSocketPath = 100 // macOS allows 104 bytes, Linux and Windows 108
	socketDirPrefix   = "deckhand-socket-"
)

// listen opens a socket in a folder that only the user can enter: one in the home, or a temporary
// one if that path is too long. The caller holds the home's lock, so any old socket is dead.
func listen(home store.Home) (net.Listener, error) {
	var old wire.Record
	if _, err := store.ReadJSON(wire.RecordPath(home), wire.RecordVersion, &old); err == nil {
		if dir := filepath.Dir(old.Socket); strings.HasPrefix(filepath.Base(dir), socketDirPrefix) {
			_ = os.Remove(old.Socket)
			_ = os.Remove(dir)
		}
	}
	dir, err := socketDir(home)
	if err != nil {
		return nil, err
	}
	path := filepath.Join(dir, "socket")
	_ = os.Remove(path)
	listener, err := net.Listen("unix", path)
	if err != nil {
		return nil, fmt.Errorf("cannot open the daemon's socket: %w; use --standalone to work without one", err)
	}
	if err := errors.Join(os.Chmod(dir, 0o700), os.Chmod(path, 0o600)); err != nil {
		return nil, errors.Join(err, listener.Close())
	}
	return dirListener{listener, dir}, nil
}

func socketDir(home store.Home) (string, error) {
	if len(home.Path("run", "socket")) <= longestSocketPath {
		return home.Dir("run")
	}
	temp := os.TempDir()
	if len(temp) > longestSocketPath/2 && filepath.Separator == '/' {
		temp = "/tmp"
	}
	return os.MkdirTemp(temp, socketDirPrefix)
}

// A dirListener removes its socket's folder when it closes.
type dirListener struct {
	net.Listener
	dir string
}

func (l dirListener) Close() error { return errors.Join(l.Listener.Close(), os.Remove(l.dir)) }
