package app

import "github.com/deckhand/deckhand/internal/command"

// A subsystem is a part of deckhand beside the browser. Making one must cost nothing.
type subsystem interface {
	Commands() []*command.Command
	// Sections lists the keys of config.yaml that it reads for itself.
	Sections() []string
	// Check runs in the client's process before its first call, and refuses settings that cannot work.
	Check(client *command.Client) error
	// Busy reports whether it holds anything that the daemon's exit would lose.
	Busy() bool
	Close()
}

func (a *App) newSubsystems() []subsystem { return nil }
