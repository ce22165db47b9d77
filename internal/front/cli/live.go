package cli

import (
	"fmt"
	"io"
	"strings"
	"sync"
	"unicode"

	"github.com/deckhand/deckhand/internal/base/textfmt"
	"github.com/deckhand/deckhand/internal/command"
)

const clearLine = "\r\x1b[K"

// liveOutput prints what a call reports while it runs: its output as it comes, and on a terminal a status line.
type liveOutput struct {
	output

	mu                     sync.Mutex
	hasStatus              bool
	stdoutOpen, stderrOpen bool // the last line has no end yet
	finished               bool
	err                    error
}

func (l *liveOutput) show(progress command.Progress) {
	l.mu.Lock()
	defer l.mu.Unlock()
	switch {
	case l.finished:
	case progress.Raw != nil:
		l.clearStatus()
		l.write(l.Out, l.stdout, progress.Raw.Stdout, &l.stdoutOpen)
		l.write(l.Err, l.stderr, progress.Raw.Stderr, &l.stderrOpen)
	case l.stderr == command.ToTerminal && !l.stdoutOpen && !l.stderrOpen:
		fmt.Fprintf(l.Err, "%s%.70s", clearLine, strings.Map(withoutControls, progress.Message))
		l.hasStatus = true
	}
}

func (l *liveOutput) write(stream io.Writer, sink command.Sink, data []byte, open *bool) {
	if len(data) == 0 || l.err != nil {
		return
	}
	if sink == command.ToTerminal {
		data = []byte(textfmt.ForTerminal(string(data)))
	}
	_, l.err = stream.Write(data)
	*open = lacksNewline(data)
}

func (l *liveOutput) clearStatus() {
	if l.hasStatus {
		fmt.Fprint(l.Err, clearLine)
		l.hasStatus = false
	}
}

// finish ends the open lines where a prompt or an error would follow, and returns the first failure to write.
func (l *liveOutput) finish(failed bool) error {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.finished = true
	l.clearStatus()
	if l.stdoutOpen && l.stdout == command.ToTerminal {
		fmt.Fprintln(l.Out)
	}
	if l.stderrOpen && (failed || l.stderr == command.ToTerminal) {
		fmt.Fprintln(l.Err)
	}
	return l.err
}

func withoutControls(r rune) rune {
	if unicode.IsControl(r) || textfmt.IsControl(r) {
		return ' '
	}
	return r
}
