package foreign

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/deckhand/deckhand/internal/command"
	"github.com/deckhand/deckhand/internal/flow"
)

// A chromeFlow reads mcp-chrome's formats, V2 and V3.
type chromeFlow struct {
	*Import
	document object
	// names are those that {name} can stand for, and inside the sub-flows that are being read.
	names, inside []string
}

func (i *Import) fromChrome(document object) {
	c := chromeFlow{Import: i, document: document}
	i.Flow.Description = document.text("description", "name")
	i.Flow.Timeout = time.Duration(document.child("policy").number("runTimeoutMs")) * time.Millisecond
	for _, entry := range document.list("variables") {
		c.addVariable(objectOf(entry))
	}
	for _, named := range regexp.MustCompile(`"(?:saveAs|itemVar)":"(\w+)"`).FindAllStringSubmatch(flow.Text(map[string]any(document)), -1) {
		c.names = append(c.names, named[1])
	}
	if len(document.child("meta").list("bindings")) > 0 {
		i.lose("its bindings to a site; the flow runs wherever its tab is")
	}
	i.Flow.Steps = c.graph(document)
	// Whatever is saved is an output, and one that its branch did not reach is empty.
	blanks := map[string]any{}
	for step := range flow.All(i.Flow.Steps) {
		if name := step.Save; name != "" && name != "attribute" && blanks[name] == nil && i.Flow.Variable(name) == nil {
			blanks[name], i.Flow.Outputs = "", append(i.Flow.Outputs, command.Member{Name: name, Value: flow.Reference(name)})
		}
	}
	if len(blanks) > 0 {
		i.Flow.Steps = slices.Insert(i.Flow.Steps, 0, &flow.Step{Kind: flow.KindSet, Args: blanks})
	}
}

func (c *chromeFlow) addVariable(o object) {
	rules := o.child("rules")
	v := flow.Variable{Name: o.text("key", "name"), Default: o["default"], Description: o.text("description", "label"), Pattern: rules.text("pattern")}
	if !flow.IsVariableName(v.Name) {
		c.lose("the variable %.40q, whose name is none of ours", v.Name)
		return
	}
	v.Type = cmp.Or(map[string]string{"number": flow.Number, "boolean": flow.Boolean, "array": flow.List, "string": flow.String}[o.text("type")], flow.TypeOf(v.Default))
	for _, allowed := range rules.list("enum") {
		v.Enum = append(v.Enum, flow.Text(allowed))
	}
	if required := rules["required"] == true || o["required"] == true; flow.Text(v.Default) == "" {
		if v.Default = nil; !required && v.Type == flow.String && v.Enum == nil && v.Pattern == "" {
			v.Default = ""
		}
	}
	if o["sensitive"] == true {
		v.Type, v.Default = flow.Secret, nil
		c.note("%s is a secret, so it has no default", v.Name)
	}
	c.Flow.Variables, c.names = append(c.Flow.Variables, v), append(c.names, v.Name)
}

// template turns {name} into a reference.
func (c *chromeFlow) template(text string) string {
	return regexp.MustCompile(`\$?\{[\p{L}\p{N}_]+\}`).ReplaceAllStringFunc(flow.Escape(text), func(found string) string {
		if name := strings.Trim(found, "{}"); slices.Contains(c.names, name) || name == "item" && len(c.inside) > 0 {
			return flow.Reference(name)
		}
		return found
	})
}

// graph lists the nodes from the entry on, with an edge written out only where the next in the list is not meant.
func (c *chromeFlow) graph(graph object) (steps []*flow.Step) {
	nodes, edges := graph.list("nodes"), graph.list("edges")
	if len(nodes) == 0 || len(edges) == 0 && graph["entryNodeId"] == nil {
		for _, node := range append(nodes, graph.list("steps")...) {
			steps = append(steps, c.steps(objectOf(node))...)
		}
		return steps
	}
	byID, order := map[string]object{}, []string{graph.text("entryNodeId")}
	for _, entry := range nodes {
		node := objectOf(entry)
		id := node.text("id")
		reached := slices.ContainsFunc(edges, func(edge any) bool { return objectOf(edge).text("to") == id })
		if byID[id] = node; order[0] == "" && !reached && (node.text("type", "kind") != "trigger" || edgeFrom(edges, id, "default") != "") {
			order[0] = id
		}
	}
	for at := 0; at < len(order); at++ {
		for _, label := range []string{"onError", "false", "true", "default"} {
			if to := edgeFrom(edges, order[at], label); to != "" && !slices.Contains(order, to) {
				order = slices.Insert(order, at+1, to)
			}
		}
	}
	for _, node := range nodes {
		if o := objectOf(node); !slices.Contains(order, o.text("id")) {
			c.lose("the node %.40q, %.40s, to which no edge that can be carried over leads", o.text("id"), o.text("type", "kind"))
		}
	}
	for at, id := range order {
		steps = append(steps, c.linked(byID[id], edges, append(order, "")[at+1])...)
	}
	return withEnding(steps)
}

func edgeFrom(edges []any, id, label string) string {
	for _, entry := range edges {
		if edge := objectOf(entry); edge.text("from") == id && cmp.Or(edge.text("label"), "default") == label {
			return edge.text("to")
		}
	}
	return ""
}

const lastID = "done"

func nodeID(id string) string {
	if id == "" {
		return lastID
	}
	return "node " + id
}

