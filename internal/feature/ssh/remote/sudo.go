package remote

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/deckhand/deckhand/internal/feature/ssh/shell"
)

// Sudo is what the policy says about the stages that are elevated.
type Sudo struct {
	Password string
	// Kill is the words that run kill under sudo, or nil if the policy does not list it.
	Kill []string
}

func (c *Command) isElevated() bool {
	return slices.ContainsFunc(c.Stages, func(stage Stage) bool { return stage.Elevated })
}

// askpassPrefix names the folders that hold a password's FIFO. No command may read from one.
const askpassPrefix = "deckhand-sudo."

// An askpass gives sudo its password through a FIFO. With sudo -S it would reach the command's standard input whenever
// sudo did not ask. sudo runs $SUDO_ASKPASS with its prompt as the argument, so that is cat, and the prompt is the FIFO.
type askpass struct {
	password string
	fifos    int
}

// exec writes a stage. With exec, no word is taken for a builtin.
func (a *askpass) exec(stage Stage) string {
	if !stage.Elevated || a.password == "" {
		return "exec " + shell.QuoteAll(stage.Words)
	}
	a.fifos++
	return fmt.Sprintf(`export SUDO_ASKPASS="$dh_cat"; exec %s -A -p "$dh_ask/%d" %s`,
		shell.Quote(stage.Words[0]), a.fifos, shell.QuoteAll(stage.Words[1:]))
}

// setUp follows the calls of exec. Each FIFO serves once, so that a wrong password costs one attempt.
func (a *askpass) setUp() string {
	if a.fifos == 0 {
		return ""
	}
	text := "dh_cat=$(command -pv cat); dh_writers=\n" +
		"dh_ask=$(command -p mktemp -d /tmp/" + askpassPrefix + "XXXXXXXX) || exit 126\n"
	for i := 1; i <= a.fifos; i++ {
		text += fmt.Sprintf(`command -p mkfifo "$dh_ask/%[1]d"
{ exec </dev/null >/dev/null 3<&- 4>&-; { command -p rm -f "$dh_ask/%[1]d"; command -p rmdir "$dh_ask"
	printf '%%s\n' %[2]s; } >"$dh_ask/%[1]d"; } &
dh_writers="$dh_writers $!"
`, i, shell.Quote(a.password))
	}
	return text
}

func (a *askpass) cleanUp() string {
	if a.fifos == 0 {
		return ""
	}
	// A writer whose FIFO is gone has ended, and its process id may be another's by now.
	return `dh_fifo=0; for dh_writer in $dh_writers; do dh_fifo=$((dh_fifo + 1)); ` +
		`[ ! -p "$dh_ask/$dh_fifo" ] || kill -s KILL $dh_writer; done; command -p rm -rf "$dh_ask"; `
}

// stopScript ends the process group $dh_group with its descendants, except for $dh_spared and theirs. It sends TERM, KILL
// after grace, and then KILL under sudo. It prints "left" and the processes that survive.
func stopScript(sudo Sudo, grace time.Duration) string {
	const tick = 50 * time.Millisecond
	script := `dh_left() {
	dh_pids=$(command -p ps -A -o pid= -o ppid= -o pgid= -o stat= |
		command -p awk -v g="$dh_group" -v spared=" $dh_spared " -v known=" $dh_pids " '
		$4 !~ /^Z/ { up[$1] = $2; group[$1] = $3 }
		END { for (p in up) {
			ours = 0
			for (q = p; q + 0 > 1 && (q in up); q = up[q]) {
				if (index(spared, " " q " ")) { ours = 0; break }
				if (group[q] == g || index(known, " " q " ")) ours = 1
			}
			if (ours) printf "%s ", p
		} }')
	[ -n "$dh_pids" ]
}
dh_await() { dh_ticks=$1; while dh_left && [ $dh_ticks -gt 0 ]; do command -p sleep 0.05; dh_ticks=$((dh_ticks - 1)); done; }
dh_pids=
if dh_left; then kill -s TERM $dh_pids; dh_await ` + strconv.Itoa(int(grace/tick)) + `; fi
if [ -n "$dh_pids" ]; then kill -s KILL $dh_pids; dh_await 2; fi
`
	if sudo.Kill != nil {
		password := askpass{password: sudo.Password}
		kill := password.exec(Stage{Words: sudo.Kill, Elevated: true})
		script += "if [ -n \"$dh_pids\" ]; then\n" + password.setUp() + "(" + kill + " -s KILL $dh_pids) >/dev/null\n" +
			password.cleanUp() + "dh_await 6\nfi\n"
	}
	return script + `echo "left $dh_pids"`
}

// survivors reads the output of stopScript.
func survivors(output string) (pids []string, finished bool) {
	_, list, finished := strings.Cut(output, "left ")
	return strings.Fields(list), finished
}

// stillRuns words the failure to stop processes.
func stillRuns(pids []string, sudo Sudo) string {
	text := "it still runs, as process " + strings.Join(pids, ", ") + ", which the account may not signal"
	if sudo.Kill == nil {
		return text + "; a person can add kill to sudo.commands, so that it is stopped under sudo"
	}
	return text + ", and sudo kill did not end it"
}

// stopElevated lists the processes before it signals them: killing sudo alone would leave its child running, and out of sight.
func (p *Pool) stopElevated(e *Endpoint, s *session, c *Command) (fate string) {
	ctx, cancel := context.WithTimeout(context.Background(), elevatedStopTimeout)
	defer cancel()
	select {
	case <-s.reported:
	case <-ctx.Done():
	}
	// The groups 0 and 1 would mean our own, and every process of the user's.
	if ctx.Err() != nil || s.report != reportStarted || s.number <= 1 {
		return fateUnknown
	}
	killer, err := p.spareSession(ctx, e, s.conn)
	if err != nil {
		return fateUnknown
	}
	defer killer.close()
	var output bytes.Buffer
	killer.watch("", &output, io.Discard)
	err = within(ctx, elevatedStopTimeout, func() error {
		script := fmt.Sprintf("{ dh_spared=; dh_group=%d\n%s\nexit; }\n", s.number, stopScript(c.Sudo, elevatedStopGrace))
		if err := killer.start("exec /bin/sh", script, false); err != nil {
			return err
		}
		<-killer.ended
		return nil
	})
	if err != nil {
		return fateUnknown
	}
	pids, finished := survivors(output.String())
	if len(pids) > 0 {
		return stillRuns(pids, c.Sudo)
	}
	// A host may hide root's processes from ps, but one that runs keeps the channel open.
	select {
	case <-s.ended:
		if finished {
			return fateKilled
		}
	case <-ctx.Done():
	}
	return fateUnknown
}

// spareSession opens a channel on conn, or on a connection of its own if conn has none to give.
func (p *Pool) spareSession(ctx context.Context, e *Endpoint, conn *connection) (*session, error) {
	if conn.hold() {
		if s, err := openSession(ctx, conn); err == nil {
			return s, nil
		}
		conn.release()
	}
	spare, err := p.connect(ctx, e, "")
	if err != nil {
		return nil, err
	}
	if !spare.hold() {
		return nil, errStalled
	}
	spare.retire()
	s, err := openSession(ctx, spare)
	if err != nil {
		spare.release()
	}
	return s, err
}

const (
	// Less than a cancelled client waits for its reply.
	elevatedStopTimeout = 3500 * time.Millisecond
	elevatedStopGrace   = 300 * time.Millisecond
)
