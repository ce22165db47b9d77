package chrome_test

import (
	"bytes"
	"encoding/base64"
	"fmt"
	"image"
	"image/gif"
	_ "image/jpeg"
	_ "image/png"
	"os"

	"github.com/deckhand/deckhand/internal/testkit"
)

func acting(a agent) {
	site := a.visit(`<input id="name" aria-label="Name"><input id="code" maxlength="2">
<input id="pin" type="password"><input id="agree" type="checkbox">
		<select><option>Red<option value="g">Green</select><button id="off" disabled>Off</button>
		<button id="go" onclick="report([event.detail, event.shiftKey, event.isTrusted])">Go</button>
<button id="ask" onclick="report(prompt('Who?'))">Ask</button>
		<button id="leave" onclick="setTimeout(() => location = '/status?code=200', 100)">Leave</button>`)
	a.do("chrome_click_element", args{"ref": a.ref(`"Go"`), "modifiers": args{"shiftKey": true}}).
		is("clickMethod", "ref", "elementInfo.tagName", "BUTTON", "navigationOccurred", false)
	a.do("chrome_click_element", args{"selector": "//button[@id='go']", "selectorType": "xpath", "double": true})
	a.fails("NOT_ACTIONABLE", "chrome_click_element", args{"selector": "#off"})
	a.do("chrome_click_element", args{"selector": "#ask"}).has("message", "Who?", "chrome_handle_dialog")
	a.do("chrome_handle_dialog", args{"action": "accept", "promptText": "Ann"}).is("action", "accept")
	a.fails("NOT_FOUND", "chrome_handle_dialog", args{"action": "dismiss"})
	site.Expect("1,true,true", "1,false,true", "2,false,true", "Ann")

	a.do("chrome_fill_or_select", args{"selector": "#name", "value": 42}).is("elementInfo.id", "name")
	a.do("chrome_fill_or_select", args{"selector": "#agree", "value": true})
	a.do("chrome_fill_or_select", args{"selector": "select", "value": "g"})
	a.fails("NOT_ACTIONABLE", "chrome_fill_or_select", args{"selector": "#code", "value": "12345"})
	a.do("chrome_keyboard", args{"selector": "#name", "keys": "Ctrl+A, Delete"}).is("results.1.keyCombination", "Delete")
	a.do("chrome_keyboard", args{"keys": "Hello, 世界"})
	a.fails("INVALID_ARGUMENT", "chrome_keyboard", args{"keys": "Ctrl+Entr"})
	equal(a.t, a.eval(`[...document.querySelectorAll('#name,select')].map(e => e.value) + agree.checked`), "Hello, 世界,gtrue")
	a.do("chrome_click_element", args{"selector": "#go"})
	a.fails("NOT_ACTIONABLE", "chrome_keyboard", args{"keys": "nowhere"})

	a.user.Pipe("s3cret-pin-77", "secret", "set", "pin", "--domain", "127.0.0.1")
	testkit.Lacks(a.t, a.do("chrome_fill_or_select", args{"selector": "#pin", "value": "secret:pin"}).text, "s3cret")
	a.fails("SECURITY_DENY", "chrome_javascript", args{"code": "return pin.value"})
	a.fails("SECURITY_DENY", "chrome_inject_script", args{"type": "MAIN", "jsScript": "pin.value"})
	a.fails("SECURITY_DENY", "chrome_userscript", args{"action": "create", "args": args{"script": "return pin.value", "mode": "once"}})
	ref := a.ref(`"Go"`)
	a.do("chrome_click_element", args{"selector": "#leave", "waitForNavigation": true}).
		is("navigationOccurred", true).has("message", "Status 200")
	a.fails("STALE_REF", "chrome_click_element", args{"ref": ref})
}

