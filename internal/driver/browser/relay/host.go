package relay

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"strconv"
	"sync"
	"time"

	"github.com/deckhand/deckhand/internal/base/errcode"
	"github.com/deckhand/deckhand/internal/base/store"
)

const (
	// An engine that has stopped reading, as after Ctrl+Z, must not hold up the others for good.
	writeLimit = 10 * time.Second
	// The browser's own limit on a protocol message.
	largestFromEngine = 256 << 20
)

// A Service is something that the extension can ask of the host itself.
type Service func(ctx context.Context, params json.RawMessage) (any, error)

// A Host carries messages between one extension and any number of engines.
type Host struct {
	Home store.Home
	// Greeting is sent first, and again whenever the extension asks.
	Greeting func() any
	Services map[string]Service
	// Describe words a failure with its remedy, for the extension to show.
	Describe func(error) string

	writing sync.Mutex
	browser io.Writer

	mu       sync.Mutex
	engines  map[int]net.Conn
	lastLink int
}

// Run serves until the browser closes the port, or ctx ends.
func (h *Host) Run(ctx context.Context, in io.Reader, out io.Writer) error {
	h.browser, h.engines = out, map[int]net.Conn{}
	listener, record, err := h.listen()
	if err != nil {
		return fmt.Errorf("cannot listen for deckhand: %w", err)
	}
	defer record.remove()
	defer listener.Close()
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	h.tell(h.Greeting())
	go func() { cancel(h.accept(ctx, listener)) }()
	go func() { cancel(h.readBrowser(ctx, bufio.NewReaderSize(in, 64<<10))) }()
	<-ctx.Done()
	if err := context.Cause(ctx); !errors.Is(err, io.EOF) && !errors.Is(err, context.Canceled) {
		return err
	}
	return nil
}

func (h *Host) listen() (net.Listener, Record, error) {
	name := strconv.Itoa(os.Getpid())
	listener, err := h.Home.Listen(folder, name)
	if err != nil {
		return nil, Record{}, err
	}
	record := Record{
		Version: recordVersion, PID: os.Getpid(), Socket: listener.Addr().String(), StartedAt: time.Now().UTC(),
		path: h.Home.Path(folder, name+".json"),
	}
	if err := store.WriteJSON(record.path, record); err != nil {
		return nil, record, errors.Join(err, listener.Close())
	}
	return listener, record, nil
}

func (h *Host) accept(ctx context.Context, listener net.Listener) error {
	for {
		conn, err := listener.Accept()
		if err != nil {
			return err
		}
		h.Join(ctx, conn)
	}
}

// Join gives a connection a link of its own, and returns the link's number.
func (h *Host) Join(ctx context.Context, conn net.Conn) int {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.lastLink++
	h.engines[h.lastLink] = conn
	go h.readEngine(ctx, h.lastLink, conn)
	return h.lastLink
}

func (h *Host) readEngine(ctx context.Context, link int, conn net.Conn) {
	defer context.AfterFunc(ctx, func() { _ = conn.Close() })()
	defer conn.Close()
	limited := &io.LimitedReader{R: conn}
	for reader := bufio.NewReaderSize(limited, 64<<10); ; {
		limited.N = largestFromEngine
		message, err := reader.ReadBytes(0)
		if err != nil {
			break
		}
		h.send(link, message[:len(message)-1])
	}
	h.mu.Lock()
	delete(h.engines, link)
	h.mu.Unlock()
	h.send(link, []byte("null"))
}

func (h *Host) readBrowser(ctx context.Context, in io.Reader) error {
	for {
		link, message, err := readFrame(in)
		if err != nil {
			return err
		}
		h.mu.Lock()
		engine := h.engines[link]
		h.mu.Unlock()
		if link == 0 {
			go h.serve(ctx, message)
		} else if engine != nil {
			_ = engine.SetWriteDeadline(time.Now().Add(writeLimit)) // fails only if the write will
			if _, err := engine.Write(append(message, 0)); err != nil {
				_ = engine.Close()
			}
		}
	}
}

func (h *Host) serve(ctx context.Context, message []byte) {
	var request struct {
		ID     int
		Method string
		Params json.RawMessage
	}
	var result any
	err := json.Unmarshal(message, &request)
	switch service := h.Services[request.Method]; {
	case err != nil:
	case request.Method == "greet":
		h.tell(h.Greeting())
	case service == nil:
		err = errcode.Suggest(errcode.ReinstallExtension, fmt.Errorf("this deckhand does not offer %q", request.Method))
	default:
		result, err = service(ctx, request.Params)
	}
	if err != nil {
		h.tell(map[string]any{"id": request.ID, "error": map[string]string{"message": h.Describe(err)}})
		return
	}
	h.tell(map[string]any{"id": request.ID, "result": result})
}

func (h *Host) tell(value any) {
	if message, err := json.Marshal(value); err == nil {
		h.send(0, message)
	}
}

// send ignores a failure: it means that the browser has gone, which the reader sees too.
func (h *Host) send(link int, message []byte) {
	frames := framesOf(link, message)
	h.writing.Lock()
	defer h.writing.Unlock()
	_, _ = h.browser.Write(frames)
}
