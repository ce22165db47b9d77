package setup

import (
	"context"
	"errors"
	"fmt"
	"os"
	"runtime"
	"strings"
	"time"

	"github.com/deckhand/deckhand/internal/base/errcode"
	"github.com/deckhand/deckhand/internal/base/process"
	"github.com/deckhand/deckhand/internal/command"
	"github.com/deckhand/deckhand/internal/driver/browser"
	"github.com/deckhand/deckhand/internal/feature/setup/extension"
	"github.com/deckhand/deckhand/internal/session"
)

const (
	reinstall     = "run `deckhand extension install`"
	answerTimeout = 10 * time.Second
)

// extensionChecks test the unpacked files, the host's registration and the connection. If the extension is unused, they print one line.
func (d Doctor) extensionChecks(client *command.Client) []Check {
	if !session.UsesExtension(&client.Settings) && !exists(extension.Folder(d.Home)) {
		return []Check{{"extension", func(context.Context, *command.Client) Finding {
			return Finding{Detail: "not installed; only --cdp extension needs it"}
		}}}
	}
	return []Check{{"extension files", d.checkExtensionFiles}, {"extension host", d.checkExtensionHost}, {"extension", d.checkExtension}}
}

func (d Doctor) repairExtension(ctx context.Context) func() (string, error) {
	recorded, _ := extension.Recorded(d.Home) // checkExtensionHost reports a damaged list
	if len(recorded) == 0 {
		return nil
	}
	return func() (string, error) {
		_, err := installExtension(ctx, d.Home, d.Extension, recorded)
		return "it was installed again", err
	}
}

func (d Doctor) checkExtensionFiles(ctx context.Context, _ *command.Client) Finding {
	folder := extension.Folder(d.Home)
	if d.Extension.Stale(d.Home) != nil {
		return Finding{Detail: folder + " does not hold this version's files", Remedy: reinstall, Fix: d.repairExtension(ctx)}
	}
	return Finding{Detail: folder + " is up to date"}
}

func (d Doctor) checkExtensionHost(ctx context.Context, _ *command.Client) Finding {
	recorded, err := extension.Recorded(d.Home)
	if err != nil {
		return Finding{Detail: err.Error(), Remedy: reinstall}
	}
	if len(recorded) == 0 {
		return Finding{Detail: "no browser has it registered", Remedy: reinstall}
	}
	var manifests []string
	for _, r := range recorded {
		program, err := r.Check()
		if err == nil && !d.startsThisProgram(program) {
			err = fmt.Errorf("%s starts another copy of deckhand, or one with another home", r.Manifest)
		}
		if err != nil {
			return Finding{Detail: err.Error(), Remedy: reinstall, Fix: d.repairExtension(ctx)}
		}
		manifests = append(manifests, r.Manifest)
	}
	return Finding{Detail: "registered in " + strings.Join(manifests, ", ")}
}

func (d Doctor) startsThisProgram(host string) bool {
	if host != extension.Launcher(d.Home, runtime.GOOS) {
		return process.IsSelf(host)
	}
	self, _ := process.OwnPath()
	script, _ := os.ReadFile(host)
	return string(script) == extension.LauncherText(d.Home, runtime.GOOS, self)
}

func (d Doctor) checkExtension(ctx context.Context, client *command.Client) Finding {
	ctx, cancel := context.WithTimeout(ctx, answerTimeout)
	defer cancel()
	name, isUsed := browser.ExtensionName(client.Settings.CDP)
	if !isUsed {
		name = ""
	}
	running, err := browser.Connect(ctx, d.Home, name, nil)
	switch {
	case errcode.Of(err) == errcode.Ambiguous && !isUsed:
		return Finding{Detail: "it runs in several browser profiles, which `deckhand extension list` shows"}
	case errcode.Of(err) == errcode.NotFound && !isUsed:
		return Finding{Detail: "no browser with it is running"}
	case errors.Is(err, browser.ErrNoExtension):
		return Finding{
			Detail: "no browser with it is running",
			Remedy: "open your browser; on its page of extensions, turn deckhand on, " +
				"or load " + extension.Folder(d.Home) + ` with "Load unpacked"`,
		}
	case err != nil && errcode.From(err).Remedy == errcode.ListExtensions:
		return Finding{Detail: err.Error(), Remedy: "choose one of those that `deckhand extension list` shows"}
	case err != nil && errcode.From(err).Remedy == errcode.UpdateExtension:
		return Finding{Detail: err.Error(), Remedy: "a person can update it with `deckhand extension install`"}
	case err != nil:
		return findingOf(err.Error(), "reload it on the browser's page of extensions")
	}
	defer running.Close()
	state := running.State()
	finding := Finding{Detail: fmt.Sprintf("it answers from %s; sites off limits: %d", state.Product, len(state.OffLimits))}
	if state.Stopped {
		finding.Detail, finding.Remedy = finding.Detail+"; all agents are stopped", "click Resume in its popup"
	}
	return finding
}
