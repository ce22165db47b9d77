package setup

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"

	"github.com/deckhand/deckhand/internal/base/process"
	"github.com/deckhand/deckhand/internal/base/textfile"
	"github.com/deckhand/deckhand/internal/command"
	"github.com/deckhand/deckhand/internal/driver/browser"
	"github.com/deckhand/deckhand/internal/feature/setup/install"
)

func (d Doctor) checkHome(context.Context, *command.Client) Finding {
	home := string(d.Home)
	_, err := d.Home.Dir()
	var trial *os.File
	if err == nil {
		trial, err = os.CreateTemp(home, ".doctor-")
	}
	var isPrivate bool
	if err == nil {
		_, _ = trial.Close(), os.Remove(trial.Name())
		isPrivate, err = d.Home.IsPrivate()
	}
	switch {
	case err != nil:
		return Finding{
			Detail: fmt.Sprintf("%s: %v", home, textfile.Cause(err)), Remedy: "make it a folder of yours, or set DECKHAND_HOME to one",
		}
	case !isPrivate:
		remedy := "run `chmod 700 " + home + "`"
		if runtime.GOOS == "windows" {
			remedy = "take their access away in the folder's Properties, under Security"
		}
		return Finding{
			Detail: home + " holds logins, and other users can enter it", Remedy: remedy,
			Fix: func() (string, error) { return "it was open to other users", d.Home.MakePrivate() },
		}
	}
	return Finding{Detail: home + " is writable and private"}
}

func (d Doctor) checkBrowser(_ context.Context, client *command.Client) Finding {
	switch {
	case client.Settings.Grid != "":
		return Finding{Detail: "a Grid supplies it"}
	case client.Settings.CDP != "":
		return Finding{Detail: "a running one is attached to"}
	}
	program, err := browser.Find(client.Settings.Browser, d.Home, client.Settings.Headed)
	if err != nil {
		return findingOf(err.Error(), "install Chrome, Chromium or Edge")
	}
	if browser.IsSnap(program) {
		program += ", a snap, in which `login` and the extension do not work; `deckhand browser install` downloads another"
	}
	return Finding{Detail: program}
}

// findingOf splits an error message into its cause and its remedy.
func findingOf(message, otherwise string) Finding {
	if cut := strings.LastIndex(message, "; "); cut >= 0 && !strings.Contains(message[cut:], `"`) {
		return Finding{Detail: message[:cut], Remedy: message[cut+2:]}
	}
	return Finding{Detail: message, Remedy: otherwise}
}

func checkClients(_ context.Context, person *command.Client) Finding {
	machine, err := thisMachine(person.WorkDir)
	if err != nil {
		return Finding{Detail: "none, since there is no home folder"}
	}
	var registered, faults []string
	var stale []*install.Edit
	for _, client := range install.Clients() {
		for _, project := range []bool{false, true} {
			edit, err := client.Open(client.File(machine, project))
			if err != nil || edit.Program() == "" {
				continue // skip a file that has no deckhand entry
			}
			registered = append(registered, client.Name)
			// A client expands variables and relative paths in ways of its own.
			if _, err := exec.LookPath(edit.Program()); err != nil && filepath.IsAbs(edit.Program()) &&
				!strings.ContainsAny(edit.Program(), "${") {
				stale, faults = append(stale, edit), append(faults, fmt.Sprintf("%s starts %s, which is gone", edit.Path, edit.Program()))
			}
		}
	}
	switch {
	case stale != nil:
		return Finding{Detail: strings.Join(faults, "; "), Remedy: "run `deckhand install CLIENT` again", Fix: func() (string, error) {
			return repoint(stale)
		}}
	case registered == nil:
		return Finding{Detail: "none is registered; `deckhand install CLIENT` adds one"}
	}
	return Finding{Detail: "registered with " + strings.Join(registered, ", ")}
}

func repoint(stale []*install.Edit) (string, error) {
	program, failures := process.OwnPath()
	if failures != nil {
		return "", failures
	}
	var done []string
	for _, edit := range stale {
		backup, err := "", edit.Repoint(program)
		if err == nil {
			backup, err = edit.Save()
		}
		done, failures = append(done, fmt.Sprintf("changed %s, and kept the old one as %s", edit.Path, backup)), errors.Join(failures, err)
	}
	return strings.Join(done, "; "), failures
}
