package command

import (
	"context"
	"io"
	"sync"
	"time"
)

const inputChunkSize = 256 << 10

// A Sink is what one of the command line's output streams is connected to. Other fronts have none.
type Sink string

// The sinks.
const (
	ToTerminal Sink = "terminal"
	ToPipe     Sink = "pipe"
	ToFile     Sink = "file"
)

// RawOutput is what a program wrote. The command line copies it to a pipe or a file byte for byte.
type RawOutput struct {
	Stdout []byte `json:"stdout,omitempty"`
	Stderr []byte `json:"stderr,omitempty"`
}

// A RawResult may have a [RawOutput]. It is not masked again, so its handler must have done that.
type RawResult interface{ RawOutput() *RawOutput }

// An Input is the command line's standard input. Nothing is read from it until a handler asks, so
// other commands leave it to the next program. A cancelled wait loses no data.
type Input struct {
	fetch func() ([]byte, error)

	mu   sync.Mutex
	next *inputChunk
}

type inputChunk struct {
	requested time.Time
	ready     chan struct{} // closed once data or err is set
	data      []byte
	err       error
}

// NewInput makes an input from a function that blocks until it has either data or an error, io.EOF at the end.
func NewInput(fetch func() ([]byte, error)) *Input { return &Input{fetch: fetch} }

// InputFrom makes an input that reads from reader.
func InputFrom(reader io.Reader) *Input {
	buffer := make([]byte, inputChunkSize)
	return NewInput(func() ([]byte, error) {
		n, err := io.ReadAtLeast(reader, buffer, 1)
		return append([]byte(nil), buffer[:n]...), err
	})
}

func (in *Input) peek() *inputChunk {
	in.mu.Lock()
	defer in.mu.Unlock()
	if in.next == nil {
		chunk := &inputChunk{requested: time.Now(), ready: make(chan struct{})}
		in.next = chunk
		go func() {
			chunk.data, chunk.err = in.fetch()
			close(chunk.ready)
		}()
	}
	return in.next
}

// Wait blocks until there is data, which it leaves unread. At the end of the input it returns io.EOF.
func (in *Input) Wait(ctx context.Context) error {
	chunk := in.peek()
	select {
	case <-chunk.ready:
		return chunk.err
	case <-ctx.Done():
		return ctx.Err()
	}
}

// WaitUnlessIdle is [Input.Wait], but returns context.DeadlineExceeded once the input has been silent for timeout.
// The time of earlier waits counts, so the steps of a chain do not each wait anew.
func (in *Input) WaitUnlessIdle(ctx context.Context, timeout time.Duration) error {
	chunk := in.peek()
	ctx, cancel := context.WithDeadline(ctx, chunk.requested.Add(timeout))
	defer cancel()
	select {
	case <-chunk.ready:
		return chunk.err
	default:
		return in.Wait(ctx)
	}
}

// Read returns the next chunk, or io.EOF. Only one goroutine may read.
func (in *Input) Read(ctx context.Context) ([]byte, error) {
	if err := in.Wait(ctx); err != nil {
		return nil, err
	}
	in.mu.Lock()
	defer in.mu.Unlock()
	data := in.next.data
	in.next = nil
	return data, nil
}

// Root is the call that the client made: this one, or the chain or flow that it is a step of.
func (c *Call) Root() *Call {
	if c.Parent != nil {
		return c.Parent.Root()
	}
	return c
}
