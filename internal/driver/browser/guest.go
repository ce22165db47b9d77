package browser

import (
	"context"
	"errors"
	"sync"

	"github.com/coder/websocket"
	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/deckhand/deckhand/internal/driver/cdp"
	"github.com/deckhand/deckhand/internal/driver/cdp/protocol"
)

const (
	// maxGuestBacklog bounds one message from a guest, and what waits for one that has stopped reading.
	maxGuestBacklog = 256 << 20
	codeNoSession   = -32001
)

// A guest is a program that is connected to an [Endpoint]. It sees only the protocol sessions that it made.
type guest struct {
	endpoint *Endpoint
	hangUp   func()
	wake     chan struct{}

	mu       sync.Mutex
	sessions map[string]*cdp.Session // by the guest's names for them; "" is the one that it connected to
	outbox   [][]byte
	backlog  int
}

type guestMessage struct {
	ID        cdp.Raw    `json:"id,omitzero"`
	SessionID string     `json:"sessionId,omitzero"`
	Method    string     `json:"method,omitzero"`
	Params    cdp.Raw    `json:"params,omitzero"`
	Result    cdp.Raw    `json:"result,omitzero"`
	Error     *cdp.Error `json:"error,omitzero"`
}

// serveGuest returns when the guest has hung up, or top or the endpoint has ended.
func serveGuest(endpoint *Endpoint, socket *websocket.Conn, top *cdp.Session) {
	ctx, hangUp := context.WithCancel(endpoint.open)
	defer hangUp()
	defer socket.CloseNow() //nolint:errcheck // the guest may have closed it
	socket.SetReadLimit(maxGuestBacklog)
	g := &guest{endpoint: endpoint, hangUp: hangUp, wake: make(chan struct{}, 1), sessions: map[string]*cdp.Session{}}
	g.follow("", top)
	go g.write(ctx, socket)
	for {
		var command guestMessage
		_, data, err := socket.Read(ctx)
		if err != nil || cdp.Decode(data, &command) != nil {
			return
		}
		endpoint.onUse()
		g.forward(command)
	}
}

// follow passes on a session's events, and those of each session that is announced on it.
func (g *guest) follow(name string, session *cdp.Session) {
	g.mu.Lock()
	g.sessions[name] = session
	g.mu.Unlock()
	session.Listen(func(event cdp.Event) {
		switch event.Method {
		case cdp.Ended:
			g.mu.Lock()
			delete(g.sessions, name)
			g.mu.Unlock()
			if name == "" {
				g.hangUp()
			}
			return
		case protocol.EventTargetAttachedToTarget:
			child := cdp.ParamsOf[protocol.TargetAttachedToTarget](event).SessionID
			g.follow(child, session.Child(child))
		}
		g.send(guestMessage{SessionID: name, Method: event.Method, Params: event.Params})
	})
}

func (g *guest) forward(command guestMessage) {
	answer := func(result cdp.Raw, err error) {
		var made protocol.TargetCreateBrowserContextResult
		if command.Method == (protocol.TargetCreateBrowserContext{}).CommandName() && cdp.Decode(result, &made) == nil {
			g.endpoint.browser.noteGuestContext(made.BrowserContextID)
		}
		refusal, isRefusal := errors.AsType[*cdp.Error](err)
		if err != nil && !isRefusal {
			refusal = &cdp.Error{Code: codeNoSession, Message: err.Error()}
		}
		g.send(guestMessage{ID: command.ID, SessionID: command.SessionID, Result: result, Error: refusal})
	}
	g.mu.Lock()
	session := g.sessions[command.SessionID]
	g.mu.Unlock()
	if session == nil {
		answer(nil, cdp.ErrDetached)
		return
	}
	session.Then(command.Method, g.paramsOf(command), answer)
}

func (b *chrome) noteGuestContext(id string) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.guestContexts[id] = true
}

// paramsOf keeps our contexts' downloads in our folder, where replies say that they are. Playwright moves them as it connects.
func (g *guest) paramsOf(command guestMessage) any {
	var asked protocol.BrowserSetDownloadBehavior
	if command.Params == nil {
		return nil
	}
	if command.Method == asked.CommandName() && cdp.Decode(command.Params, &asked) == nil {
		for _, ours := range g.endpoint.browser.downloadBehaviors() {
			if ours.BrowserContextID == asked.BrowserContextID {
				ours.EventsEnabled = asked.EventsEnabled
				return ours
			}
		}
	}
	return command.Params
}

// send never waits, since it runs on the goroutine that reads the browser.
func (g *guest) send(message guestMessage) {
	data, err := json.Marshal(message,
		jsontext.AllowInvalidUTF8(true), jsontext.AllowDuplicateNames(true), jsontext.PreserveRawStrings(true))
	g.mu.Lock()
	defer g.mu.Unlock()
	g.backlog += len(data)
	if err != nil || g.backlog > maxGuestBacklog {
		g.hangUp()
		return
	}
	g.outbox = append(g.outbox, data)
	select {
	case g.wake <- struct{}{}:
	default:
	}
}

func (g *guest) write(ctx context.Context, socket *websocket.Conn) {
	defer g.hangUp()
	for {
		select {
		case <-ctx.Done():
			return
		case <-g.wake:
		}
		g.mu.Lock()
		messages := g.outbox
		g.outbox, g.backlog = nil, 0
		g.mu.Unlock()
		for _, data := range messages {
			if socket.Write(ctx, websocket.MessageText, data) != nil {
				return
			}
		}
	}
}
