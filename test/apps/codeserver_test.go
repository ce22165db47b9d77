//go:build slow

package apps_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/deckhand/deckhand/internal/testkit"
)

const codeServerSettings = `{"workbench.startupEditor": "none", "files.autoSave": "off", "chat.disableAIFeatures": true,
"telemetry.telemetryLevel": "off", "update.mode": "none", "extensions.autoCheckUpdates": false, "remote.autoForwardPorts": false}`

func startCodeServer(t *testing.T) *app {
	bin := installed(t, "code-server/bin")
	a := newApp(t, "EXTENSIONS_GALLERY={}", "SHELL=/bin/sh", "PATH="+bin+":"+os.Getenv("PATH"))
	a.write(".local/share/code-server/User/settings.json", codeServerSettings)
	a.write("project/fees.py", fees())
	a.write("project/report.py", feeReport)
	// In a user namespace of its own, not even root may write to a read-only file.
	a.serve("unshare", "--user", "--map-user=1000", "--map-group=1000", bin+"/code-server",
		"--bind-addr", "127.0.0.1:"+a.port, "--auth", "none",
		"--disable-telemetry", "--disable-update-check", "--disable-workspace-trust", "project")
	return a
}

const feeReport = `import fees

print(fees.berth_fee_75(2), fees.RATE)
`

// fees is a file of 300 lines.
func fees() string {
	var code strings.Builder
	for n := 1; n < 100; n++ {
		fmt.Fprintf(&code, "def berth_fee_%d(nights):\n    return nights * RATE + %[1]d\n\n", n)
	}
	return code.String() + "\n# Per night.\nRATE = 10\n"
}

func TestCodeServer(t *testing.T) {
	a := startCodeServer(t)
	j := newJob(t, a.url, "--tools", "browser,flows")
	j.limit(11)
	awaitFile := func(name, want string) {
		t.Helper()
		testkit.Eventually(t, name+" is written", func() bool { return a.read(name) == want })
	}

	j.run("goto %s && wait --text report.py --timeout 120000 && snapshot", a.url)
	j.run("click fees.py && wait --text berth_fee_1 --timeout 60000")
	testkit.Contains(t, j.last, " partial")
	// The cursor is on the third line while the whole file is searched, and what is typed next must land there.
	j.run("click 'code editor' && press Control+Home && press ArrowDown --count 2")
	testkit.Contains(t, j.run("snapshot --find 'RATE + 75'"), `textbox "code editor"`, "return nights * RATE + 75")
	testkit.Contains(t, j.run("type %s && press Control+s", "# Berths."), `into textbox "code editor"`)
	awaitFile("project/fees.py", strings.Replace(fees(), "\n\n", "\n# Berths.\n", 1))
	edited := strings.NewReplacer("RATE + 75\n", "RATE + 1000\n", "RATE = 10", "RATE = 12").Replace(fees())
	j.run("fill 'code editor' %s && press Control+s", edited)
	awaitFile("project/fees.py", edited)

	j.run("click %s", j.ref(`tab "Search`))
	j.run("fill 'Search: Type Search Term' RATE 'Replace: Type replace term' NIGHTLY && wait --text '101 results in 2 files' && " +
		"click 'Replace All'")
	j.run("click %s", j.refAfter("dialog", `button "Replace"`))
	awaitFile("project/fees.py", strings.ReplaceAll(edited, "RATE", "NIGHTLY"))
	awaitFile("project/report.py", strings.ReplaceAll(feeReport, "RATE", "NIGHTLY"))

	j.run("click 'Toggle Panel'")
	testkit.Contains(t, j.run("type %s && wait --text '1024 12'", "python3 report.py\n"), `+ "1024 12"`)

	saved := saveJob(j, map[string]string{"name": "NIGHTLY"})
	for _, name := range []string{"NIGHTLY", "TARIFF"} {
		a = startCodeServer(t)
		saved.runOn(a, true, "name="+name)
		awaitFile("project/fees.py", strings.ReplaceAll(edited, "RATE", name))
		awaitFile("project/report.py", strings.ReplaceAll(feeReport, "RATE", name))
	}

	a = startCodeServer(t)
	if err := os.Chmod(filepath.Join(a.dir, "project/fees.py"), 0o400); err != nil {
		t.Fatal(err)
	}
	testkit.Contains(t, saved.runOn(a, false), "press Control+s) failed")
}
