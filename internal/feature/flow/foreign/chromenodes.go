package foreign

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/deckhand/deckhand/internal/feature/flow"
)

// saving keeps one member of a step's result under the node's saveAs.
func saving(step *flow.Step, config object, member string) []*flow.Step {
	name := config.text("saveAs")
	if !flow.IsVariableName(name) {
		return []*flow.Step{step}
	}
	step.Save = name
	return []*flow.Step{step, {Kind: flow.KindSet, Args: map[string]any{name: flow.Reference(name + "." + member)}}}
}

func (c *chromeFlow) action(id, kind string, config object) []*flow.Step {
	one := func(step *flow.Step) []*flow.Step { return []*flow.Step{step} }
	target, selected := c.target(config.child("target")), map[string]any{"selector": c.template(config.text("selector"))}
	css := c.firstCSS(config.child("target"))
	switch address := c.template(config.text("url")); {
	case (kind == "click" || kind == "dblclick") && target != nil:
		return one(newStep(kind, target))
	case kind == "fill" && target != nil:
		value := c.template(config.text("value"))
		if value == flow.Escape(config.text("value")) {
			c.notePassword(target, config.text("value"))
		}
		return one(newStep(kind, target, "value", value))
	case kind == "triggerEvent" && css != "" && config.text("event") != "":
		return one(newStep("evaluate-fn", nil, "args",
			[]any{css, flow.Escape(config.text("event")), config["bubbles"] != false, config["cancelable"] == true},
			"fn", "document.querySelector(args[0]).dispatchEvent(new Event(args[1], {bubbles: args[2], cancelable: args[3]}))"))
	case kind == "setAttribute" && css != "" && config["remove"] == true:
		return one(newStep("evaluate-fn", nil, "args", []any{css, flow.Escape(config.text("name"))}, "fn",
			"document.querySelector(args[0]).removeAttribute(args[1])"))
	case kind == "setAttribute" && css != "":
		return one(newStep("evaluate-fn", nil, "args", []any{css, flow.Escape(config.text("name")), c.template(config.text("value"))},
			"fn", "document.querySelector(args[0]).setAttribute(args[1], args[2])"))
	case kind == "executeFlow" && flow.CheckName(config.text("flowId")) == nil:
		c.note("it runs the flow %s, which must be imported first, under that name", config.text("flowId"))
		args := map[string]any{}
		for name, value := range config.child("args") {
			args[name] = c.template(flow.Text(value))
		}
		return one(&flow.Step{Kind: flow.KindFlow, Flow: config.text("flowId"), Args: args})
	case kind == "key":
		var presses []*flow.Step
		for key := range strings.FieldsSeq(config.text("keys")) {
			presses = append(presses, newStep("press", target, "key", key))
		}
		return presses
	case kind == "navigate":
		return one(newStep("goto", nil, "url", address))
	case kind == "openTab":
		return one(newStep("new-tab", nil, "url", cmp.Or(address, "about:blank")))
	case kind == "closeTab" && address == "" && len(config.list("tabIds")) == 0:
		return one(newStep("close-tab", nil))
	case kind == "scroll" && target == nil:
		return one(scrollTo("", config.child("offset").number("x"), config.child("offset").number("y")))
	case kind == "scroll" && config.text("mode") == "element":
		return one(newStep("hover", target))
	case kind == "drag":
		step := newStep(kind, c.target(config.child("start")))
		for key, value := range c.target(config.child("end")) {
			step.Args["to_"+key] = value
		}
		if len(step.Args) == 2 {
			return one(step)
		}
	case kind == "delay":
		return one(newStep("wait-for-timeout", nil, "timeout", cmp.Or(config.number("sleep", "ms"), 1000)))
	case kind == "wait":
		return one(c.wait(config.child("condition")))
	case kind == "assert":
		return c.assertion(config.child("assert"))
	case kind == "extract" && config.text("js") == "":
		if attribute := config.text("attr"); attribute != "" && attribute != "text" && attribute != "textContent" {
			return saving(newStep("get-property", selected, "property", attribute), config, "value")
		}
		return saving(newStep("text", selected), config, "text")
	case kind == "extract", kind == "script":
		return saving(newStep("eval", nil, "script", config.text("js", "code")), config, "result")
	case kind == "screenshot" && config.text("selector") != "":
		return one(newStep(kind, selected))
	case kind == "screenshot":
		return one(newStep(kind, nil, "fullPage", config["fullPage"] == true))
	case kind == "handleDownload":
		return one(newStep("downloads", nil, "timeout", 60_000))
	case kind == "http" && config["formData"] == nil:
		step := newStep("fetch", nil, "url", address, "method", cmp.Or(config.text("method"), "GET"))
		if body := config.text("body"); body != "" {
			step.Args["body"] = c.template(body)
		}
		if headers := config.child("headers"); len(headers) > 0 {
			step.Args["headers"] = c.template(config.text("headers"))
		}
		c.note("an http node is sent by the page, and its answer is saved as text")
		return saving(step, config, "body")
	case kind == "foreach", kind == "loopElements", kind == "while":
		return c.loop(id, kind, config)
	}
	return nil
}

