//go:build slow

package ui_test

import (
	"fmt"
	"os/exec"
	"testing"

	"github.com/deckhand/deckhand/internal/testkit"
)

func TestPickingInAWindowOfItsOwn(t *testing.T) {
	screen := testkit.Display(t)
	user := testkit.NewUser(t, screen)
	site := testkit.Page(t, `<title>Own window</title><button id="all" style="`+everywhere+`" onclick="report('clicked')">Go</button>`)
	d := desk{T: t, user: user, ui: user.Chrome("--headless").UI()}
	d.beginMarking("Whole")
	d.ui.Choose("Where", "In a window of its own")
	d.ui.Fill("Address to open", site.URL)
	d.ui.Click("Open")
	d.ui.Sees("Own window", "Click the element in the page.")

	click := exec.Command("xdotool", "search", "--sync", "--onlyvisible", "--name", "Own window",
		"mousemove", "--window", "%1", "--sync", "300", "300", "click", "1")
	click.Env = []string{screen}
	if output, err := click.CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, output)
	}
	d.ui.Sees(fmt.Sprintf("%s/ · #all", site.URL))
	user.Run("--session", "window", "click", "Whole")
	site.Expect("clicked")
}
