package setup_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/deckhand/deckhand/internal/driver/browser/relay"
	"github.com/deckhand/deckhand/internal/testkit"
)

func TestTheExtensionIsInstalledMendedAndRemoved(t *testing.T) {
	t.Parallel()
	user := testkit.NewUser(t, "DECKHAND_BROWSER=/no/browser")
	told := user.Run("extension", "register", "--browser", "edge")
	testkit.Contains(t, told, "edge://extensions", "Load unpacked")
	told += "\n" + user.Run("extension", "install", "--user-data-dir", "other profile")
	var written []string
	for line := range strings.Lines(told) {
		if path, is := strings.CutPrefix(strings.TrimSpace(line), "wrote "); is {
			written = append(written, path)
		}
	}
	manifest := filepath.Join(user.WorkDir, "other profile", "NativeMessagingHosts", relay.HostName+".json")
	if len(written) != 4 || written[3] != manifest {
		t.Fatalf("it wrote %q", written)
	}

	if os.Remove(manifest) != nil || os.WriteFile(filepath.Join(written[0], "popup.html"), nil, 0o600) != nil {
		t.Fatal("what it wrote is not there")
	}
	testkit.Contains(t, user.Try("doctor").Out, "**extension files**, **FAULT**", "**extension host**, **FAULT**",
		"no browser with it is running")
	testkit.Contains(t, user.Try("doctor", "--fix").Out, "**extension files**, fixed", "**extension host**, ok")

	testkit.Contains(t, user.Run("extension", "uninstall"), written...)
	for _, path := range written {
		if _, err := os.Stat(path); err == nil {
			t.Error(path, "is still there")
		}
	}
	testkit.Contains(t, user.Run("extension", "uninstall"), "nothing changed")
}

func TestTheHostFindsAnUnusualHomeAndServesOneOrigin(t *testing.T) {
	t.Parallel()
	home := filepath.Join(t.TempDir(), "it's $HOME 的家 "+strings.Repeat("long ", 20))
	user := testkit.NewUser(t, "DECKHAND_HOME="+home)
	user.Run("extension", "install")
	if err := os.MkdirAll(filepath.Join(home, "flows"), 0o700); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(filepath.Join(home, "flows", "triggers.json"), []byte(`{"version":1,"triggers":{"clip":{"menu":"Clip it"}}}`),
		0o600); err != nil {
		t.Fatal(err)
	}
	start := func(origin string) (string, error) {
		host := exec.Command(filepath.Join(home, "extension-host"), origin)
		host.Env = []string{"HOME=" + user.WorkDir, testkit.RaceOptions()} // a browser knows nothing of DECKHAND_HOME
		output, err := host.CombinedOutput()
		return string(output), err
	}
	if greeting, err := start(relay.Origin); err != nil || !strings.Contains(greeting, "Clip it") {
		t.Errorf("the host said %q: %v", greeting, err)
	}
	if refusal, err := start("chrome-extension://" + strings.Repeat("a", 32) + "/"); err == nil ||
		!strings.Contains(refusal, "only deckhand's own extension") {
		t.Errorf("the host said %q to another extension", refusal)
	}
}