func (c *chromeFlow) wait(o object) *flow.Step {
	state := "visible"
	if o["visible"] == false || o["appear"] == false {
		state = "hidden"
	}
	switch {
	case o["sleep"] != nil:
		return newStep("wait-for-timeout", nil, "timeout", o.number("sleep"))
	case o["selector"] != nil:
		return newStep("wait", nil, "selector", c.template(o.text("selector")), "state", state)
	case o["text"] != nil:
		return newStep("wait", nil, "text", c.template(o.text("text")), "state", state)
	}
	return newStep("wait", nil, "network_idle", true)
}

func (c *chromeFlow) assertion(o object) []*flow.Step {
	attribute, check := o.child("attribute"), &flow.Step{Kind: flow.KindAssert}
	switch {
	case o["exists"] != nil:
		return []*flow.Step{newStep("wait", nil, "selector", c.template(o.text("exists")), "state", "attached")}
	case o["visible"] != nil:
		check.Test = &flow.Condition{Visible: c.template(o.text("visible"))}
	case o["textPresent"] != nil:
		check.Test = &flow.Condition{Text: c.template(o.text("textPresent"))}
	case attribute != nil:
		read := newStep("get-property", nil, "selector", c.template(attribute.text("selector")), "property", attribute.text("name"))
		read.Save, check.Test = "attribute", &flow.Condition{Value: "${attribute.value}", Matches: attribute.text("matches")}
		if attribute["equals"] != nil {
			check.Test.Equals = c.template(attribute.text("equals"))
		}
		return []*flow.Step{read, check}
	default:
		return nil
	}
	return []*flow.Step{check}
}

func (c *chromeFlow) loop(id, kind string, config object) []*flow.Step {
	name, item := config.text("subflowId"), cmp.Or(config.text("itemVar"), "item")
	if slices.Contains(c.inside, name) {
		return nil
	}
	c.inside = append(c.inside, name)
	step := &flow.Step{Kind: flow.KindForEach, As: item, Body: c.graph(c.document.child("subflows").child(name))}
	c.inside = c.inside[:len(c.inside)-1]
	switch {
	case len(step.Body) == 0:
		return nil
	case kind == "foreach":
		step.Items = flow.Reference(config.text("listVar"))
	case kind == "loopElements":
		step.Elements = c.template(config.text("selector"))
		step.Body = slices.Insert(step.Body, 0, &flow.Step{Kind: flow.KindSet,
			Args: map[string]any{item: fmt.Sprintf("${%s.selector}", item)}})
	default:
		step.Kind, step.As, step.Test = flow.KindWhile, "", c.condition(id, config.child("condition"))
		if step.Test == nil {
			return nil
		}
		c.note("a while loop is bounded by max_steps, and fails when it gets there")
	}
	return []*flow.Step{step}
}
