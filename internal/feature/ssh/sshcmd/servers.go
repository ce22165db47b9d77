// Package sshcmd declares the ssh toolset and `deckhand ssh ...`.
package sshcmd

import (
	"log/slog"
	"slices"

	"github.com/deckhand/deckhand/internal/base/store"
	"github.com/deckhand/deckhand/internal/command"
	"github.com/deckhand/deckhand/internal/feature/ssh"
)

const topic = "Servers"

// A Toolset is the SSH service with its commands.
type Toolset struct {
	*ssh.Service
	Home     store.Home
	Registry *command.Registry
	Logger   *slog.Logger
}

// Commands declares the tools, and then what only a person may run.
func (t Toolset) Commands() []*command.Command {
	return slices.Concat(
		t.onSeveralHosts(t.execCommand(), t.execPipeline(), t.execScript()),
		[]*command.Command{t.listCommands(), t.listHosts()},
		t.onSeveralHosts(t.testConnection(), t.download(), t.upload(), t.readFile(), t.editFile(), t.startJob()),
		[]*command.Command{t.listJobs(), t.jobLogs(), t.stopJob()},
		t.approvalCommands(), t.requestCommands(),
		[]*command.Command{t.check(), t.addHost(), t.trust(), t.initPolicy()},
	)
}

// tool completes the declaration of one that agents call. The service keeps its own time-outs,
// which do not run while a call waits for its turn.
func tool(spec command.Spec) command.Spec {
	spec.Toolset, spec.Topic, spec.Timeout, spec.AlwaysAudited = ssh.Toolset, topic, -1, true
	return spec
}

// personal completes the declaration of a command that only a person runs.
func personal(spec command.Spec) command.Spec {
	spec.Topic, spec.Local, spec.Timeout = topic, true, -1
	return spec
}

// orEmpty keeps a list from being shown as null.
func orEmpty[T any](items []T) []T { return append([]T{}, items...) }
