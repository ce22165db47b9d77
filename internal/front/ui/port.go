package ui

import (
	"bufio"
	"bytes"
	"context"
	"net"
)

// Port returns the end of a connection that the extension's host gives a link of its own. Its
// messages end with a zero byte.
func (l *Link) Port(ctx context.Context) net.Conn {
	ours, theirs := net.Pipe()
	go func() {
		defer ours.Close()
		l.Serve(ctx, pipe{ours, bufio.NewReader(ours)})
	}()
	return theirs
}

type pipe struct {
	conn   net.Conn
	reader *bufio.Reader
}

func (p pipe) Read(context.Context) ([]byte, error) {
	message, err := p.reader.ReadBytes(0)
	return bytes.TrimSuffix(message, []byte{0}), err
}

func (p pipe) Write(_ context.Context, message []byte) error {
	_, err := p.conn.Write(append(message, 0))
	return err
}
