package ui_test

import (
	"strings"
	"testing"

	"github.com/deckhand/deckhand/internal/driver/cdp/protocol"
	"github.com/deckhand/deckhand/internal/testkit"
)

func TestSteering(t *testing.T) {
	t.Parallel()
	play(t, testkit.NewUser(t),
		scene{"several agents can be told apart", severalAgents},
		scene{"a double click counts once", doubleClicks},
		scene{"a take-over outlasts other views, and Live then follows the agent", takeOverAndFollow},
		scene{"an input method", inputMethod},
		scene{"a recording shows in every view", recordingLeftRunning},
	)
}

func severalAgents(d desk) {
	site := testkit.Page(d, `<title>Desk</title><button onclick="report('began')">Begin</button>`)
	first, second := d.user.Agent(), d.user.Agent()
	first.Open(site.URL)
	second.Open(site.URL)
	ended := make(chan struct{})
	go func() {
		defer close(ended)
		first.Try("browser_run", testkit.Args{"script": "click Begin && wait --url '*#go' && hover Begin"})
	}()
	reported(d.T, site, 1)
	second.Fails("SELECTOR_NOT_FOUND", "browser_click", testkit.Args{"selector": "Pay\u202ella", "timeout": 1})
	d.user.Run("live", "go", strings.Fields(d.user.Run("live", "list"))[0], site.URL+"/#go")
	<-ended

	d.ui.Click("Agent (work) #2")
	d.ui.Await(`document.querySelector('.about h2').innerText.endsWith('#2')`)
	d.ui.Click("Pause")
	d.ui.Await(`[...document.querySelectorAll('.chip .badge')].map(e => e.innerText).join() === 'Idle,Paused'`)
	d.ui.Sees("hover")
	timeline := d.ui.Eval(`[...document.querySelectorAll('.timeline li')]
		.map(li => (li.matches('.step') ? '>' : '') + li.querySelector('b').innerText +
			(li.querySelector('.owner')?.innerText.slice(-3) ?? ''))
		.join()`)
	testkit.Contains(d, timeline, "live pause #2,live go #1,click #2,run #1,>click,>wait,>hover,goto #2,goto #1")
	testkit.Contains(d, d.ui.Text(), `selector="Pay\u{202e}lla"`)
	testkit.Lacks(d, d.ui.Text(), "\u202e")
	d.ui.Inspect("live-agents")
	for _, line := range strings.Split(d.user.Run("live", "list"), "\n") {
		d.user.Run("live", "close", strings.Fields(line)[0])
	}
}

func doubleClicks(d desk) {
	d.user.Run("goto", shop(d.T).URL)
	d.ui.DoubleClick("Pause", func() { d.ui.Place("Resume") })
	d.settled()
	testkit.Contains(d, d.user.Run("live", "list"), "paused")
	d.ui.Click("Resume")
	d.ui.Sees("Idle")
	d.ui.DoubleClick("Take over", func() { d.ui.Place("Hand back") })
	d.settled()
	testkit.Contains(d, d.user.Run("live", "list"), "paused")
	d.ui.Click("Hand back")
	d.ui.Sees("Idle")

	d.user.Run("userscript", "create", "--name", "Plain", "--script", "p { color: red }", "--matches", "https://shop.test/*")
	d.visit("managers")
	d.ui.DoubleClick("Turn off", func() { d.ui.Place("Turn on") })
	d.settled()
	testkit.Contains(d, d.user.Run("userscript", "list"), "disabled")
}

func takeOverAndFollow(d desk) {
	site := testkit.Pages(d, map[string]string{
		"index.html": `<title>Work</title><a href="/help.html" target="_blank" style="` + everywhere + `">Help</a>`,
		"help.html":  `<title>Help</title>`,
	})
	const shown = `document.querySelector('.strip [aria-pressed=true]').innerText`
	d.user.Run("goto", site.URL)
	d.ui.Click("Take over")
	d.ui.Sees("You have control")
	d.ui.Click("Settings")
	d.ui.Sees("You still have control of default")
	d.ui.Inspect("activity")
	d.ui.Reload()
	d.ui.Click("You still have control of default, and its agent waits")
	d.ui.ClickAt(inPicture(d.T, d.ui, orderButton))
	d.ui.Await(shown + ` === 'Help'`)
	d.ui.Click("Hand back")
	d.ui.Await(shown + ` === 'Work\nAgent'`)
	d.ui.Click("Help")
	d.ui.Inspect("live-tabs")
	d.ui.Click("Follow the agent")
	d.ui.Await(shown + ` === 'Work\nAgent'`)
	d.user.Run("session", "close")
}

func inputMethod(d desk) {
	site := testkit.Page(d, `<input style="`+everywhere+`" oninput="if (event.isComposing && event.data) report(event.data)"
		onkeydown="if (event.key === 'Enter') report('sent ' + value)">`)
	d.user.Run("goto", site.URL)
	d.ui.Click("Take over")
	d.ui.ClickAt(inPicture(d.T, d.ui, itemField))
	compose := func(text string) {
		d.ui.Do(protocol.InputIMESetComposition{Text: text, SelectionStart: len(text), SelectionEnd: len(text)})
	}
	compose("sh")
	compose("shui")
	d.ui.Do(protocol.InputInsertText{Text: "水"})
	compose("x")
	compose("") // the person gives that word up
	compose("hu")
	d.ui.Do(protocol.InputInsertText{Text: "壶"})
	d.ui.Press("Enter")
	testkit.Eventually(d, "the field has been sent", func() bool { return strings.Contains(strings.Join(site.Reports(), ","), "sent") })
	testkit.Contains(d, strings.Join(site.Reports(), ","), "sh,shui,", ",hu,", "sent 水壶")
	d.ui.Click("Hand back")
	d.ui.Sees("Idle")
}

func recordingLeftRunning(d desk) {
	d.user.Run("record", "start", shop(d.T).URL)
	d.ui.Click("Managers")
	d.ui.Click("Recording in default")
	d.ui.Fill("Name", "Not A Name")
	d.ui.Click("Stop and save")
	d.ui.Sees("The recording goes on; Discard ends it")
	d.ui.Click("Discard")
	d.ui.Click("css=.danger")
	d.ui.Sees("Start recording")
}
