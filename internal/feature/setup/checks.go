package setup

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"

	"github.com/deckhand/deckhand/internal/base/textfile"
	"github.com/deckhand/deckhand/internal/base/textfmt"
	"github.com/deckhand/deckhand/internal/command"
	"github.com/deckhand/deckhand/internal/driver/browser"
	"github.com/deckhand/deckhand/internal/feature/setup/install"
)

const (
	oldestChrome = 120
	// It needs no network, so it works behind a proxy, on a Grid and under allowed_domains.
	trialPage = `document.body.innerHTML = '<button onclick="this.after(navigator.userAgent)">Try</button>'`
)

func (d Doctor) checkHome(context.Context, *command.Client) Finding {
	home := string(d.Home)
	_, err := d.Home.Dir()
	var trial *os.File
	if err == nil {
		trial, err = os.CreateTemp(home, ".doctor-")
	}
	var info fs.FileInfo
	if err == nil {
		_, _ = trial.Close(), os.Remove(trial.Name())
		info, err = os.Stat(home)
	}
	switch {
	case err != nil:
		return Finding{
			Detail: fmt.Sprintf("%s: %v", home, textfile.Cause(err)), Remedy: "make it a folder of yours, or set DECKHAND_HOME to one",
		}
	case runtime.GOOS != "windows" && info.Mode().Perm()&0o077 != 0:
		return Finding{
			Detail: home + " holds logins, and other users can enter it", Remedy: "run `chmod 700 " + home + "`",
			Fix: func() (string, error) { return "it was open to other users", os.Chmod(home, 0o700) },
		}
	}
	return Finding{Detail: home + " is writable and private"}
}

func checkBrowser(_ context.Context, client *command.Client) Finding {
	switch {
	case client.Settings.Grid != "":
		return Finding{Detail: "a Grid supplies it"}
	case client.Settings.CDP != "":
		return Finding{Detail: "a running one is attached to"}
	}
	program, err := browser.Find(client.Settings.Browser)
	if err != nil {
		return findingOf(err.Error(), "install Chrome, Chromium or Edge")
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

func (d Doctor) checkCall(ctx context.Context, person *command.Client) Finding {
	if person.SettingsErr != nil {
		return Finding{Detail: "not tried", Remedy: "mend the settings first"}
	}
	// An agent's private session, with no logins, so that nothing of the user's is touched.
	trial := *person
	trial.Front, trial.Settings.Session, trial.Settings.Profile = command.MCP, "", ""
	trial.Settings.Isolated = person.Settings.CDP != browser.ThroughExtension
	trial.Settings.UserAgent = "" // the page tells the version by it
	const otherwise = "mend the faults above; deckhand.log in the home has more"
	connection, err := d.Reach(trial)
	if err != nil {
		return findingOf(err.Error(), otherwise)
	}
	defer connection.Close()
	var reply command.Reply
	for _, step := range [][3]string{{"goto", "url", "about:blank"}, {"eval", "script", trialPage}, {"click", "selector", "Try"}} {
		args, _ := textfmt.JSON(map[string]string{step[1]: step[2]})
		reply = connection.Call(ctx, command.Request{Name: step[0], Args: args})
		if reply.Err != nil {
			return findingOf(fmt.Sprintf("%s failed with %s: %s", step[0], reply.Err.Code, reply.Err.Message), otherwise)
		}
	}
	return judgeClick(reply.Text)
}

// judgeClick reads the browser's version from the text that the click put in the page.
func judgeClick(reply string) Finding {
	_, after, _ := strings.Cut(reply, "Chrome/")
	major, _, _ := strings.Cut(after, ".")
	switch number, err := strconv.Atoi(major); {
	case err != nil:
		return Finding{
			Detail: fmt.Sprintf("the click had no effect that deckhand could see: %.200q", reply),
			Remedy: "try another browser, and report this",
		}
	case number < oldestChrome:
		return Finding{Detail: "the browser is Chrome " + major, Remedy: fmt.Sprintf("upgrade it to %d or later", oldestChrome)}
	}
	return Finding{Detail: "opened a page in Chrome " + major + ", clicked, and read the result back"}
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
	program, failures := ownPath()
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
