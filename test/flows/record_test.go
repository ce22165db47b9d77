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
	user.Run("type Name Ann李 && type Password made-up-word && press Size ArrowDown && click Gift && upload Scan scan.txt && " +
		"press Name Enter")
	user.Run("click Inside && click Terms && click Agree && switch-tab 0 && dblclick Twice && dialog true && goto " + site.URL +
		"/last.html && click Finish")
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

const deskPage = `<style>li ul, .act { display: none } li ul { position: absolute; margin: 0; background: white } tr { height: 30px }
	li:hover > ul { display: block } tr:hover .act { display: inline } #card, #done { user-select: none }</style>
	<ul><li><span id="file">File</span><ul><li><span id="export">Export</span>
		<ul><li><button id="pdf" onclick="report('pdf')">As PDF</button></ul></ul></ul>
	<button id="account" onmouseenter="setTimeout(openMenu, 50)">Account</button>
	<table><tr><td id="alder">Alder<td><button class="act" onclick="report('cut alder')">Cut</button>
		<tr><td id="birch">Birch<td><button class="act" id="cut" onclick="report('cut birch')">Cut</button></table>
	<p><span id="first">Words to</span> select <span id="last">with the mouse</span></p>
	<label>City <input id="city" onchange="report(value)"></label>
	<button id="pick" onclick="report('shift ' + event.shiftKey)">Pick</button>
	<div id="card" onpointerdown="window.carried = true">Card</div>
	<div id="done" onpointerup="report('dropped ' + window.carried)">Done</div>
	<div id="pane" style="height: 60px; overflow: auto" onscroll="scrollTop + clientHeight >= scrollHeight && report('bottom')">
		<p style="height: 300px">Terms</p></div>
	<button id="step" onclick="history.pushState(0, '', '#step')">Step</button> <a id="help" href="help.html">Help</a>
	<script>
		onpopstate = () => report('back');
		function openMenu() {
			if (window.leave) return;
			document.body.insertAdjacentHTML('beforeend',
				'<div style="position: absolute; left: 90px; top: ' + account.offsetTop + 'px"><button id="leave">Leave</button></div>');
			leave.onclick = () => { report('left'); leave.parentNode.remove() };
		}
	</script>`

func TestRecordingRawInput(t *testing.T) {
	const shift = 8
	p, user := newPerson(t)
	site := testkit.Pages(t, map[string]string{"desk.html": deskPage,
		"help.html": `<button id="thanks" onclick="report('thanks')">Thanks</button>`})
	user.Run("record", "start", site.URL+"/desk.html")
	p.turnTo("/desk.html")
	p.moveTo("file")
	p.moveTo("export")
	p.click("pdf", "left", 0)
	p.moveTo("account")
	p.click("leave", "left", 0)
	p.moveTo("alder")
	p.moveTo("birch")
	p.click("cut", "left", 0)
	p.drag("first", "last")
	p.click("city", "left", 0)
	p.compose("beijing", "北京")
	p.click("pick", "left", shift)
	p.drag("card", "done")
	p.moveTo("pane")
	p.scroll(900)
	p.await("pane.scrollTop + pane.clientHeight >= pane.scrollHeight")
	p.click("step", "left", 0)
	p.goBack()
	p.await("!location.hash")
	p.click("help", "middle", 0)
	p.turnTo("/help.html")
	p.click("thanks", "left", 0)
	once := []string{"pdf", "left", "cut birch", "北京", "shift true", "dropped true", "bottom", "back", "thanks"}
	site.Expect(once...)

	user.Run("record", "stop", "desk")
	text := user.Run("flow", "show", "desk")
	testkit.Lacks(t, text, "beijing", "name: Alder", "id: first", "press", "new-tab")
	user.Run("--session", "other", "flow", "run", "desk")
	site.Expect(append(once, once...)...)
	if t.Failed() {
		t.Log(text)
	}
}

func TestRecordingIsRefusedWhileADialogIsOpen(t *testing.T) {
	user := newUser(t)
	user.Run("goto " + testkit.Page(t, `<button onclick="confirm('Sure?')">Ask</button>`).URL + " && click Ask")
	testkit.Contains(t, fails(t, user, "record", "start"), "DIALOG_OPEN", "Sure?")
	testkit.Contains(t, user.Run("record", "status"), "not recording")
	user.Run("dialog", "true")
	user.Run("record", "start")
}
