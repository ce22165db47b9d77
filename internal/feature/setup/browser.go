package setup

import (
	"context"
	"fmt"
	"runtime"
	"strings"

	"github.com/deckhand/deckhand/internal/base/store"
	"github.com/deckhand/deckhand/internal/command"
	"github.com/deckhand/deckhand/internal/command/progress"
	"github.com/deckhand/deckhand/internal/driver/browser"
	"github.com/deckhand/deckhand/internal/driver/browser/cft"
)

type browserParams struct {
	Version       string `json:"version" help:"a release, such as 131.0.6778.85; by default the newest stable one"`
	HeadlessShell bool   `json:"headless_shell" help:"the smaller build, which has no windows and no PDF viewer"`
	Mirror        string `json:"mirror" is:"private" help:"a server with LATEST_RELEASE_STABLE and VERSION/PLATFORM/NAME.zip, in place of Google's"`
}

// Browser declares `deckhand browser ...`.
func Browser(home store.Home) []*command.Command {
	return []*command.Command{
		command.Define(command.Spec{
			Name: "browser install", Args: "[version]", Topic: topic, Local: true, Timeout: -1,
			Summary:  "Download Chrome for Testing into deckhand's home.",
			Details:  "It is then launched in place of the system's browser. It does not update itself, so run this again now and then.",
			Examples: []string{"browser install", "browser install --headless-shell", "browser install --mirror https://cft.example"},
		}, func(ctx context.Context, call *command.Call, p browserParams) (command.Told, error) {
			return installBrowser(ctx, home, call, p)
		}),
		command.Define(command.Spec{
			Name: "browser uninstall", Topic: topic, Local: true, IgnoresSettings: true,
			Summary: "Remove the browsers that browser install downloaded.", Examples: []string{"browser uninstall"},
		}, func(_ context.Context, call *command.Call, _ command.None) (command.Told, error) {
			removed := []string{}
			for _, kind := range []cft.Kind{cft.Chrome, cft.HeadlessShell} {
				if found, err := cft.Uninstall(home, kind); err != nil {
					return command.Told{}, fmt.Errorf("cannot remove all of %s (%w); run `deckhand daemon stop` first", kind, err)
				} else if found {
					removed = append(removed, string(kind))
				}
			}
			if len(removed) == 0 {
				return command.Tell("no browser was downloaded; nothing changed", "removed", removed), nil
			}
			call.Audit("removed", removed)
			return command.Tell("removed "+strings.Join(removed, " and "), "removed", removed), nil
		}),
	}
}

func installBrowser(ctx context.Context, home store.Home, call *command.Call, p browserParams) (command.Told, error) {
	platform, err := cft.PlatformOf(runtime.GOOS, runtime.GOARCH)
	if err != nil {
		return command.Told{}, err
	}
	kind, settings := cft.Chrome, &call.Client.Settings
	if p.HeadlessShell {
		kind = cft.HeadlessShell
	}
	show, done := progress.Of(call)
	build, isNew, err := cft.Installer{
		Home: home, Kind: kind, Platform: platform, Mirror: p.Mirror,
		Progress: func(done, total int64) { show(string(kind), done, max(total, 0)) },
		Try: func(ctx context.Context, program string) error {
			options := browser.LaunchOptions{Program: program, Args: settings.BrowserArgs, NoSandbox: settings.NoSandbox}
			launched, err := browser.Launch(ctx, options, nil)
			if err == nil {
				launched.Close()
			}
			return err
		},
	}.Install(ctx, p.Version)
	done()
	if err != nil {
		return command.Told{}, err
	}
	text := fmt.Sprintf("%s %s is installed already: %s", kind, build.Version, build.Program)
	if isNew {
		call.Audit("program", build.Program)
		text = fmt.Sprintf("installed %s %s, and it starts: %s", kind, build.Version, build.Program)
	}
	if used, _ := browser.Find(settings.Browser, home, false); settings.Browser != "" && used != build.Program {
		text += "\nit is not used while DECKHAND_BROWSER or the browser setting names another"
	} else if used != build.Program {
		text += "\nit is not used while the full browser is installed too; `deckhand browser uninstall` removes both"
	} else if isNew {
		text += "\na browser that is running stays until its sessions close, or until `deckhand daemon stop`"
	}
	return command.Tell(text, "kind", kind, "version", build.Version, "program", build.Program, "downloaded", isNew), nil
}
