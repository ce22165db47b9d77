package ui_test

import (
	"net/http"
	"testing"

	"github.com/deckhand/deckhand/internal/testkit"
)

func TestWhatOutlastsTheDaemon(t *testing.T) {
	t.Parallel()
	user := testkit.NewUser(t)
	chrome := user.Chrome()
	tab := chrome.UI()
	tab.Click("Settings")
	tab.Choose("Theme", "dark")
	tab.Choose("Language", "zh")
	testkit.Eventually(t, "the choices are stored", func() bool {
		return user.Run("ui", "preferences") == `{"theme":"dark","language":"zh"}`
	})
	// The side panel is another origin, as a new port is.
	panel := chrome.SidePanel()
	panel.Await(`document.documentElement.dataset.theme === 'dark'`)
	panel.Click("设置")
	panel.Choose("语言", "en")

	const script = "document.title = 'an hour of work'"
	panel.Click("Managers")
	panel.Click("New userscript")
	panel.Fill("JavaScript or CSS", script)
	for range 2 {
		panel.Press("Escape")
		panel.Sees("Leave without saving?")
		panel.Press("Escape")
		panel.Await(`document.querySelectorAll('dialog[open]').length === 1`)
	}
	user.Run("daemon", "stop")
	if kept := panel.Value("Not saved: script.user.js"); kept != script {
		t.Errorf("the page offers %q", kept)
	}
	panel.Click("Try again")
	if kept := panel.Value("JavaScript or CSS"); kept != script {
		t.Errorf("the editor has %q", kept)
	}
	panel.Fill("Pages", "https://shop.test/*")
	panel.Click("Save")
	panel.Sees("JS · https://shop.test/*")
}

func TestUnderServe(t *testing.T) {
	t.Parallel()
	user, site := testkit.NewUser(t), shop(t)
	server := user.Serve("--tools", "browser,flows")
	testkit.Contains(t, server.Expect(http.StatusNotFound, "POST /api/commands/click", `{"selector": "Order"}`).Body,
		"open one with POST /api/commands/goto")
	save := `{"name": "twice", "yaml": "{version: 1, steps: [back]}"}`
	server.Expect(http.StatusOK, "POST /api/commands/flow/save", save)
	testkit.Contains(t, server.Expect(http.StatusBadRequest, "POST /api/commands/flow/save", save).Body, "or pass `overwrite`")
	server.Expect(http.StatusOK, "POST /api/commands/goto", `{"url": "`+site.URL+`"}`)
	play(t, user,
		scene{"a take-over", func(d desk) {
			testkit.Contains(d, d.ui.Eval(`location.href`), server.URL+"/deckhand-ui/")
			d.ui.Click("Take over")
			d.clickInPicture(giftButton)
			site.Expect("wrapped up")
			testkit.Contains(d, server.Send("POST /api/commands/click", `{"selector": "Order"}`).Body, "a person has paused")
			d.ui.Click("Hand back")
			d.ui.Sees("Idle")
			server.Expect(http.StatusOK, "POST /api/commands/click", `{"selector": "Order"}`)
		}},
		scene{"the builder loads", func(d desk) {
			d.visit("flows/edit/twice")
			d.ui.Place(node("steps.0", ".step"))
		}},
		scene{"a failure's notice covers nothing, and goes", failureNotice},
	)
}

func failureNotice(d desk) {
	d.ui.Click("Take over")
	// The test runs the notices' timers itself.
	d.ui.Eval(`(later => {
		globalThis.due = [];
		globalThis.setTimeout = (work, ms) => ms > 4000 && ms <= 20000 ? due.push(work) : later(work, ms);
	})(setTimeout)`)
	d.ui.Click("Forward")
	d.ui.Sees("no page in that direction")
	d.ui.Inspect("notice")
	d.ui.Await(`document.querySelector('.notices').getBoundingClientRect().top >=
		document.querySelector('.view').getBoundingClientRect().bottom`)
	d.ui.Eval(`due.forEach(work => work())`)
	d.ui.Await(`!document.querySelector('.notices .banner')`)
}
