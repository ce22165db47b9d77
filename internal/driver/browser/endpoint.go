package browser

import (
	"context"
	"crypto/rand"
	"crypto/subtle"
	"fmt"
	"net"
	"net/http"
	"strings"
	"time"

	"github.com/coder/websocket"

	"github.com/deckhand/deckhand/internal/base/accept"
	"github.com/deckhand/deckhand/internal/base/errcode"
	"github.com/deckhand/deckhand/internal/driver/cdp"
	"github.com/deckhand/deckhand/internal/driver/cdp/protocol"
)

// An Endpoint is a WebSocket on loopback through which other programs debug a browser. A browser on a pipe has no port,
// so each program gets a protocol session of its own on our connection.
type Endpoint struct {
	// URL reaches the whole browser. Whoever knows it is admitted.
	URL string

	browser *chrome
	token   string
	onUse   func()
	open    context.Context
	close   func()
}

// OpenEndpoint serves until it is closed, or the browser ends. onUse is called for each command that a program sends.
func OpenEndpoint(running Browser, onUse func()) (*Endpoint, error) {
	direct, is := running.(interface{ debugged() *chrome })
	if !is {
		return nil, errcode.Errorf(errcode.Unsupported,
			"an extension cannot share the whole browser; use a session without --cdp extension")
	}
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return nil, err
	}
	e := &Endpoint{browser: direct.debugged(), token: rand.Text(), onUse: onUse}
	e.URL = fmt.Sprintf("ws://%s/%s", listener.Addr(), e.token)
	open, cancel := context.WithCancel(context.Background())
	server := &http.Server{Handler: e, ReadHeaderTimeout: 10 * time.Second}
	e.open, e.close = open, func() {
		cancel()
		_, _ = server.Close(), listener.Close()
	}
	go func() { _ = server.Serve(accept.Retrying(listener)) }() // it ends only when it is closed
	go func() {
		select {
		case <-running.Done():
			e.Close()
		case <-open.Done():
		}
	}()
	return e, nil
}

func (b *chrome) debugged() *chrome { return b }

// Close hangs up on every program, and frees the port.
func (e *Endpoint) Close() { e.close() }

// IsOpen reports whether it still serves.
func (e *Endpoint) IsOpen() bool { return e.open.Err() == nil }

// DevToolsURL is the address at which a Chrome shows its DevTools for one tab.
func (e *Endpoint) DevToolsURL(tabID string) string {
	return "devtools://devtools/bundled/inspector.html?ws=" + strings.TrimPrefix(e.URL, "ws://") + "/" + tabID
}

// ServeHTTP admits a program at /TOKEN to the browser, and at /TOKEN/ID to one tab.
func (e *Endpoint) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	token, tabID, _ := strings.Cut(strings.TrimPrefix(r.URL.Path, "/"), "/")
	if subtle.ConstantTimeCompare([]byte(token), []byte(e.token)) != 1 {
		http.NotFound(w, r)
		return
	}
	if origin := r.Header.Get("Origin"); origin != "" && origin != "devtools://devtools" {
		http.Error(w, "a web page may not debug the browser", http.StatusForbidden)
		return
	}
	// Even for one tab, since the browser's own session takes every tab that is announced on it for a new one.
	attached, err := protocol.TargetAttachToBrowserTarget{}.Call(context.Background(), e.browser.root)
	if err != nil {
		http.Error(w, err.Error(), http.StatusBadGateway)
		return
	}
	top := e.browser.root.Child(attached.SessionID)
	defer e.release(top)
	if tabID != "" {
		tab, err := protocol.TargetAttachToTarget{TargetID: tabID, Flatten: true}.Call(e.open, top)
		if err != nil {
			http.Error(w, err.Error(), http.StatusNotFound)
			return
		}
		top = top.Child(tab.SessionID)
	}
	socket, err := websocket.Accept(w, r, &websocket.AcceptOptions{InsecureSkipVerify: true}) // the origin was checked above
	if err == nil {
		serveGuest(e, socket, top)
	}
}

// release detaches all that a program had attached. If it had a say in where downloads go, the browser forgets that too.
func (e *Endpoint) release(session *cdp.Session) {
	protocol.TargetDetachFromTarget{SessionID: session.ID()}.Send(e.browser.root)
	for _, behavior := range e.browser.downloadBehaviors() {
		behavior.Send(e.browser.root)
	}
}
