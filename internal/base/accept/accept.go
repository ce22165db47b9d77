// Package accept keeps a listener serving through errors that pass, such as a shortage of file descriptors.
package accept

import (
	"errors"
	"net"
	"time"
)

const (
	minBackoff = 5 * time.Millisecond
	maxBackoff = 250 * time.Millisecond
)

// Retrying wraps a listener so that Accept fails only once the listener is closed.
// net/http retries some errors by itself, but gives up on ENOBUFS and ENOMEM.
func Retrying(listener net.Listener) net.Listener { return retrying{listener} }

type retrying struct{ net.Listener }

func (l retrying) Accept() (net.Conn, error) {
	for backoff := minBackoff; ; backoff = min(2*backoff, maxBackoff) {
		conn, err := l.Listener.Accept()
		if err == nil || errors.Is(err, net.ErrClosed) {
			return conn, err
		}
		time.Sleep(backoff)
	}
}
