package mcp

import (
	"context"
	"crypto/rand"
	"io"
	"net/http"
	"net/url"
	"strings"
	"sync"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
)

// Proxies drop a stream that is silent for a minute, and a legacy session dies with its stream.
const heartbeat = 25 * time.Second

// An sseHandler is the HTTP+SSE transport of 2024-11-05. The SDK's own cannot take messages on a
// path other than the stream's, where the servers that deckhand stands in for take them.
type sseHandler struct {
	server     *sdk.Server
	public     *url.URL
	transports sync.Map
}

func (h *sseHandler) stream(w http.ResponseWriter, r *http.Request, messages string) {
	id := rand.Text()
	endpoint := messages + "?sessionId=" + id
	if h.public != nil && strings.EqualFold(r.Host, h.public.Host) {
		endpoint = h.public.String() + endpoint
	}
	w.Header().Set("Content-Type", "text/event-stream")
	w.Header().Set("X-Accel-Buffering", "no")
	events := &eventWriter{ResponseWriter: w}
	transport := &sseTransport{SSEServerTransport: &sdk.SSEServerTransport{Endpoint: endpoint, Response: events}}
	// Known before Connect sends the endpoint, since the client may post at once.
	h.transports.Store(id, transport.SSEServerTransport)
	defer h.transports.Delete(id)
	session, err := h.server.Connect(r.Context(), transport, nil)
	if err != nil {
		return // the client has gone
	}
	ended := make(chan struct{})
	go func() {
		_ = session.Wait()
		close(ended)
	}()
	beat := time.NewTicker(heartbeat)
	defer beat.Stop()
	for {
		select {
		case <-beat.C:
			_, _ = io.WriteString(events, ": alive\n\n") // a failure ends the request's context
		case <-r.Context().Done():
			// Closing the session would wait for its calls. Closing what it reads from cancels them.
			_ = transport.connection.Close()
			return
		case <-ended:
			return
		}
	}
}

func (h *sseHandler) receive(w http.ResponseWriter, r *http.Request) {
	transport, found := h.transports.Load(r.URL.Query().Get("sessionId"))
	if !found {
		http.Error(w, "no open stream has this sessionId; open a new stream", http.StatusNotFound)
		return
	}
	transport.(*sdk.SSEServerTransport).ServeHTTP(w, r)
}

// An sseTransport keeps the connection that it made.
type sseTransport struct {
	*sdk.SSEServerTransport
	connection sdk.Connection
}

func (t *sseTransport) Connect(ctx context.Context) (_ sdk.Connection, err error) {
	t.connection, err = t.SSEServerTransport.Connect(ctx)
	return t.connection, err
}

// An eventWriter sends each write at once, and keeps heartbeats from splitting the SDK's events.
type eventWriter struct {
	http.ResponseWriter
	mu sync.Mutex
}

func (w *eventWriter) Write(event []byte) (int, error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	n, err := w.ResponseWriter.Write(event)
	if err != nil {
		return n, err
	}
	return n, http.NewResponseController(w.ResponseWriter).Flush()
}
