//go:build unix

package store

import (
	"context"
	"errors"
	"net"
	"os"
	"path/filepath"

	"github.com/deckhand/deckhand/internal/base/accept"
)

const (
	socketName    = "socket"
	maxSocketPath = 100 // macOS allows 104 bytes, and Linux 108
)

// socketDir makes a folder for a socket: one in the home, or a temporary one if that path is too long.
func (h Home) socketDir(names ...string) (string, error) {
	if len(filepath.Join(h.Path(names...), socketName)) <= maxSocketPath {
		return h.Dir(names...)
	}
	temp := os.TempDir()
	if len(temp) > maxSocketPath/2 {
		temp = "/tmp"
	}
	return os.MkdirTemp(temp, "deckhand-socket-")
}

// Listen opens a socket to its user alone, in a folder of that name and in place of any dead one. Its address is for [Dial].
func (h Home) Listen(names ...string) (net.Listener, error) {
	dir, err := h.socketDir(names...)
	if err != nil {
		return nil, err
	}
	path := filepath.Join(dir, socketName)
	_ = os.Remove(path)
	listener, err := net.Listen("unix", path)
	if err != nil {
		return nil, err
	}
	if err := errors.Join(os.Chmod(dir, 0o700), os.Chmod(path, 0o600)); err != nil {
		return nil, errors.Join(err, listener.Close())
	}
	return dirListener{accept.Retrying(listener), dir}, nil
}

// A dirListener removes its socket's folder when it closes.
type dirListener struct {
	net.Listener
	dir string
}

func (l dirListener) Close() error { return errors.Join(l.Listener.Close(), os.Remove(l.dir)) }

// Dial connects to the address of a listener.
func Dial(ctx context.Context, address string) (net.Conn, error) {
	return new(net.Dialer).DialContext(ctx, "unix", address)
}

// RemoveSocket removes what a listener that was killed has left.
func RemoveSocket(address string) {
	if filepath.Base(address) == socketName {
		_ = os.Remove(address)
		_ = os.Remove(filepath.Dir(address))
	}
}
