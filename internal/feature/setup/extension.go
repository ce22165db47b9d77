package setup

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/deckhand/deckhand/internal/base/config"
	"github.com/deckhand/deckhand/internal/base/errcode"
	"github.com/deckhand/deckhand/internal/base/process"
	"github.com/deckhand/deckhand/internal/base/store"
	"github.com/deckhand/deckhand/internal/command"
	"github.com/deckhand/deckhand/internal/driver/browser"
	"github.com/deckhand/deckhand/internal/driver/browser/relay"
	"github.com/deckhand/deckhand/internal/feature/setup/extension"
	"github.com/deckhand/deckhand/internal/feature/setup/install"
)

type extensionParams struct {
	Browser     string `json:"browser" alias:"b" enum:"chrome,chromium,edge,all" help:"by default, each that you have used"`
	System      bool   `json:"system" alias:"s" help:"for every user of this machine, which needs an administrator"`
	UserDataDir string `json:"user_data_dir" help:"for a browser that is started with this flag"`
	// Flags of mcp-chrome's `register`, accepted and ignored: what they ask for is always done.
	Detect bool `json:"detect" alias:"d" is:"unlisted" help:"accepted, and without effect"`
	Force  bool `json:"force" alias:"f" is:"unlisted" help:"accepted, and without effect"`
}

func (p extensionParams) Validate() error {
	if p.System && p.UserDataDir != "" {
		return errcode.Invalid("--system covers every --user-data-dir; leave one out")
	}
	return nil
}

// Extension declares `deckhand extension ...`.
func Extension(home store.Home, bundle extension.Bundle) []*command.Command {
	return []*command.Command{
		command.Define(command.Spec{
			Name: "extension install", Aliases: []string{"extension register", "register"},
			Topic: topic, Local: true, IgnoresSettings: true,
			Summary:  "Let agents work in your own Chrome, Chromium or Edge.",
			Details:  "Unpacks the extension, registers deckhand as its host, and says what to click. Run it again after an upgrade.",
			Examples: []string{"extension install", "extension install --browser edge", "extension install --user-data-dir ./work-profile"},
		}, func(ctx context.Context, call *command.Call, p extensionParams) (installed, error) {
			machine, err := thisMachine(call.Client.WorkDir)
			if err != nil {
				return installed{}, err
			}
			result, err := installExtension(ctx, home, bundle, p.registrations(machine, true))
			call.Audit("files", result.Wrote)
			result.pickerHint = pickerHint(machine.OS, result.Running == 0 && call.Stdout == command.ToTerminal && copyPath(result.Folder))
			if machine.OS == "linux" && exists(filepath.Join(machine.UserHome, "snap", "chromium")) {
				call.Note("note: Chromium's snap can neither see this folder nor start deckhand; use Chrome or Edge from its .deb")
			}
			return result, err
		}),
		command.Define(command.Spec{
			Name: "extension uninstall", Topic: topic, Local: true, IgnoresSettings: true,
			Summary:  "Remove what extension install wrote.",
			Examples: []string{"extension uninstall", "extension uninstall --browser edge"},
		}, func(_ context.Context, call *command.Call, p extensionParams) (uninstalled, error) {
			machine, err := thisMachine(call.Client.WorkDir)
			if err != nil {
				return uninstalled{}, err
			}
			result, err := uninstallExtension(home, p.registrations(machine, false), p.Browser+p.UserDataDir == "" && !p.System)
			call.Audit("files", result.Removed)
			return result, err
		}),
	}
}

func (p extensionParams) registrations(machine install.Machine, onlyUsed bool) (chosen []extension.Registration) {
	browsers, dataDir := extension.Browsers(), ""
	if p.UserDataDir != "" {
		dataDir = config.AbsPath(p.UserDataDir, machine.WorkDir)
	}
	used := slices.DeleteFunc(extension.Browsers(), func(b extension.Browser) bool { return !exists(b.DataDir(machine)) })
	if p.Browser == "" && onlyUsed && !p.System && dataDir == "" && len(used) > 0 {
		browsers = used
	}
	for _, b := range browsers {
		r := b.Registration(machine, p.System, dataDir)
		if slices.Contains([]string{"", "all", b.Name}, p.Browser) && !slices.ContainsFunc(chosen, sameManifest(r)) {
			chosen = append(chosen, r)
		}
	}
	return chosen
}

