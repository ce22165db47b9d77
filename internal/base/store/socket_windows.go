package store

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"net"
	"os"

	"github.com/Microsoft/go-winio"
	"golang.org/x/sys/windows"

	"github.com/deckhand/deckhand/internal/base/accept"
)

const pipeBufferSize = 64 << 10

// Listen opens a named pipe to its user alone. Its address is for [Dial].
func (Home) Listen(...string) (net.Listener, error) {
	user, err := currentUser()
	if err != nil {
		return nil, err
	}
	listener, err := winio.ListenPipe(`\\.\pipe\deckhand-`+rand.Text(), &winio.PipeConfig{
		SecurityDescriptor: fmt.Sprintf("O:%sD:P(A;;GA;;;%[1]s)", user), InputBufferSize: pipeBufferSize, OutputBufferSize: pipeBufferSize,
	})
	if err != nil {
		return nil, err
	}
	// The library holds the name with an instance that it never serves. Windows lets nobody connect to that. Wine does, once.
	if unserved, err := os.OpenFile(listener.Addr().String(), os.O_RDWR, 0); err == nil {
		_ = unserved.Close()
	}
	return accept.Retrying(listener), nil
}

// Dial connects to the address of a listener.
func Dial(ctx context.Context, address string) (net.Conn, error) {
	conn, err := winio.DialPipeContext(ctx, address)
	if err != nil {
		return nil, err
	}
	if err := checkOwner(conn); err != nil {
		return nil, errors.Join(err, conn.Close())
	}
	return conn, nil
}

// checkOwner refuses another user's pipe. Anyone can take the name of one whose listener has died.
func checkOwner(conn net.Conn) error {
	handle := windows.Handle(conn.(interface{ Fd() uintptr }).Fd())
	security, err := windows.GetSecurityInfo(handle, windows.SE_KERNEL_OBJECT, windows.OWNER_SECURITY_INFORMATION)
	if err != nil {
		return err
	}
	owner, _, err := security.Owner()
	if err != nil {
		return err
	}
	user, err := currentUser()
	if err == nil && (owner == nil || !owner.Equals(user)) {
		return errors.New("the pipe belongs to another user")
	}
	return err
}

// RemoveSocket has nothing to do, since a pipe ends with its process.
func RemoveSocket(string) {}
