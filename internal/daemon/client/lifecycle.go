package client

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"strings"
	"time"

	"github.com/gofrs/flock"

	"github.com/deckhand/deckhand/internal/base/config"
	"github.com/deckhand/deckhand/internal/base/errcode"
	"github.com/deckhand/deckhand/internal/base/process"
	"github.com/deckhand/deckhand/internal/base/store"
	"github.com/deckhand/deckhand/internal/base/textfile"
	"github.com/deckhand/deckhand/internal/base/version"
	"github.com/deckhand/deckhand/internal/daemon/wire"
)

const (
	startTimeout = 30 * time.Second
	stopTimeout  = 30 * time.Second
	// File locks have no wait that can be cancelled, so they are polled.
	lockPoll = 5 * time.Millisecond
)

// Dial connects to the running daemon. It returns a nil connection if there is none.
func Dial(home store.Home) (*wire.Conn, wire.Record) {
	var record wire.Record
	if found, err := store.ReadJSON(wire.RecordPath(home), wire.RecordVersion, &record); !found || err != nil {
		return nil, record
	}
	socket, err := store.Dial(context.Background(), record.Socket)
	if err != nil {
		return nil, record
	}
	return wire.NewConn(socket), record
}

// Found is what [Start] learnt about the daemon.
type Found struct {
	// Killed is whether the last daemon ended without shutting down.
	Killed bool
	// Outdated is whether the daemon runs another program than ours, and could not be replaced without loss.
	Outdated bool
}

// What a person is told about each.
const (
	KilledNotice   = "the last daemon was killed or crashed, so its sessions and tabs are gone; saved logins are kept"
	OutdatedNotice = "the daemon runs another build of deckhand than this program, and is in use; " +
		"`deckhand daemon stop` closes its sessions, and the next command starts this build"
)

// Start connects to the daemon. It starts one if there is none, or in place of an outdated one
// that nobody uses. Of many clients at once, one does that.
func Start(ctx context.Context, home store.Home, settings config.Settings) (*wire.Conn, Found, error) {
	if conn, record := Dial(home); conn != nil {
		if !record.Program.IsOutdated() {
			return conn, Found{}, nil
		}
		_ = conn.Close() // it would count as a user of the daemon
	}
	if _, err := home.Dir(); err != nil {
		return nil, Found{}, err
	}
	ctx, cancel := context.WithTimeout(ctx, startTimeout)
	defer cancel()
	lock := flock.New(home.Path("start.lock"))
	if _, err := lock.TryLockContext(ctx, lockPoll); err != nil {
		return nil, Found{}, fmt.Errorf("cannot start the daemon in deckhand's home: %w", textfile.Cause(err))
	}
	defer lock.Close()

	var found Found
	conn, record := Dial(home)
	switch {
	case conn == nil:
		found.Killed = WasKilled(home)
	case !record.Program.IsOutdated():
		return conn, found, nil
	case !yields(conn, wire.Hello{Build: version.Build, Yield: true, Hurried: true}):
		if again, _ := Dial(home); again != nil {
			return again, Found{Outdated: true}, nil
		}
	}
	if err := spawn(ctx, home, settings); err != nil {
		return nil, found, fmt.Errorf("cannot start the daemon: %w", err)
	}
	if conn, _ := Dial(home); conn != nil {
		return conn, found, nil
	}
	return nil, found, errors.New("the daemon started and is gone again; see deckhand.log in its home")
}

// WasKilled reports, after [Dial] found no daemon, whether the last one left its record behind.
func WasKilled(home store.Home) bool {
	_, err := os.Stat(wire.RecordPath(home))
	return err == nil
}

// yields asks the daemon to stop if nobody uses it, and closes conn. One that stops hangs up without an answer.
func yields(conn *wire.Conn, hello wire.Hello) bool {
	defer conn.Close()
	return conn.Send(hello) != nil || conn.Receive(new(wire.Answer)) != nil
}

// spawn gives the daemon none of our streams, or a caller that reads them to the end would hang.
func spawn(ctx context.Context, home store.Home, settings config.Settings) error {
	self, err := os.Executable()
	if err != nil {
		return err
	}
	output, input, err := os.Pipe()
	if err != nil {
		return err
	}
	defer output.Close()
	daemon := exec.Command(self, "daemon", "run", "--detached",
		"--daemon-idle", settings.DaemonIdle.String(), "--log-level", settings.LogLevel)
	daemon.Dir = string(home)
	daemon.Env = append(process.DaemonEnv(os.Environ()), "DECKHAND_HOME="+string(home))
	daemon.Stdout, daemon.Stderr = input, input
	if err := errors.Join(process.StartDaemon(daemon), input.Close()); err != nil {
		return err
	}

	defer context.AfterFunc(ctx, func() { _ = output.Close() })()
	said := bufio.NewReader(output)
	first, _ := said.ReadString('\n')
	if strings.TrimSpace(first) == wire.Ready {
		return nil
	}
	rest, _ := io.ReadAll(io.LimitReader(said, 2<<10))
	if ctx.Err() != nil {
		return ctx.Err()
	}
	return errors.New(strings.TrimSpace(first + string(rest)))
}

// Displace ends a daemon that nobody uses, so that the caller can become the home's daemon.
func Displace(home store.Home) error {
	conn, record := Dial(home)
	if conn == nil {
		return nil
	}
	if !yields(conn, wire.Hello{Build: version.Build, Yield: true}) {
		return errcode.Errorf(errcode.Busy,
			"this home's daemon (process %d) is in use; end it and its sessions with `deckhand daemon stop`, "+
				"or add --standalone to run beside it", record.PID)
	}
	return nil
}

// Stop drains the daemon and waits for it to end. It reports whether one was running.
func Stop(ctx context.Context, home store.Home) (bool, error) {
	conn, record := Dial(home)
	if conn == nil {
		return false, nil
	}
	defer conn.Close()
	_ = conn.Send(wire.Hello{Build: version.Build, Stop: true}) // if it fails, the daemon is ending anyway
	ctx, cancel := context.WithTimeout(ctx, stopTimeout)
	defer cancel()
	lock := flock.New(wire.LockPath(home))
	defer lock.Close()
	for ticks := time.Tick(lockPoll); ; {
		if free, err := lock.TryLock(); free || err != nil {
			return true, err
		}
		var next wire.Record
		if found, _ := store.ReadJSON(wire.RecordPath(home), wire.RecordVersion, &next); found && next.PID != record.PID {
			return true, nil // another client has already started the next one
		}
		select {
		case <-ticks:
		case <-ctx.Done():
			return true, errcode.Errorf(errcode.Timeout, "the daemon (process %d) has not stopped", record.PID)
		}
	}
}
