package setup

import (
	"context"
	"fmt"
	"os"
	"runtime"
	"slices"
	"strings"

	"github.com/deckhand/deckhand/internal/base/config"
	"github.com/deckhand/deckhand/internal/base/errcode"
	"github.com/deckhand/deckhand/internal/base/redact"
	"github.com/deckhand/deckhand/internal/base/store"
	"github.com/deckhand/deckhand/internal/base/version"
	"github.com/deckhand/deckhand/internal/command"
	"github.com/deckhand/deckhand/internal/feature/setup/extension"
)

// A Doctor finds what would stop a real call.
type Doctor struct {
	Home      store.Home
	Extension extension.Bundle
	// Reach connects as every client does: to the daemon, unless the process is standalone.
	Reach func(command.Client) (command.Connection, error)
	// Further are the checks of the parts that this package may not import. They run before the call.
	Further []Check
}

// A Check looks at one link of the chain.
type Check struct {
	Name string
	Run  func(ctx context.Context, client *command.Client) Finding
}

// A Finding is what a check saw. It is a fault if it has a remedy.
type Finding struct {
	Detail, Remedy string
	// Fix applies the remedy, where that is safe, and says what it did.
	Fix func() (string, error)
}

type doctorParams struct {
	Fix bool `json:"fix" help:"apply the remedies that are safe"`
}

// Command declares `deckhand doctor`.
func (d Doctor) Command() *command.Command {
	return command.Define(command.Spec{
		Name: "doctor", Topic: topic, Local: true, IgnoresSettings: true, Timeout: -1,
		Summary:  "Try the route that a real call takes, and print a remedy for each fault.",
		Details:  "The report is Markdown with secrets masked, fit for a bug report.",
		Examples: []string{"doctor", "doctor --fix", "doctor --json"},
	}, func(ctx context.Context, call *command.Call, p doctorParams) (report, error) {
		found := report{Version: version.Number, System: runtime.GOOS + "/" + runtime.GOARCH}
		var faults []string
		for _, check := range d.checks(call.Client) {
			result := examine(ctx, check, call, p.Fix)
			found.Checks = append(found.Checks, result)
			if result.Status == faulty {
				faults = append(faults, check.Name)
			}
		}
		if faults == nil || ctx.Err() != nil {
			return found, ctx.Err()
		}
		failure := &errcode.Error{Code: errcode.Unsupported, Message: "these checks failed: " + strings.Join(faults, ", ")}
		if call.WantsData { // a failure has no data
			failure.Fields = map[string]any{"version": found.Version, "system": found.System, "checks": found.Checks}
		}
		return found, failure
	})
}

func (d Doctor) checks(client *command.Client) []Check {
	checks := []Check{{"settings", checkSettings}, {"home", d.checkHome}}
	if client.SettingsErr != nil { // the others would only repeat it
		return append(checks, Check{"clients", checkClients})
	}
	checks = slices.Concat(checks, d.Further, d.extensionChecks(client))
	return append(checks, Check{"browser", d.checkBrowser}, Check{"call", d.checkCall}, Check{"clients", checkClients})
}

// The statuses of a check.
const (
	sound  = "ok"
	faulty = "fault"
	fixed  = "fixed"
)

type result struct {
	Name   string `json:"name"`
	Status string `json:"status"`
	Detail string `json:"detail"`
	Remedy string `json:"remedy,omitempty"`
}

// examine runs a check, and after a fix runs it again to confirm that the fix worked.
func examine(ctx context.Context, check Check, call *command.Call, fix bool) result {
	finding, status := check.Run(ctx, call.Client), sound
	switch {
	case finding.Fix != nil && fix:
		done, err := finding.Fix()
		call.Audit("fixed_"+check.Name, err == nil)
		finding, status = check.Run(ctx, call.Client), fixed
		if err != nil {
			done = "the fix failed: " + err.Error()
		}
		finding.Detail += "; " + done
	case finding.Fix != nil:
		finding.Remedy += ", or run `deckhand doctor --fix`"
	}
	if finding.Remedy != "" {
		status = faulty
	}
	return result{Name: check.Name, Status: status, Detail: forStrangers(finding.Detail), Remedy: forStrangers(finding.Remedy)}
}

// forStrangers masks credentials, and the user's name in paths.
func forStrangers(text string) string {
	if userHome, err := os.UserHomeDir(); err == nil && len(userHome) > 1 {
		text = strings.NewReplacer(userHome, "~", strings.ReplaceAll(userHome, `\`, `\\`), "~").Replace(text)
	}
	return redact.Credentials(strings.Join(strings.Fields(text), " "))
}

type report struct {
	Version string   `json:"version"`
	System  string   `json:"system"`
	Checks  []result `json:"checks"`
}

func (report) GotSomewhere() bool { return true }

func (r report) Text() string {
	lines := []string{fmt.Sprintf("## deckhand %s on %s\n", r.Version, r.System)}
	for _, check := range r.Checks {
		lines = append(lines,
			fmt.Sprintf("- **%s**, %s: %s", check.Name, strings.Replace(check.Status, faulty, "**FAULT**", 1), check.Detail))
		if check.Remedy != "" {
			lines = append(lines, "  - Remedy: "+check.Remedy)
		}
	}
	return strings.Join(lines, "\n")
}

// checkSettings names the settings that were changed. Their values may be private.
func checkSettings(_ context.Context, client *command.Client) Finding {
	if client.SettingsErr != nil {
		return Finding{Detail: client.SettingsErr.Error(), Remedy: "correct or remove it; `deckhand help settings` lists the settings"}
	}
	defaults := config.Defaults()
	var changed []string
	for _, key := range config.Keys() {
		// The default of downloads is filled in when the settings load.
		if key.Format(&client.Settings) != key.Format(&defaults) && (key.Name != "downloads" || client.Settings.IsExplicit(key.Name)) {
			changed = append(changed, key.Name)
		}
	}
	if changed == nil {
		return Finding{Detail: "the defaults"}
	}
	return Finding{Detail: "set: " + strings.Join(changed, ", ")}
}
