package foreign

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/deckhand/deckhand/internal/feature/flow"
)

// recording writes DevTools Recorder JSON, which has no variables: each stands for its default.
func (e *exporter) recording() (string, error) {
	steps := []object{}
	for step := range e.plainSteps() {
		steps = slices.Concat(steps, e.recorded(step), e.recordedChecks(step.Expect))
	}
	text, err := json.MarshalIndent(object{"title": cmp.Or(e.flow.Description, e.flow.Name), "steps": steps}, "", "  ")
	return string(text) + "\n", err
}

func (e *exporter) fixed(key string, value any) string {
	values := flow.Values{}
	for _, part := range e.parts(value) {
		if part.Path == nil {
			continue
		}
		if v := e.flow.Variable(part.Path[0]); v != nil && v.Default != nil {
			values[v.Name] = v.Default
		} else {
			e.lose("uses a variable that has no default")
		}
	}
	expanded, _ := values.Expand(map[string]any{key: flow.Text(value)}) // what it lacks has been named
	text := objectOf(expanded).text(key)
	if strings.HasPrefix(text, "secret:") {
		e.lose("uses a stored secret")
	}
	return text
}

func xpathString(text string) string {
	return `concat("", "` + strings.ReplaceAll(text, `"`, `", '"', "`) + `")`
}

func (e *exporter) selectors(args map[string]any) (selectors []string) {
	d, described := flow.DescriptionOf(args["target"])
	selector, name := e.fixed("", args["selector"]), e.fixed("", d.Name)
	switch {
	case d.Frame != "":
		e.lose("is inside a frame")
	case !described && isCSS(selector):
		return []string{strings.TrimPrefix(selector, "css=")}
	case !described && (strings.HasPrefix(selector, "xpath=") || strings.HasPrefix(selector, "//")):
		return []string{"xpath/" + strings.TrimPrefix(selector, "xpath=")}
	case !described && strings.Contains(strings.TrimPrefix(selector, "text="), "="):
		e.lose("has a kind of selector that is ours alone")
	case !described:
		return []string{"aria/" + strings.TrimPrefix(selector, "text="), "text/" + strings.TrimPrefix(selector, "text=")}
	case d.Within != "" && name != "":
		// Alternatives race there, so one that fits another row must not be among them.
		control := fmt.Sprintf("*[self::a or self::button or self::input or @role][normalize-space()=%[1]s or @aria-label=%[1]s or "+
			"@value=%[1]s]", xpathString(name))
		texts, others := d.WithinTexts(), ""
		for _, text := range texts[1:] {
			others += fmt.Sprintf("[.//text()[normalize-space()=%s]]", xpathString(e.fixed("", text)))
		}
		return []string{fmt.Sprintf("xpath///*[text()[normalize-space()=%s]]/ancestor::*[.//%s or %s][1]%s//%[2]s",
			xpathString(e.fixed("", texts[0])), control, isItem, others)}
	case d.TestID+d.ID+d.Field == "" && name != "" && d.Among < 2 && d.Role != "":
		return []string{fmt.Sprintf("aria/%s[role=%q]", name, d.Role)}
	case cssFor(d) == "":
		return []string{"aria/" + name}
	}
	return []string{e.fixed("", cssFor(d))}
}

func (e *exporter) recorded(step *flow.Step) []object {
	args := step.Args
	on := func(kind string, pairs ...any) object {
		o := object(newStep("", nil, pairs...).Args)
		o["type"], o["selectors"] = kind, e.selectors(args)
		return o
	}
	keys := func(chord string) (events []object) {
		names := strings.Split(strings.Replace(chord, "++", "+Add", 1), "+")
		for _, name := range names {
			events = append(events, object{"type": "keyDown", "key": name})
		}
		for _, name := range slices.Backward(names) {
			events = append(events, object{"type": "keyUp", "key": name})
		}
		return events
	}
	switch name := step.Command; {
	case step.Kind == flow.KindAssert:
		return e.recordedChecks(step.Test)
	case !e.onlyHas(step, "target selector url value key submit button text timeout state width height isMobile hasTouch "+
		"deviceScaleFactor"):
	case name == "goto":
		return []object{{"type": "navigate", "url": e.fixed("url", args["url"])}}
	case name == "check":
		// A click would turn off one that is on already, so the recording stops at that.
		off := on("waitForElement", "properties", object{"checked": false})
		return []object{off, on("click", "offsetX", 4, "offsetY", 4)}
	case name == "click", name == "dblclick":
		button := cmp.Or(map[any]string{"right": "secondary", "middle": "auxiliary"}[args["button"]], "primary")
		return []object{on(strings.Replace(name, "dblclick", "doubleClick", 1), "offsetX", 4, "offsetY", 4, "button", button)}
	case name == "hover":
		return []object{on("hover")}
	case name == "fill" && flow.Text(args["submit"]) == "true":
		return append([]object{on("change", "value", e.fixed("", args["value"]))}, keys("Enter")...)
	case name == "fill", name == "select":
		return []object{on("change", "value", e.fixed("", args["value"]))}
	case name == "press" && !hasTarget(args):
		return keys(e.fixed("", args["key"]))
	case name == "wait" && hasTarget(args) && args["text"] == nil && args["url"] == nil:
		return []object{on("waitForElement", "visible", args["state"] != "hidden" && args["state"] != "detached")}
	case name == "wait" && !hasTarget(args) && args["state"] == nil:
		return e.recordedChecks(&flow.Condition{Text: args["text"], URL: flow.Text(args["url"])})
	case name == "set-viewport":
		return []object{{
			"type": "setViewport", "width": json.Number(e.number(args["width"])), "height": json.Number(e.number(args["height"])),
			"deviceScaleFactor": max(object(args).number("deviceScaleFactor"), 1), "isMobile": args["isMobile"] == true,
			"hasTouch": args["hasTouch"] == true, "isLandscape": false,
		}}
	default:
		e.lose("has no counterpart")
	}
	return nil
}

func (e *exporter) recordedChecks(c *flow.Condition) (steps []object) {
	if !e.isPlainCondition(c) {
		return nil
	}
	if pattern := e.addressPattern(c); pattern != "" {
		steps = append(steps, object{"type": "waitForExpression", "expression": "new RegExp(" + literal(pattern) + ").test(location.href)"})
	}
	for _, text := range shownTexts(c) {
		steps = append(steps, object{"type": "waitForExpression",
			"expression": "document.body.innerText.includes(" + literal(e.fixed("", text)) + ")"})
	}
	for i, target := range []any{c.Visible, c.Hidden} {
		if target != nil {
			steps = append(steps, object{"type": "waitForElement", "selectors": e.selectors(targetArgs(target)), "visible": i == 0})
		}
	}
	return steps
}
