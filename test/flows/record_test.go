package flows_test

import (
	"testing"

	"github.com/deckhand/deckhand/internal/testkit"
)

// The person is played by commands, whose input the page cannot tell from a person's.
func TestRecording(t *testing.T) {
	user := newUser(t)
	site := testkit.Pages(t, map[string]string{
		"index.html": `<form action="second.html" onsubmit="report([who.value, word.value, size.value, gift.checked, scan.files[0].name])">
			<label>Name <input id="who"></label> <label>Password <input id="word" type="password"></label>
			<label>Size <select id="size"><option>Small<option>Large</select></label> <label><input id="gift" type="checkbox"> Gift</label>
			<label>Scan <input id="scan" type="file"></label> <button>Send</button></form>`,
		"second.html": `<iframe src="{{OTHER}}/frame.html"></iframe><a href="popup.html" target="_blank">Terms</a>
			<button ondblclick="report(confirm('Sure?'))">Twice</button>`,
		"frame.html": `<button onclick="report('in the frame')"><b>Inside</b></button>`,
		"popup.html": `<button onclick="report('agreed')">Agree</button>`,
		"last.html":  `<button onclick="report('last')">Finish</button>`,
	})
	user.Write("scan.txt", "a scan")
	user.Run("record", "start", site.URL)
	user.Run("type Name Ann李 && type Password made-up-word && press Size ArrowDown && click Gift && upload Scan scan.txt && press Name Enter")
	user.Run("click Inside && click Terms && click Agree && switch-tab 0 && dblclick Twice && dialog true && goto " + site.URL + "/last.html && click Finish")
	testkit.Contains(t, user.Run("record", "status"), "recording: ")
	testkit.Contains(t, fails(t, user, "record", "stop", "Bad Name"), "The recording goes on")
	user.Run("record", "stop", "visit", "--var", "who=Ann李")
	testkit.Contains(t, user.Run("record", "status"), "not recording")
	text := user.Run("flow", "show", "visit")
	testkit.Contains(t, text, "path: /second.html", "frame: /frame.html")
	testkit.Lacks(t, text, "made-up-word")

	// In the same session, whose tabs have other numbers by now.
	user.Run("new-tab", "about:blank")
	user.Run("flow", "run", "visit", "--var", "who=Bo", "--var", "password=other-word")
	site.Expect(
		"Ann李,made-up-word,Large,true,scan.txt", "in the frame", "agreed", "true", "last",
		"Bo,other-word,Large,true,scan.txt", "in the frame", "agreed", "true", "last",
	)
	if t.Failed() {
		t.Log(text)
	}
}
