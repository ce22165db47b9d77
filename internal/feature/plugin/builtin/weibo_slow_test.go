//go:build slow

package builtin_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/deckhand/deckhand/internal/testkit"
)

func TestStandaloneLoginWaitsForTheScan(t *testing.T) {
	w := newWorld(t)
	ended := make(chan testkit.Outcome)
	go func() { ended <- w.Try("--standalone", "wb", "login") }()
	testkit.Eventually(t, "the code is shown", func() bool {
		_, err := os.Stat(filepath.Join(w.Home, "downloads", "wb-login.png"))
		return err == nil
	})
	w.with(func() { w.isScanned = true })
	outcome := <-ended
	testkit.Contains(t, outcome.Err+outcome.Out, "█ ▄▄▄▄▄ █", `"logged_in": true`)
}

func TestCopyIsAnOrdinaryPlugin(t *testing.T) {
	w := newWorld(t)
	w.Run("create", "mine", "--template", "weibo")
	testkit.Contains(t, w.Run("plugin", "install", "./mine", "--yes"),
		"deckhand mine login|status|logout|hot|feed|search|post|user|publish|comment|like")
	w.signIn("mine.plugin")
	testkit.Contains(t, w.Run("mine", "hot"), "咖啡节")
}