func computer(a agent) {
	site := a.visit(`<style>body{margin:0;height:3000px;width:3000px} div{position:absolute;width:100px;height:100px;top:0}</style>
		<div role="button" draggable="true" style="left:0" ondragstart="event.dataTransfer.setData('text','card')">Card</div>
		<div role="button" style="left:200px" ondragover="event.preventDefault()"
ondrop="report(event.dataTransfer.getData('text'))">Bin</div>
		<div role="button" id="pad" style="left:400px" onmouseenter="this.title='hovered'"
oncontextmenu="report('menu');return false" onclick="event.detail == 3 && report('triple')">Pad</div>
		<p style="margin:150px 0 2000px"><input aria-label="One" id="one"><input aria-label="Two" id="two"></p>
<button id="far">Far</button>`)
	use := func(action string, given args) reply {
		a.t.Helper()
		given["action"] = action
		return a.do("chrome_computer", given).is("action", action)
	}
	at := func(x, y int) args { return args{"x": x, "y": y} }
	use("hover", args{"coordinates": at(450, 50)})
	equal(a.t, a.eval("pad.title"), "hovered")
	use("left_click", args{"selector": "#pad"}).is("coordinates.x", 450)
	use("double_click", args{"selector": "#pad"})
	use("triple_click", args{"coordinates": at(450, 50)})
	use("right_click", args{"ref": a.ref(`"Pad"`)})
	use("left_click_drag", args{"startRef": a.ref(`"Card"`), "ref": a.ref(`"Bin"`)}).is("end.x", 250)
	use("left_click_drag", args{"startCoordinates": at(50, 80), "coordinates": at(250, 80)})
	site.Expect("triple", "menu", "card", "card")
	a.fails("INVALID_ARGUMENT", "chrome_computer", args{"action": "left_click", "coordinates": at(9000, 1)})

	one, two := a.ref(`"One"`), a.ref(`"Two"`)
	use("fill_form", args{"elements": []args{{"ref": one, "value": "first"}, {"ref": two, "value": 2}}}).is("filled", 2)
	use("fill", args{"ref": two, "value": "abc"})
	use("type", args{"ref": one, "text": "!!!"}).is("length", 3)
	use("key", args{"text": "Backspace", "repeat": 2})
	equal(a.t, a.eval("one.value + two.value"), "first!abc")
	use("key", args{"ref": two, "text": "cmd+a Backspace"})
	a.do("chrome_keyboard", args{"keys": "1+1"})
	equal(a.t, a.eval("two.value"), "1+1")
	use("wait", args{"text": "Pad"}).is("matched", true)
	use("wait", args{"duration": 0.01})
	a.fails("TIMEOUT", "chrome_computer", args{"action": "wait", "text": "Pad", "appear": false, "timeout": 50})

	use("scroll", args{"coordinates": at(600, 300), "scrollAmount": 2}).is("deltaY", 200)
	a.do("chrome_scroll", args{"direction": "up", "amount": 500}).is("deltaY", -200)
	use("scroll_to", args{"selector": "#far"})
	a.do("chrome_read_page", nil).has("pageContent", "Far")
	a.do("chrome_viewport_control", args{"scrollX": 10, "scrollY": 20}).is("scrollX", 10, "scrollY", 20)
	use("resize_page", args{"width": 900, "height": 500})
	equal(a.t, a.eval("innerWidth"), "900")
	a.do("chrome_viewport", args{"width": 800, "height": 600}).is("width", 800)
	a.do("chrome_zoom", args{"zoom": 2}).is("width", 400, "zoom", 2)
	a.do("chrome_set_viewport", args{"width": 1000, "zoom": 1}).is("width", 1000, "height", 600, "zoom", 1)
}

func (r reply) picture() image.Image {
	r.t.Helper()
	data, _ := base64.StdEncoding.DecodeString(r.at("base64Data"))
	picture, _, err := image.Decode(bytes.NewReader(data))
	if err != nil {
		r.t.Fatal(err)
	}
	return picture
}

func (r reply) file(path string) []byte {
	r.t.Helper()
	data, err := os.ReadFile(r.at(path))
	if err != nil {
		r.t.Fatal(err)
	}
	return data
}

// hue names the strongest channel at a point.
func hue(picture image.Image, x, y int) string {
	r, g, b, _ := picture.At(x, y).RGBA()
	return map[uint32]string{r: "red", g: "green", b: "blue"}[max(r, g, b)]
}

