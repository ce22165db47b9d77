package daemon

import (
	"context"
	"fmt"
	"log/slog"
	"os"
	"os/signal"
	"runtime/debug"
	"syscall"
	"time"

	"github.com/deckhand/deckhand/internal/base/store"
	"github.com/deckhand/deckhand/internal/command"
	"github.com/deckhand/deckhand/internal/daemon/client"
	"github.com/deckhand/deckhand/internal/daemon/wire"
)

// Commands declares `deckhand daemon ...`.
func Commands(home store.Home, backend Backend, logger *slog.Logger) []*command.Command {
	spec := func(verb, summary string) command.Spec {
		name := "daemon " + verb
		return command.Spec{
			Name: name, Topic: "Manage", Local: true, Timeout: -1, IgnoresSettings: verb == "stop" || verb == "status",
			Summary: summary, Examples: []string{name},
		}
	}
	return append([]*command.Command{
		command.Define(spec("start", "Start the daemon. Any command that needs it does this by itself."),
			func(ctx context.Context, call *command.Call, _ command.None) (status, error) {
				conn, found, err := client.Start(ctx, home, call.Client.Settings)
				if err != nil {
					return status{}, err
				}
				defer conn.Close()
				started := statusOf(home)
				started.Killed = found.Killed
				return started, nil
			}),
		command.Define(spec("stop", "Let running calls finish, save logins, and end the daemon with its browsers."),
			func(ctx context.Context, _ *command.Call, _ command.None) (stopped, error) {
				wasRunning, err := client.Stop(ctx, home)
				return stopped{OK: true, WasRunning: wasRunning}, err
			}),
		command.Define(spec("status", "Say whether the daemon is running."),
			func(context.Context, *command.Call, command.None) (status, error) { return statusOf(home), nil }),
		command.Define(spec("run", "Run the daemon in the foreground."),
			func(ctx context.Context, call *command.Call, p runParams) (command.Silent, error) {
				server := &Server{Home: home, Backend: backend, Logger: logger, Idle: call.Client.Settings.DaemonIdle}
				return command.Silent{}, server.Run(ctx, func() {
					if p.Detached {
						keepCrashOutput(home)
					}
					fmt.Fprintln(call.Terminal.Out, wire.Ready)
				})
			}),
	}, serviceCommands(home)...)
}

type runParams struct {
	Detached bool `json:"detached" help:"nobody reads the output, so write a crash report to the log"`
}

func keepCrashOutput(home store.Home) {
	// Our output is a pipe that the client closes, and Go would exit on a write to it.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)
	if log, err := os.OpenFile(home.Path("deckhand.log"), os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o600); err == nil {
		_ = debug.SetCrashOutput(log, debug.CrashOptions{})
		_ = log.Close()
	}
}

type status struct {
	OK        bool      `json:"ok"`
	Running   bool      `json:"running"`
	PID       int       `json:"pid,omitempty"`
	StartedAt time.Time `json:"startedAt,omitzero"`
	Killed    bool      `json:"lastWasKilled,omitempty"`
	Outdated  bool      `json:"outdated,omitempty"`
}

func statusOf(home store.Home) status {
	conn, record := client.Dial(home)
	if conn == nil {
		return status{OK: true, Killed: client.WasKilled(home)}
	}
	defer conn.Close()
	return status{OK: true, Running: true, PID: record.PID, StartedAt: record.StartedAt, Outdated: record.Program.IsOutdated()}
}

func (s status) Text() string {
	text := "the daemon is not running"
	if s.Running {
		text = fmt.Sprintf("the daemon is running: pid %d, since %s", s.PID, s.StartedAt.Format(time.RFC3339))
	}
	if s.Killed {
		text += "\nnote: " + client.KilledNotice
	}
	if s.Outdated {
		text += "\nnote: the daemon runs another build of deckhand than this program"
	}
	return text
}

type stopped struct {
	OK         bool `json:"ok"`
	WasRunning bool `json:"wasRunning"`
}

func (s stopped) Text() string {
	if !s.WasRunning {
		return "the daemon was not running"
	}
	return "the daemon has stopped"
}
