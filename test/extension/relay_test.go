// Package extension_test loads the real extension, with the real host, into a real browser.
package extension_test

import (
	"os"
	"testing"

	"github.com/deckhand/deckhand/internal/testkit"
)

type args = testkit.Args

func TestMain(m *testing.M) { os.Exit(testkit.Main(m)) }

func TestAnAgentWorksInTheBackground(t *testing.T) {
	user := testkit.NewUser(t)
	user.Chrome()
	site := testkit.Page(t, `<button onclick="report('saved')">Save</button>`)
	agent := user.Agent("--cdp", "extension")
	agent.Open(site.URL)
	agent.Run("click Save")
	site.Expect("saved")
}
