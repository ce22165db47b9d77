package ui_test

import (
	"os"
	"testing"

	"github.com/deckhand/deckhand/internal/testkit"
)

func TestMain(m *testing.M) { os.Exit(testkit.Main(m)) }

func TestALinkAdmitsOneTab(t *testing.T) {
	t.Parallel()
	user := testkit.NewUser(t)
	chrome := user.Chrome()
	link := user.Run("ui", "--print-url")
	first := testkit.UI{View: chrome.Open(link)}
	first.Click("Settings")
	first.Inspect("settings")
	first.Choose("Language", "zh")
	first.Eval(`location.reload()`)
	first.Sees("外观")
	first.Choose("语言", "en")

	testkit.UI{View: chrome.Open(link)}.Sees("This tab needs a new link")
	user.Run("daemon", "stop")
	first.Sees("deckhand has stopped")
}

func TestTheSidePanelConnects(t *testing.T) {
	t.Parallel()
	panel := testkit.NewUser(t).Chrome().SidePanel()
	panel.Click("Settings")
	panel.Sees("This browser")
}
