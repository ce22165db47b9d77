package store

import (
	"errors"
	"net"
	"os"
	"path/filepath"

	"github.com/deckhand/deckhand/internal/base/accept"
)

const (
	// SocketName is that of the socket in each folder that SocketDir makes.
	SocketName = "socket"
	// SocketDirPrefix begins the name of such a folder outside the home.
	SocketDirPrefix = "deckhand-socket-"
	maxSocketPath   = 100 // macOS allows 104 bytes, Linux and Windows 108
)

// SocketDir makes a folder for a socket: one in the home, or a temporary one if that path is too long.
func (h Home) SocketDir(names ...string) (string, error) {
	if len(filepath.Join(h.Path(names...), SocketName)) <= maxSocketPath {
		return h.Dir(names...)
	}
	temp := os.TempDir()
	if len(temp) > maxSocketPath/2 && filepath.Separator == '/' {
		temp = "/tmp"
	}
	return os.MkdirTemp(temp, SocketDirPrefix)
}

// Listen opens the socket of such a folder to its user alone, in place of any dead one.
func Listen(dir string) (net.Listener, error) {
	path := filepath.Join(dir, SocketName)
	_ = os.Remove(path)
	listener, err := net.Listen("unix", path)
	if err != nil {
		return nil, err
	}
	if err := errors.Join(os.Chmod(dir, 0o700), os.Chmod(path, 0o600)); err != nil {
		return nil, errors.Join(err, listener.Close())
	}
	return accept.Retrying(listener), nil
}
