package cdp

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"io"
	"net/http"

	"github.com/coder/websocket"
)

// A Transport carries whole messages. Close makes a waiting Read fail, and may be called twice.
type Transport interface {
	Read() ([]byte, error)
	Write(messages [][]byte) error
	Close() error
}

type pipe struct {
	in     io.Closer
	reader *bufio.Reader
	out    io.WriteCloser
}

// Pipe is the transport of --remote-debugging-pipe, whose messages end with a zero byte.
func Pipe(in io.ReadCloser, out io.WriteCloser) Transport {
	return &pipe{in: in, reader: bufio.NewReaderSize(in, 64<<10), out: out}
}

func (p *pipe) Read() ([]byte, error) {
	data, err := p.reader.ReadBytes(0)
	return bytes.TrimSuffix(data, []byte{0}), err
}

func (p *pipe) Write(messages [][]byte) error {
	if len(messages) == 0 {
		return nil
	}
	_, err := p.out.Write(append(bytes.Join(messages, []byte{0}), 0))
	return err
}

func (p *pipe) Close() error { return errors.Join(p.out.Close(), p.in.Close()) }

// The browser's own limit on a message.
const largestMessage = 256 << 20

type socket struct{ conn *websocket.Conn }

// Dial opens the WebSocket of a browser that is already running.
func Dial(ctx context.Context, client *http.Client, address string) (Transport, error) {
	conn, _, err := websocket.Dial(ctx, address, &websocket.DialOptions{HTTPClient: client}) //nolint:bodyclose // the library closes it
	if err != nil {
		return nil, err
	}
	conn.SetReadLimit(largestMessage)
	return socket{conn}, nil
}

func (s socket) Read() ([]byte, error) {
	_, data, err := s.conn.Read(context.Background())
	return data, err
}

func (s socket) Write(messages [][]byte) error {
	for _, data := range messages {
		if err := s.conn.Write(context.Background(), websocket.MessageText, data); err != nil {
			return err
		}
	}
	return nil
}

func (s socket) Close() error { return s.conn.CloseNow() }
