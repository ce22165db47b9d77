package chat

import (
	"context"
	"time"

	"github.com/deckhand/deckhand/internal/base/errcode"
	"github.com/deckhand/deckhand/internal/feature/chat/engine"
)

// A run is one process of the engine.
type run struct {
	// settings describes the settings that it was started with; other settings need a new process.
	settings string
	cancel   func()
	over     chan struct{}
	// Engine is nil while it starts.
	engine.Engine
}

func (r *run) end() {
	if r.Engine != nil {
		r.Close()
	}
	close(r.over)
}

// start starts an engine in the background, and sends it the message.
func (c *Conversation) start(settings string, launcher Launcher, message engine.Message) {
	c.endRun()
	tooSlow := errcode.Errorf(errcode.Timeout, "the engine did not start within a minute")
	ctx, cancel := context.WithTimeoutCause(context.Background(), startTimeout, tooSlow)
	r, setup := &run{settings: settings, cancel: cancel, over: make(chan struct{})}, c.header.Setup
	earlier := c.over
	c.run, c.over = r, r.over
	launch := engine.Launch{
		Program: launcher.Program, Env: launcher.Env, Server: launcher.Server, Dir: setup.Folder, Scratch: string(c.archive),
		Resume: c.header.Thread, Model: setup.Model, Instructions: instructions, Reach: setup.reach(), Options: setup.Options,
		AcceptEdits: setup.Permissions == Edits && setup.Folder != "", OnEvent: func(event engine.Event) { c.onEvent(r, event) },
	}
	c.service.engines.Go(func() {
		defer cancel()
		if earlier != nil {
			<-earlier // two must not have one conversation open
		}
		started, err := c.service.launch(ctx, setup.Engine, launch)
		c.mu.Lock()
		defer c.mu.Unlock()
		r.Engine = started
		if c.run == r && err == nil {
			r.Send(message)
			return
		}
		if c.run == r {
			c.run = nil
			c.endTurn(engine.Ended{Err: err})
		}
		c.service.engines.Go(r.end)
	})
}

func (s *Service) launch(ctx context.Context, name string, launch engine.Launch) (engine.Engine, error) {
	kind, err := engine.Named(name)
	if err == nil && launch.Dir == "" {
		launch.Dir, err = s.Home.Dir("chats", "empty")
	}
	if err != nil {
		return nil, err
	}
	return kind.Start(ctx, launch)
}

// endRun stops listening to the engine, and ends it in the background.
func (c *Conversation) endRun() {
	r := c.run
	c.run = nil
	switch {
	case r == nil:
	case r.Engine == nil:
		r.cancel() // its start ends it
	default:
		c.service.engines.Go(r.end)
	}
}

// endRunAfter replaces the time at which the engine is ended. Zero is never.
func (c *Conversation) endRunAfter(wait time.Duration) {
	if c.timer != nil {
		c.timer.Stop()
	}
	c.timer = nil
	if wait == 0 {
		return
	}
	var timer *time.Timer
	timer = time.AfterFunc(wait, func() {
		c.mu.Lock()
		defer c.mu.Unlock()
		if c.timer == timer && c.run != nil {
			c.endRun()
			c.endTurn(engine.Ended{Interrupted: true})
		}
	})
	c.timer = timer
}

// endIfIdle ends an idle engine.
func (c *Conversation) endIfIdle() {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.header.State == Idle && c.run != nil {
		c.endRun()
	}
}
