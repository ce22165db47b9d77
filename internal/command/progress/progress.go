// Package progress shows how far a download has come.
package progress

import (
	"fmt"
	"io"
	"os"
	"strings"
	"time"

	"golang.org/x/term"
	"golang.org/x/time/rate"

	"github.com/deckhand/deckhand/internal/command"
)

// Of draws a bar at the command line, and elsewhere reports a few times a second.
func Of(call *command.Call) (show func(file string, done, total int64), done func()) {
	if call.Terminal != nil {
		bar := newProgressBar(call.Terminal.Err)
		return bar.show, bar.clear
	}
	often := rate.Sometimes{Interval: 200 * time.Millisecond}
	return func(file string, done, total int64) {
		often.Do(func() { call.Report(command.Progress{Done: float64(done), Total: float64(total), Message: file}) })
	}, func() {}
}

func megabytes(bytes int64) float64 { return float64(bytes) / 1e6 }

// A progressBar redraws one line of a terminal. Anywhere else it writes a line now and then.
type progressBar struct {
	out        io.Writer
	isTerminal bool
	drawn      time.Time
}

const clearLine = "\r\x1b[K"

func newProgressBar(out io.Writer) *progressBar {
	file, isFile := out.(*os.File)
	return &progressBar{out: out, isTerminal: isFile && term.IsTerminal(int(file.Fd()))}
}

func (b *progressBar) show(file string, done, total int64) {
	const width = 24
	interval, format := 5*time.Second, "%s\n"
	if b.isTerminal {
		interval, format = 100*time.Millisecond, clearLine+"%s"
	}
	if isSmall := total > 0 && total < 1e5; isSmall || time.Since(b.drawn) < interval && done != total {
		return
	}
	line := fmt.Sprintf("%s %.1f MB", file, megabytes(done))
	if total >= done && total > 0 {
		bar := strings.Repeat("#", int(width*done/total))
		line = fmt.Sprintf("[%-*s] %3d%% of %.1f MB %s", width, bar, 100*done/total, megabytes(total), file)
	}
	b.drawn = time.Now()
	fmt.Fprintf(b.out, format, line)
}

func (b *progressBar) clear() {
	if b.isTerminal {
		fmt.Fprint(b.out, clearLine)
	}
}