func pictures(a agent) {
	site := a.visit(`<html style="scrollbar-width:none"><body style="margin:0;height:1500px;background:blue">
		<div id="box" style="margin-left:200px;width:100px;height:50px;background:red" onclick="report('hit')"></div>`)
	a.do("chrome_viewport", args{"width": 800, "height": 600})
	equal(a.t, hue(a.do("chrome_computer", args{"action": "screenshot"}).is("mimeType", "image/jpeg").picture(), 250, 25), "red")
	if result, _ := a.Try("chrome_screenshot", args{"storeBase64": true}); len(result.Content) != 2 {
		a.t.Error("the picture is no image block")
	}
	a.do("chrome_computer", args{"action": "zoom", "region": args{"x0": 200, "y0": 0, "x1": 300, "y1": 50}}).is("width", 300, "height", 150)
	equal(a.t, hue(a.do("chrome_screenshot", args{"storeBase64": true, "width": 400}).is("width", 400).picture(), 125, 12), "red")
	a.do("chrome_computer", args{"action": "left_click", "coordinates": args{"x": 125, "y": 12}})
	site.Expect("hit")
	for want, given := range map[string]args{
		"png 100x50":    {"elementSelector": "#box", "name": "../box"},
		"jpeg 800x1500": {"fullPage": true, "format": "jpeg"},
	} {
		saved := a.do("chrome_screenshot", given).is("fileSaved", true).has("fullPath", a.user.Home+"/downloads/")
		size, format, _ := image.DecodeConfig(bytes.NewReader(saved.file("fullPath")))
		equal(a.t, fmt.Sprintf("%s %dx%d", format, size.Width, size.Height), want)
	}
}

func recordings(a agent) {
	site := a.visit(`<body style="background:red"><button onclick="document.body.style.background='blue'">Paint</button>
		<input type="file" onchange="report(this.files[0].type)">
<script>for (const end = performance.now() + 80; performance.now() < end;);</script>`)
	record := func(given args) reply { a.t.Helper(); return a.do("chrome_gif_recorder", given) }
	record(args{"action": "auto_start", "width": 200, "enhancedRendering": args{"labels": true}}).is("isRecording", true)
	a.fails("BUSY", "chrome_gif_recorder", args{"action": "start"})
	a.do("chrome_click_element", args{"selector": "button"})
	record(args{"action": "capture", "annotation": "Done"}).is("frameCount", 3)
	saved := record(args{"action": "stop", "filename": "paint"}).has("filename", "paint").file("fullPath")
	recording, err := gif.DecodeAll(bytes.NewReader(saved))
	if err != nil || len(recording.Image) != 3 || recording.Config.Width != 200 {
		a.t.Fatalf("the GIF is wrong: %v", err)
	}
	equal(a.t, hue(recording.Image[0], 150, 40)+" "+hue(recording.Image[1], 150, 40), "red blue")
	record(args{"action": "export", "download": false, "selector": "input"})
	site.Expect("image/gif")
	record(args{"action": "start", "fps": 30, "maxFrames": 3, "durationMs": 60000, "width": 100})
	testkit.Eventually(a.t, "the recording has ended", func() bool { return record(args{"action": "status"}).at("isRecording") == "false" })
	record(args{"action": "stop"}).is("frameCount", 3, "mode", "fixed_fps")
	record(args{"action": "clear"}).is("frameCount", 0)
	a.fails("NOT_FOUND", "chrome_gif_recorder", args{"action": "export"})

	a.fails("NOT_FOUND", "performance_stop_trace", nil)
	a.do("performance_start_trace", args{"reload": true})
	a.fails("BUSY", "performance_analyze_insight", nil)
	stopped := a.do("performance_stop_trace", args{"filenamePrefix": "load"}).is("tracingCompleted", true).has("metrics", "JSHeapUsedSize")
	testkit.Contains(a.t, string(stopped.file("saved.fullPath")[:100]), "traceEvents")
	if insight := a.do("performance_analyze_insight", nil); insight.number("insight.longestTask") < 80 {
		a.t.Errorf("the long task is missing: %s", insight.text)
	}
	a.do("performance_start_trace", args{"autoStop": true, "durationMs": 50})
	a.do("performance_analyze_insight", nil).has("summary", "layout shifts")
}
