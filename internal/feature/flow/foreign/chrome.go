package foreign

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/deckhand/deckhand/internal/command"
	"github.com/deckhand/deckhand/internal/feature/flow"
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
	savedName := regexp.MustCompile(`"(?:saveAs|itemVar)":"(\w+)"`)
	for _, named := range savedName.FindAllStringSubmatch(flow.Text(map[string]any(document)), -1) {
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
	v := flow.Variable{Name: o.text("key", "name"), Default: o["default"], Description: o.text("description", "label"),
		Pattern: rules.text("pattern")}
	if !flow.IsVariableName(v.Name) {
		c.lose("the variable %.40q, whose name is none of ours", v.Name)
		return
	}
	types := map[string]string{"number": flow.Number, "boolean": flow.Boolean, "array": flow.List, "string": flow.String}
	v.Type = cmp.Or(types[o.text("type")], flow.TypeOf(v.Default))
	for _, allowed := range rules.list("enum") {
		v.Enum = append(v.Enum, flow.Text(allowed))
	}
	if required := rules["required"] == true || o["required"] == true; flow.Text(v.Default) == "" {
		v.Default = nil
		if !required && v.Type == flow.String && v.Enum == nil && v.Pattern == "" {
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
		byID[id] = node
		if order[0] == "" && !reached && (node.text("type", "kind") != "trigger" || edgeFrom(edges, id, "default") != "") {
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
		steps = []*flow.Step{{Kind: flow.KindSet, Args: map[string]any{}, If: test,
			Next: nodeID(cmp.Or(edgeFrom(edges, id, "true"), next))}}
		next = cmp.Or(edgeFrom(edges, id, "false"), next)
	} else {
		next = "" // neither branch is known to be right
	}
	if steps == nil || steps[len(steps)-1].If != nil {
		steps = append(steps, &flow.Step{Kind: flow.KindSet, Args: map[string]any{}})
	}
	steps[0].ID = nodeID(id)
	if next != following {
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
	comparison := regexp.MustCompile(`^\s*vars\.(\w+)\s*(?:(===?|!==?|>|<)\s*(?:"([^"\\]*)"|'([^'\\]*)'|([\d.]+|true|false)))?\s*$`)
	parts := comparison.FindStringSubmatch(o.text("expression"))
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
			if a.CSS != "" {
				c.note("of several CSS selectors for an element, only the first is kept")
			}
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

func (c *chromeFlow) firstCSS(target object) string {
	for _, entry := range target.list("candidates") {
		if candidate := objectOf(entry); candidate.text("type") == "css" || candidate.text("type") == "attr" {
			return c.template(candidate.text("value"))
		}
	}
	return c.template(target.text("selector"))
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
		first.Retries, first.RetryDelay = min(retry.number("count", "retries"), 100),
			time.Duration(retry.number("intervalMs"))*time.Millisecond
	}
	switch onError := policy.child("onError").text("kind"); {
	case onError == "continue", config.text("failStrategy") == "warn":
		first.OnError = flow.Continue
	case onError == "goto":
		c.lose("the jump after an error in the node %.40q", id)
	}
	for _, setting := range []string{"assign", "filenameContains", "maxIterations", "saveAs"} {
		kept := setting == "saveAs" && (first.Save != "" || first.Kind != "")
		if value := flow.Text(config[setting]); value != "" && value != "{}" && !kept {
			c.lose("%s in the node %.40q", setting, id)
		}
	}
	return steps
}
