package foreign

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/deckhand/deckhand/internal/driver/locator"
	"github.com/deckhand/deckhand/internal/feature/flow"
)

func recorderTarget(step object) alternatives {
	var a alternatives
	if len(step.list("frame")) > 0 {
		a.Frame = locator.AnyFrame
	}
	for _, selector := range step.list("selectors") {
		parts, isChain := selector.([]any)
		if !isChain {
			parts = []any{selector}
		} else if len(parts) == 0 {
			continue
		}
		last := flow.Text(parts[len(parts)-1])
		switch kind, body, _ := strings.Cut(last, "/"); kind {
		case "aria":
			// Of a chain such as a button and the icon in it, the part with the name is the control.
			for _, part := range parts {
				named := regexp.MustCompile(`(?s)^aria/(.+?)(?:\[role="(\w+)"\])?$`).FindStringSubmatch(flow.Text(part))
				if named != nil && !strings.HasPrefix(named[1], "[role=") {
					a.Name, a.Role = strings.TrimSpace(named[1]), named[2]
				}
			}
		case "text":
			if step.text("type") != "change" { // there it is the value that was typed
				a.Name = cmp.Or(a.Name, body)
			}
		case "xpath":
			a.xpath = cmp.Or(a.xpath, body)
		case "pierce":
			a.addCSS(body)
		default:
			if len(parts) == 1 {
				a.addCSS(last)
			} else if a.path == "" {
				a.path = pathThrough(parts)
			}
		}
	}
	return a
}

func pathThrough(parts []any) string {
	selectors := make([]string, len(parts))
	for i, part := range parts {
		selectors[i] = "css=" + flow.Text(part)
	}
	return strings.Join(selectors, " >> ")
}

func (i *Import) fromRecorder(recording object) {
	i.Flow.Description = recording.text("title")
	var held []string
	tabs, current := []string{"main"}, "main"
	steps := recording.list("steps")
	for n, entry := range steps {
		o := objectOf(entry)
		kind, found := o.text("type"), recorderTarget(o)
		target := found.target(flow.Escape)
		var step *flow.Step
		switch key := o.text("key"); {
		case target == nil && slices.Contains([]string{"click", "doubleClick", "hover", "change", "waitForElement"}, kind):
			i.lose("step %d, %s, has no selector", n+1, kind)
		case kind == "navigate":
			step = newStep("goto", nil, "url", flow.Escape(o.text("url")))
		case kind == "setViewport":
			step = newStep("set-viewport", nil, "width", o.number("width"), "height", o.number("height"), "isMobile", o["isMobile"] == true,
				"hasTouch", o["hasTouch"] == true)
			if scale := o["deviceScaleFactor"]; scale != nil && flow.Text(scale) != "0" {
				step.Args["deviceScaleFactor"] = scale
			}
		case kind == "click", kind == "doubleClick":
			step = i.recorderClick(n, o, target)
		case kind == "hover":
			step = newStep("hover", target)
		case kind == "change":
			step = i.fill(target, o.text("value"))
		case slices.Contains([]string{"Shift", "Control", "Alt", "Meta"}, key):
			held = slices.DeleteFunc(held, func(other string) bool { return other == key })
			if kind == "keyDown" {
				held = append(held, key)
			}
		case kind == "keyDown":
			// A character that the next change holds as well is not pressed twice.
			next := slices.IndexFunc(steps[n:], func(later any) bool { return !strings.HasPrefix(objectOf(later).text("type"), "key") })
			if utf8.RuneCountInString(key) > 1 || len(held) > 0 || next < 0 || objectOf(steps[n+next]).text("type") != "change" {
				step = newStep("press", nil, "key", strings.Join(append(slices.Clone(held), key), "+"))
			}
		case kind == "keyUp":
		case kind == "scroll" && (target == nil || found.CSS+found.ID != ""):
			if found.ID != "" {
				found.CSS = "#" + found.ID
			}
			step = scrollTo(found.CSS, o.number("x"), o.number("y"))
		case kind == "waitForElement":
			step = i.recorderWait(n, o, target)
		case kind == "waitForExpression":
			step = newStep("evaluate-fn", nil, "fn",
				"while (!await (\n"+o.text("expression")+"\n)) await new Promise(done => setTimeout(done, 100))")
		case kind == "close":
			step = newStep("close-tab", nil)
		default:
			i.lose("step %d, %.40s %.40s", n+1, kind, o.text("name"))
		}
		if step == nil {
			continue
		}
		if step.Command == "evaluate-fn" && len(o.list("frame")) > 0 {
			i.lose("step %d, %s inside a frame", n+1, kind)
			continue
		}
		if tab := cmp.Or(o.text("target"), "main"); !slices.Contains(tabs, tab) {
			tabs, current = append(tabs, tab), tab
			i.note("steps in a new tab run in the tab that opened last")
		} else if tab != current {
			current = tab
			i.add(newStep("switch-tab", nil, "index", slices.Index(tabs, tab)))
		}
		step.Timeout = time.Duration(cmp.Or(o.number("timeout"), recording.number("timeout"))) * time.Millisecond
		for _, event := range o.list("assertedEvents") {
			if address := objectOf(event).text("url"); address != "" && kind != "navigate" {
				step.Expect = flow.ArrivalAt(address)
			}
		}
		i.add(step)
	}
}

func (i *Import) recorderClick(n int, o object, target map[string]any) *flow.Step {
	step := newStep(map[string]string{"click": "click", "doubleClick": "dblclick"}[o.text("type")], target)
	switch button := o.text("button"); button {
	case "", "primary":
	case "auxiliary", "secondary":
		step.Args["button"] = map[string]string{"auxiliary": "middle", "secondary": "right"}[button]
	default:
		i.lose("step %d, a click with the %.20s button", n+1, button)
		return nil
	}
	if held := o.number("duration"); held > 0 {
		step.Args["delay"] = min(held, 10_000)
	}
	i.note("a click goes to the middle of its element, with the mouse")
	return step
}

func (i *Import) recorderWait(n int, o object, target map[string]any) *flow.Step {
	if properties := o.child("properties"); len(properties) == 1 && properties["checked"] == false && o["count"] == nil {
		i.note("a box that is waited for may be on or off")
		return newStep("wait", target)
	}
	count, operator := cmp.Or(o.text("count"), "1"), cmp.Or(o.text("operator"), ">=")
	absent := count == "0" && operator != ">="
	if !absent && (count != "1" || operator != ">=") || o["attributes"] != nil || o["properties"] != nil {
		i.lose("step %d waits for a count, attributes or properties; only the element itself is waited for", n+1)
	}
	if absent != (o["visible"] == false) {
		return newStep("wait", target, "state", "hidden")
	}
	return newStep("wait", target)
}
