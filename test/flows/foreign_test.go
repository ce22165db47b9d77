package flows_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/deckhand/deckhand/internal/testkit"
)

const xbrowserRecording = `name: order
startUrl: SITE/shop
events:
  - {type: page_load, data: {url: "SITE/shop"}}
  - {type: click, selector: "tr:nth-child(2) button"}
  - {type: focus, selector: "#name"}
  - {type: keypress, selector: "#name", data: {key: A}}
  - {type: type, selector: "#name", data: {value: A}}
  - {type: type, data: {selector: "#name", value: Ann}}
  - {type: input, selector: "#size", data: {value: Large}}
  - {type: scroll, data: {scrollX: 0, scrollY: 40}}
  - {type: click, selector: "#gift"}
  - {type: keypress, selector: "#name", data: {key: Enter}}
`

const devtoolsRecording = `{"title": "order", "steps": [
  {"type": "setViewport", "width": 900, "height": 700, "deviceScaleFactor": 1, "isMobile": false, "hasTouch": false, "isLandscape": false},
  {"type": "navigate", "url": "SITE/shop", "assertedEvents": [{"type": "navigation"}]},
  {"type": "click", "selectors": [["tr:nth-of-type(2) button"], ["xpath///tr[2]/td[3]/button"]], "offsetX": 3, "offsetY": 3},
  {"type": "waitForExpression", "expression": "basket.textContent"},
  {"type": "change", "selectors": [["aria/Your name"], ["#old-id"]], "value": "Ann"},
  {"type": "change", "selectors": ["pierce/#size"], "value": "Large"},
  {"type": "keyDown", "key": "Tab"}, {"type": "keyUp", "key": "Tab"},
  {"type": "click", "selectors": [["aria/Gift wrap[role=\"checkbox\"]"]], "offsetX": 3, "offsetY": 3},
  {"type": "click", "selectors": [["text/Place order"]], "offsetX": 3, "offsetY": 3,
    "assertedEvents": [{"type": "navigation", "url": "SITE/order"}]},
  {"type": "waitForElement", "selectors": ["h1"]}]}`

const chromeV2 = `{"flows": [{"id": "f1", "name": "order", "version": 1,
  "variables": [{"key": "who", "default": "Ann"}, {"key": "gift", "type": "boolean", "default": true},
    {"key": "rows", "type": "array", "default": ["2"]}],
  "subflows": {"each": {"nodes": [{"id": "s", "type": "click",
    "config": {"target": {"candidates": [{"type": "css", "value": "tr:nth-child({row}) button"}]}}}]}},
  "nodes": [
    {"id": "buy", "type": "click", "config": {"target": {"candidates": [{"type": "aria", "value": "button[name=Place order]"}]}}},
    {"id": "go", "type": "navigate", "config": {"url": "SITE/shop"}},
    {"id": "add", "type": "foreach", "config": {"listVar": "rows", "itemVar": "row", "subflowId": "each"}},
    {"id": "who", "type": "fill", "config": {"target": {"candidates": [{"type": "css", "value": "#name"}]}, "value": "{who}"}},
    {"id": "size", "type": "fill", "config": {"target": {"candidates": [{"type": "attr", "value": "[name=size]"}]}, "value": "Large"}},
    {"id": "if", "type": "if", "config": {"condition": {"var": "gift"}}},
    {"id": "gift", "type": "click", "config": {"target": {"candidates": [{"type": "css", "value": "#gift"}]}}},
    {"id": "read", "type": "extract", "config": {"selector": "h1", "saveAs": "thanks"}}],
  "edges": [{"from": "go", "to": "add"}, {"from": "add", "to": "who"}, {"from": "who", "to": "size"}, {"from": "size", "to": "if"},
    {"from": "if", "to": "gift", "label": "true"}, {"from": "if", "to": "buy", "label": "false"},
    {"from": "gift", "to": "buy"}, {"from": "buy", "to": "read"}]}]}`

func TestOtherToolsFormats(t *testing.T) {
	user, s := newUser(t), newShop(t)
	write := func(name, text string) { user.Write(name, strings.ReplaceAll(text, "SITE", s.URL)) }
	for name, text := range map[string]string{"x.yaml": xbrowserRecording, "devtools.json": devtoolsRecording, "v2.json": chromeV2} {
		write(name, text)
		user.Run("replay", name)
		s.expect(t, added, ordered)
	}
	user.Run("flow", "import", "v2.json")
	testkit.Contains(t, user.Run("flow", "run", "v2", "--var", "gift=no", "--var", "who=Bo"), `{"thanks":"Thank you, Bo"}`)
	s.expect(t, added, "order Birch for Bo, Large, gift off")

	write("v3.json", `{"schemaVersion": 3, "id": "f", "entryNodeId": "a",
		"edges": [{"from": "a", "to": "b"}, {"from": "b", "to": "c"}], "nodes": [
		{"id": "a", "kind": "navigate", "config": {"url": "SITE/shop"}, "policy": {"retry": {"retries": 2}}},
		{"id": "b", "kind": "triggerEvent", "config": {}}, {"id": "c", "kind": "assert", "config": {"assert": {"textPresent": "Trees"}}}]}`)
	testkit.Contains(t, fails(t, user, "flow", "import", "v3.json"), "UNSUPPORTED", `the node "b", triggerEvent`, "--partial")
	testkit.Contains(t, user.Run("flow", "import", "v3.json", "--partial"), `the node "b"`, "with 2 steps")
	testkit.Contains(t, user.Run("flow", "show", "v3"), "retries: 2")

	write("login.yaml", "startUrl: SITE\nevents: [{type: type, selector: '#password', data: {value: made-up-word}}]")
	user.Run("flow", "import", "login.yaml")
	testkit.Lacks(t, user.Run("flow", "show", "login"), "made-up-word")

	testkit.Contains(t, user.Run("filter", "x.yaml", "clean.yaml"), "kept 9 of 10 events")
	testkit.Contains(t, user.Run("extract", "clean.yaml"), "7 of 9 events")
	summary, _ := os.ReadFile(filepath.Join(user.WorkDir, "clean-summary.json"))
	testkit.Contains(t, string(summary), `"keyEventsCount": 7`, `"selector": "#gift"`)
	testkit.Contains(t, fails(t, user, "convert", "v2", "v2.py"), "for_each, branches, loops")
}
