// Package ui is the front of the web application. A tab reaches it over a WebSocket and the side panel
// over the extension's native port, and both say the same: see [Ask] and [Answer].
package ui

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"sync"

	"github.com/deckhand/deckhand/internal/base/errcode"
	"github.com/deckhand/deckhand/internal/base/textfmt"
	"github.com/deckhand/deckhand/internal/command"
)

const (
	// MaxAskBytes leaves room for the pictures of a chat message.
	MaxAskBytes = 48 << 20
	maxCalls    = 256
	// sessionIDKey, among an Ask's settings, chooses an open session by its id.
	sessionIDKey = "session_id"
)

// An Ask starts a call, or cancels the one with that ID if it names no command.
type Ask struct {
	ID int `json:"id"`
	command.Request
	// Settings are laid over the person's own for this call, as flags are at the command line.
	Settings map[string]string `json:"settings,omitempty"`
}

// An Answer is an event of a running call, or its reply, which is the last.
type Answer struct {
	ID    int               `json:"id"`
	Event *command.Progress `json:"event,omitempty"`
	Reply *command.Reply    `json:"reply,omitempty"`
}

// A Wire carries whole messages. Any goroutine may write; one reads.
type Wire interface {
	Read(ctx context.Context) ([]byte, error)
	Write(ctx context.Context, message []byte) error
}

// A Link serves one page of the application.
type Link struct {
	Person  command.Client
	Connect func(command.Client) (command.Connection, error)

	connections map[string]command.Connection // by the settings that were laid over
}

// Serve answers until the page hangs up, which cancels the calls that it left running.
func (l *Link) Serve(ctx context.Context, wire Wire) {
	l.connections = map[string]command.Connection{}
	ctx, hangUp := context.WithCancel(ctx)
	var running sync.WaitGroup
	defer func() {
		hangUp()
		running.Wait()
		for _, connection := range l.connections {
			connection.Close()
		}
	}()
	send := func(answer Answer) {
		if message, err := textfmt.JSON(answer); err == nil {
			_ = wire.Write(ctx, message) // the reader sees a failure too
		}
	}
	var cancels sync.Map
	places := make(chan struct{}, maxCalls)
	for {
		var ask Ask
		if message, err := wire.Read(ctx); err != nil || json.Unmarshal(message, &ask) != nil || ask.ID == 0 {
			return
		}
		if ask.Name == "" {
			if cancel, found := cancels.Load(ask.ID); found {
				cancel.(context.CancelFunc)()
			}
			continue
		}
		caller, err := l.caller(ask.Settings)
		if len(places) == maxCalls {
			err = errcode.Errorf(errcode.Busy, "this page already has %d calls running; reload it", maxCalls)
		}
		if err != nil {
			send(Answer{ID: ask.ID, Reply: new(command.Failed(err))})
			continue
		}
		places <- struct{}{}
		callCtx, cancel := context.WithCancel(ctx)
		cancels.Store(ask.ID, cancel)
		ask.WantsData = true
		ask.Progress = func(event command.Progress) { send(Answer{ID: ask.ID, Event: &event}) }
		running.Go(func() {
			defer cancel()
			reply := caller.Call(callCtx, ask.Request)
			cancels.Delete(ask.ID)
			<-places
			send(Answer{ID: ask.ID, Reply: &reply})
		})
	}
}

func (l *Link) caller(overlay map[string]string) (_ command.Caller, err error) {
	key := fmt.Sprintf("%q", overlay)
	if open := l.connections[key]; open != nil {
		return open, nil
	}
	client := l.Person
	client.Front = command.UI
	for _, name := range slices.Sorted(maps.Keys(overlay)) {
		if name == sessionIDKey {
			client.SessionID = overlay[name]
			continue
		}
		client.Settings, err = client.Settings.With(name, overlay[name], client.WorkDir)
		if err != nil {
			return nil, errcode.Invalid("%s: %v", name, err)
		}
	}
	opened, err := l.Connect(client)
	if err == nil {
		l.connections[key] = opened
	}
	return opened, err
}
