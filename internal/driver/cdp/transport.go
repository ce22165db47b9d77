package cdp

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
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

const (
	// A page decides how large an answer is, and must not decide how much memory we take.
	maxAnswerSize = 64 << 20
	codeTooLarge  = -32900
)

// IsTooLarge reports whether a command ran, and its answer was thrown away.
func IsTooLarge(err error) bool {
	refusal, is := errors.AsType[*Error](err)
	return is && refusal.Code == codeTooLarge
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

func (p *pipe) Read() (message []byte, err error) {
	for size := 0; ; {
		piece, err := p.reader.ReadSlice(0)
		size += len(piece)
		if size <= maxAnswerSize {
			message = append(message, piece...)
		}
		switch {
		case errors.Is(err, bufio.ErrBufferFull):
		case err == nil && size > maxAnswerSize:
			return refusalOf(message), nil
		default:
			return bytes.TrimSuffix(message, []byte{0}), err
		}
	}
}

// refusalOf stands in for a message that is too large, so that only its own command fails. An event is dropped.
func refusalOf(start []byte) []byte {
	var id int
	_, _ = fmt.Sscanf(string(start[:32]), `{"id":%d`, &id)
	const refusal = `{"id":%d,"error":{"code":%d,"message":"its answer is larger than the limit of %d MB"}}`
	return fmt.Appendf(nil, refusal, id, codeTooLarge, maxAnswerSize>>20)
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
const maxMessageSize = 256 << 20

type socket struct{ conn *websocket.Conn }

// Dial opens the WebSocket of a browser that is already running.
func Dial(ctx context.Context, client *http.Client, address string) (Transport, error) {
	//nolint:bodyclose // the library closes it
	conn, _, err := websocket.Dial(ctx, address, &websocket.DialOptions{HTTPClient: client})
	if err != nil {
		return nil, err
	}
	conn.SetReadLimit(maxMessageSize)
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
