package searchcmd

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"os"
	"strings"
	"time"

	"golang.org/x/term"
	"golang.org/x/time/rate"

	"github.com/deckhand/deckhand/internal/base/config"
	"github.com/deckhand/deckhand/internal/command"
	"github.com/deckhand/deckhand/internal/feature/search"
	"github.com/deckhand/deckhand/internal/feature/search/kernel"
	"github.com/deckhand/deckhand/internal/feature/search/model"
)

const loadTimeout = 20 * time.Second

type modelName struct {
	Name string `json:"name" help:"multilingual (480 MB), small (English only, 91 MB), or a Hugging Face OWNER/NAME; by default search_model"`
}

// resolved takes a folder as search_model does.
func (m modelName) resolved(call *command.Call) string {
	if strings.HasPrefix(m.Name, ".") {
		return config.AbsPath(m.Name, call.Client.WorkDir)
	}
	return m.Name
}

type statusParams struct {
	modelName
	Wait *bool `json:"wait" help:"wait for a model that is loading; --no-wait answers at once"`
}

func (t Toolset) modelCommands() []*command.Command {
	return []*command.Command{
		command.Define(command.Spec{
			Name: "model pull", Args: "[name]", Local: true, AlsoInUI: true, Effect: command.Write, Timeout: -1,
			Summary:  "Download a model for search from Hugging Face.",
			Details:  "HF_ENDPOINT names a mirror. Run it again to resume a download, or to mend a damaged file.",
			Examples: []string{"model pull", "model pull small"},
		}, t.pull),
		command.Define(command.Spec{
			Name: "model status", Args: "[name]", Summary: "Show whether the search model is absent, loading, ready or in error.",
			Examples: []string{"model status"},
		}, t.modelStatus),
	}
}

func (t Toolset) pull(ctx context.Context, call *command.Call, p modelName) (command.Told, error) {
	chosen := call.Client.Settings.SearchModel
	wanted, err := model.Named(t.Home, cmp.Or(p.resolved(call), chosen, model.Default))
	if err != nil {
		return command.Told{}, err
	}
	show, done := progressOf(call)
	fetched, err := model.Hub{Endpoint: os.Getenv("HF_ENDPOINT"), Progress: show}.Pull(ctx, wanted)
	done()
	if err != nil {
		return command.Told{}, err
	}
	words := fmt.Sprintf("pulled %s (%.1f MB); its checksums match", wanted.Name, megabytes(fetched))
	if fetched == 0 {
		words = wanted.Name + " is here already; its checksums match"
	}
	if used, _ := model.Named(t.Home, chosen); used.Dir != wanted.Dir {
		words += "\nto search with it: deckhand config set search_model " + cmp.Or(wanted.Short, wanted.Name)
	}
	return command.Tell(words, "model", wanted.Name, "bytes", fetched), nil
}

// progressOf draws a bar at the command line, and elsewhere reports a few times a second.
func progressOf(call *command.Call) (show func(file string, done, total int64), done func()) {
	if call.Terminal != nil {
		bar := newProgressBar(call.Terminal.Err)
		return bar.show, bar.clear
	}
	often := rate.Sometimes{Interval: 200 * time.Millisecond}
	return func(file string, done, total int64) {
		often.Do(func() { call.Report(command.Progress{Done: float64(done), Total: float64(total), Message: file}) })
	}, func() {}
}

type modelStatus struct {
	search.ModelStatus
	Kernels string `json:"kernels"`
}

func (s modelStatus) Text() string {
	if s.State == search.Ready {
		return modelLine(s.ModelStatus) + ", on " + s.Kernels
	}
	return modelLine(s.ModelStatus)
}

func modelLine(s search.ModelStatus) string {
	return strings.TrimSuffix(s.Model+": "+s.State+": "+s.Problem, ": ")
}

func (t Toolset) modelStatus(ctx context.Context, call *command.Call, p statusParams) (modelStatus, error) {
	ctx, cancel := context.WithTimeout(ctx, loadTimeout)
	defer cancel()
	if p.Wait != nil && !*p.Wait {
		cancel()
	}
	status, err := t.ModelStatus(ctx, cmp.Or(p.resolved(call), call.Client.Settings.SearchModel))
	return modelStatus{status, kernel.Name()}, err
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