func (c *chromeFlow) linked(node object, edges []any, following string) []*flow.Step {
	id := node.text("id")
	next, steps := edgeFrom(edges, id, "default"), []*flow.Step(nil)
	if node.text("type", "kind") != "if" || node["disabled"] == true {
		steps = c.steps(node)
	} else if test := c.condition(id, node.child("config").child("condition")); test != nil {
		steps = []*flow.Step{{Kind: flow.KindSet, Args: map[string]any{}, If: test, Next: nodeID(cmp.Or(edgeFrom(edges, id, "true"), next))}}
		next = cmp.Or(edgeFrom(edges, id, "false"), next)
	} else {
		next = "" // neither branch is known to be right
	}
	if steps == nil || steps[len(steps)-1].If != nil {
		steps = append(steps, &flow.Step{Kind: flow.KindSet, Args: map[string]any{}})
	}
	if steps[0].ID = nodeID(id); next != following {
		steps[len(steps)-1].Next = nodeID(next)
	}
	if rescue := edgeFrom(edges, id, "onError"); rescue != "" {
		steps[0].OnError = nodeID(rescue)
	}
	return steps
}

// withEnding gives the edges that lead out of the list a step to lead to, and drops the ids that no edge uses.
func withEnding(steps []*flow.Step) []*flow.Step {
	steps = append(steps, &flow.Step{Kind: flow.KindSet, Args: map[string]any{}, ID: lastID})
	for _, step := range steps {
		if !slices.ContainsFunc(steps, func(other *flow.Step) bool { return other.Next == step.ID || other.OnError == step.ID }) {
			step.ID = ""
		}
	}
	return slices.DeleteFunc(steps, func(s *flow.Step) bool { return s.Kind == flow.KindSet && len(s.Args) == 0 && s.ID+s.Next == "" })
}

func (c *chromeFlow) condition(id string, o object) *flow.Condition {
	if name := o.text("var"); slices.Contains(c.names, name) {
		return &flow.Condition{Value: flow.Reference(name), Equals: o["equals"]}
	}
	parts := regexp.MustCompile(`^\s*vars\.(\w+)\s*(?:(===?|!==?|>|<)\s*(?:"([^"\\]*)"|'([^'\\]*)'|([\d.]+|true|false)))?\s*$`).FindStringSubmatch(o.text("expression"))
	if parts == nil || !slices.Contains(c.names, parts[1]) {
		c.lose("the condition of the node %.40q, and what depends on it", id)
		return nil
	}
	test, operand := &flow.Condition{Value: flow.Reference(parts[1])}, flow.Escape(parts[3]+parts[4]+parts[5])
	switch parts[2] {
	case ">":
		test.Above = operand
	case "<":
		test.Below = operand
	case "==", "===":
		test.Equals = operand
	case "!=", "!==":
		test.Equals = operand
		return &flow.Condition{Not: test}
	}
	return test
}

func (c *chromeFlow) target(o object) map[string]any {
	var a alternatives
	for _, entry := range o.list("candidates") {
		switch candidate := objectOf(entry); candidate.text("type") {
		case "css", "attr":
			a.addCSS(candidate.text("value"))
		case "xpath":
			a.xpath = cmp.Or(a.xpath, candidate.text("value"))
		case "aria":
			if named := regexp.MustCompile(`^(\w+)\[name=["']?(.*?)["']?\]$`).FindStringSubmatch(candidate.text("value")); named != nil {
				a.Role, a.Name = named[1], named[2]
			}
		case "text":
			a.Name = cmp.Or(a.Name, candidate.text("value"))
		}
	}
	if selector := o.text("selector"); selector != "" {
		a.addCSS(selector)
	}
	return a.target(c.template)
}

// steps carries over one node, with its policy.
func (c *chromeFlow) steps(node object) []*flow.Step {
	id, kind, config := node.text("id"), node.text("type", "kind"), node.child("config")
	if config == nil {
		config = node
	}
	if node["disabled"] == true {
		c.note("the node %.40q is disabled, and was left out", id)
		return nil
	}
	steps := c.action(id, kind, config)
	if steps == nil {
		c.lose("the node %.40q, %.40s", id, kind)
		return nil
	}
	policy := node.child("policy")
	if policy == nil {
		policy = c.document.child("policy").child("defaultNodePolicy")
	}
	first, retry := steps[0], config.child("retry")
	if retry == nil {
		retry = policy.child("retry")
	}
	first.Timeout = time.Duration(cmp.Or(config.number("timeoutMs"), policy.child("timeout").number("ms"))) * time.Millisecond
	if first.Kind == "" || first.Kind == flow.KindAssert {
		first.Retries, first.RetryDelay = min(retry.number("count", "retries"), 100), time.Duration(retry.number("intervalMs"))*time.Millisecond
	}
	switch onError := policy.child("onError").text("kind"); {
	case onError == "continue", config.text("failStrategy") == "warn":
		first.OnError = flow.Continue
	case onError == "goto":
		c.lose("the jump after an error in the node %.40q", id)
	}
	if len(config.child("assign")) > 0 {
		c.lose("what the node %.40q assigns", id)
	}
	return steps
}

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
	switch address := c.template(config.text("url")); {
	case (kind == "click" || kind == "dblclick") && target != nil:
		return one(newStep(kind, target))
	case kind == "fill" && target != nil:
		return one(newStep(kind, target, "value", c.template(config.text("value"))))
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
		step.Body = slices.Insert(step.Body, 0, &flow.Step{Kind: flow.KindSet, Args: map[string]any{item: fmt.Sprintf("${%s.selector}", item)}})
	default:
		if step.Kind, step.As, step.Test = flow.KindWhile, "", c.condition(id, config.child("condition")); step.Test == nil {
			return nil
		}
		c.note("a while loop is bounded by max_steps, and fails when it gets there")
	}
	return []*flow.Step{step}
}