func sameManifest(as extension.Registration) func(extension.Registration) bool {
	return func(r extension.Registration) bool { return r.Manifest == as.Manifest }
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

type installed struct {
	ID     string   `json:"id"`
	Folder string   `json:"folder,omitempty"`
	Wrote  []string `json:"wrote"`
	// Running counts the browsers that have the extension loaded already.
	Running int `json:"running"`

	pages      []string
	reloaded   bool
	pickerHint string
}

func installExtension(
	ctx context.Context, home store.Home, bundle extension.Bundle, chosen []extension.Registration,
) (result installed, err error) {
	result.ID = relay.ExtensionID
	program, err := process.OwnPath()
	if err != nil {
		return result, err
	}
	// Under sudo, write nothing to the home: it is root's, or the files would be owned by root.
	usesHome := !chosen[0].System || os.Getenv("SUDO_USER") == ""
	if usesHome {
		result.reloaded, err = bundle.Unpack(home)
		if err != nil {
			return result, err
		}
		result.Folder, result.Wrote = extension.Folder(home), []string{extension.Folder(home)}
	}
	ownHost := program
	if os.Getenv("DECKHAND_HOME") != "" && slices.ContainsFunc(chosen, func(r extension.Registration) bool { return !r.System }) {
		if err := extension.WriteLauncher(home, runtime.GOOS, program); err != nil {
			return result, err
		}
		ownHost = extension.Launcher(home, runtime.GOOS)
		result.Wrote = append(result.Wrote, ownHost)
	}
	recorded, _ := extension.Recorded(home) // a damaged list is written anew
	for _, r := range chosen {
		host := ownHost
		if r.System {
			host = program
		}
		err = r.Write(host)
		if err != nil {
			break
		}
		recorded = append(slices.DeleteFunc(recorded, sameManifest(r)), r)
		result.note(r)
	}
	if usesHome {
		err = errors.Join(err, extension.Record(home, recorded))
		result.Running = browser.EachExtension(ctx, home, func(ctx context.Context, running *browser.Relayed) {
			result.reloaded = result.reloaded && running.Reload(ctx) == nil
		})
	}
	return result, err
}

func (i *installed) note(r extension.Registration) {
	i.Wrote = append(i.Wrote, r.Manifest)
	if r.Key != "" {
		i.Wrote = append(i.Wrote, r.Key)
	}
	for _, b := range extension.Browsers() {
		if b.Name == r.Browser && !slices.Contains(i.pages, b.Page) {
			i.pages = append(i.pages, b.Page)
		}
	}
}

func (i installed) Text() string {
	text := "wrote " + strings.Join(i.Wrote, "\nwrote ") + "\n\n"
	switch {
	case i.Folder == "":
		return text + "Each user gets the extension's folder with `deckhand extension install`."
	case i.Running > 0 && i.reloaded:
		return text + "The extension is loaded already, and was told to restart with these files."
	case i.Running > 0:
		return text + "The extension is loaded already. To load it into another browser, choose " + i.Folder + "."
	}
	return text + fmt.Sprintf(`Now, in your browser:
  1. Open %s
  2. Turn on "Developer mode"
  3. Click "Load unpacked" and choose %s%s

Then try it: deckhand --cdp extension --session mine tabs`, strings.Join(i.pages, " or "), i.Folder, i.pickerHint)
}

// pickerHint says how to reach the folder in a file picker that hides those whose names start with a dot.
func pickerHint(system string, isCopied bool) string {
	const start = "\n     The file picker hides it, so press "
	switch {
	case system == "windows":
		return ""
	case system != "darwin":
		return start + "Ctrl+L there and paste the path"
	case isCopied:
		return start + "Cmd+Shift+G there and paste the path, which is on the clipboard"
	}
	return start + "Cmd+Shift+G there and paste the path"
}

// copyPath puts a path on the clipboard of macOS, and reports whether it did.
func copyPath(path string) bool {
	if runtime.GOOS != "darwin" || path == "" {
		return false
	}
	cmd := exec.Command("/usr/bin/pbcopy")
	cmd.Stdin, cmd.Env = strings.NewReader(path), []string{"LANG=en_US.UTF-8"}
	return cmd.Run() == nil
}

type uninstalled struct {
	Removed []string `json:"removed"`
}

func uninstallExtension(home store.Home, chosen []extension.Registration, everything bool) (uninstalled, error) {
	result := uninstalled{Removed: []string{}}
	recorded, _ := extension.Recorded(home) // without the list, the default locations are still cleared
	if everything {
		chosen = append(chosen, recorded...)
	}
	var failures []error
	for _, r := range chosen {
		found, err := r.Remove()
		failures = append(failures, err)
		if err == nil {
			recorded = slices.DeleteFunc(recorded, sameManifest(r))
		}
		if found {
			result.Removed = append(result.Removed,
				slices.DeleteFunc([]string{r.Manifest, r.Key}, func(name string) bool { return name == "" })...)
		}
	}
	for _, path := range []string{extension.Folder(home), extension.Launcher(home, runtime.GOOS)} {
		if len(recorded) == 0 && exists(path) {
			failures, result.Removed = append(failures, os.RemoveAll(path)), append(result.Removed, path)
		}
	}
	return result, errors.Join(append(failures, extension.Record(home, recorded))...)
}

func (u uninstalled) Text() string {
	if len(u.Removed) == 0 {
		return "the extension is not installed there; nothing changed"
	}
	return "removed " + strings.Join(u.Removed, "\nremoved ") +
		"\n\nNow remove deckhand on your browser's page of extensions, which ends any connection that is open."
}
