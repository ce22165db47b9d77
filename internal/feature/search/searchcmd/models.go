package searchcmd

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"strings"
	"time"

	"github.com/deckhand/deckhand/internal/base/config"
	"github.com/deckhand/deckhand/internal/command"
	"github.com/deckhand/deckhand/internal/command/progress"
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
	show, done := progress.Of(call)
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
