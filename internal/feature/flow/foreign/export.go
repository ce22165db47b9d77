package foreign

import (
	"cmp"
	"encoding/json"
	"fmt"
	"iter"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/deckhand/deckhand/internal/driver/page"
	"github.com/deckhand/deckhand/internal/feature/flow"
)

type exporter struct {
	flow *flow.Flow
	at   *flow.Step
	lost []string
}

// Export writes a program in the language that a file's extension names, and lists what that cannot say.
func Export(program *flow.Program, extension string) (text string, lost []string, err error) {
	e := &exporter{flow: program.Flow}
	switch extension {
	case ".sh":
		return bash(program), nil, nil
	case ".py":
		text = playwright{e, true}.script()
	case ".json":
		text, err = e.recording()
	case ".js", ".mjs", ".cjs":
		text = playwright{e, false}.script()
	default:
		return "", nil, fmt.Errorf("the file's name must end in .js, .py, .sh or .json, and not in %q", extension)
	}
	if program.Outputs != nil {
		e.lost = append(e.lost, "the flow's outputs")
	}
	return text, e.lost, err
}

func (e *exporter) lose(why string) {
	if entry := fmt.Sprintf("line %d, %s, %s", e.at.Line, e.at.Label(), why); !slices.Contains(e.lost, entry) {
		e.lost = append(e.lost, entry)
	}
}

// plainSteps yields the commands and assertions that simply follow one another.
func (e *exporter) plainSteps() iter.Seq[*flow.Step] {
	return func(yield func(*flow.Step) bool) {
		for _, step := range e.flow.Steps {
			if e.at = step; step.Kind != "" && step.Kind != flow.KindAssert || step.If != nil || step.Next != "" || step.OnError != "" || step.Retries > 0 {
				e.lose("branches, loops, retries or sets a value")
			} else if !yield(step) {
				return
			}
		}
	}
}

func (e *exporter) onlyHas(step *flow.Step, known string) bool {
	for _, name := range slices.Sorted(maps.Keys(step.Args)) {
		if !slices.Contains(strings.Fields(known), name) {
			e.lose("has the parameter " + name)
			return false
		}
	}
	return true
}

func (e *exporter) parts(value any) []flow.Part {
	parts, _ := flow.Parts(flow.Text(value)) // checked when the flow was loaded
	for _, part := range parts {
		if part.Path != nil && (len(part.Path) > 1 || e.flow.Variable(part.Path[0]) == nil) {
			e.lose("uses what a step has saved")
		}
	}
	return parts
}

func (e *exporter) number(value any) string {
	number, err := strconv.Atoi(flow.Text(value))
	if err != nil {
		e.lose("takes a number from a variable")
	}
	return strconv.Itoa(number)
}

func (e *exporter) isPlainCondition(c *flow.Condition) bool {
	if c != nil && (c.Value != nil || c.Not != nil || c.All != nil || c.Any != nil || c.URL != "" && c.Path != "" || strings.Contains(c.URL+c.Path, "${")) {
		e.lose("has a condition on values, or on several things")
		return false
	}
	return c != nil
}

// addressPattern is a regular expression for the whole address, or "".
func (*exporter) addressPattern(c *flow.Condition) string {
	switch {
	case c.Path != "":
		return `^\w+://[^/]+` + strings.Trim(flow.PathPattern(c.Path), "^$") + `([?#]|$)`
	case strings.Contains(c.URL, "*"):
		return "^" + strings.ReplaceAll(regexp.QuoteMeta(c.URL), `\*`, ".*") + "$"
	}
	return regexp.QuoteMeta(c.URL)
}

func shownTexts(c *flow.Condition) []any {
	return slices.DeleteFunc([]any{c.Text, c.Message}, func(text any) bool { return text == nil })
}

// isItem is an XPath test for a row or a card, past which the search for a text's control must not go.
const isItem = `self::tr or self::li or self::article or @role='row' or @role='listitem' or ` +
	`*[2] and (@class=following-sibling::*/@class or @class=preceding-sibling::*/@class)`

func hasTarget(args map[string]any) bool { return args["target"] != nil || args["selector"] != nil }

func targetArgs(target any) map[string]any {
	if _, described := target.(map[string]any); described {
		return map[string]any{"target": target}
	}
	return map[string]any{"selector": target}
}

func listOf(value any) []any {
	if list, is := value.([]any); is || value == nil {
		return list
	}
	return []any{value}
}

func isCSS(selector string) bool {
	return regexp.MustCompile(`^(css=|[#.\[*]|[a-z]\w*[.#\[:>]\S|(a|button|input|select|textarea|form|body|h\d)( |$))`).MatchString(selector)
}

func cssString(text string) string {
	return `"` + strings.NewReplacer(`\`, `\\`, `"`, `\"`, "\n", `\a `).Replace(text) + `"`
}

// cssFor is the most lasting CSS that a description gives.
func cssFor(d page.Description) string {
	switch {
	case d.TestID != "":
		return strings.ReplaceAll("[data-testid=%], [data-test-id=%], [data-test=%], [data-qa=%], [data-cy=%]", "%", cssString(d.TestID))
	case d.ID != "":
		return "[id=" + cssString(d.ID) + "]"
	case d.Field != "" && !strings.Contains(d.Field, "="):
		return "[name=" + cssString(d.Field) + "]"
	case d.CSS == "" && d.Placeholder != "":
		return "[placeholder=" + cssString(d.Placeholder) + "]"
	}
	return d.CSS
}

// environmentName has only what a shell takes in a variable's name.
func environmentName(variable string) string {
	name := "FLOW_"
	for _, r := range variable {
		if r < 0x80 {
			name += strings.ToUpper(string(r))
		} else {
			name += fmt.Sprintf("U%X", r)
		}
	}
	return name
}

func shellWord(text string) string { return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'" }

// bash carries the flows inside it, since a shell has no browser of its own and loses nothing this way.
func bash(program *flow.Program) string {
	var out strings.Builder
	out.WriteString("#!/usr/bin/env bash\n# Needs deckhand. A variable NAME is read from FLOW_NAME, and arguments go to `deckhand flow run`.\nset -euo pipefail\n" +
		"folder=$(mktemp -d)\ntrap 'rm -rf \"$folder\"' EXIT\n")
	names := slices.Sorted(maps.Keys(program.Flows))
	fileOf := func(name string) string { return fmt.Sprintf("flow-%d.yaml", slices.Index(names, name)+1) }
	for _, name := range names {
		for step := range flow.All(program.Flows[name].Steps) {
			if step.Kind == flow.KindFlow {
				step.Flow = fileOf(step.Flow)
			}
		}
		text, _ := program.Flows[name].Encode() // it was read from YAML
		end := "FLOW"
		for strings.Contains(text, end) {
			end += "_"
		}
		fmt.Fprintf(&out, "\ncat > \"$folder/%s\" <<'%s'\n%s%[2]s\n", fileOf(name), end, text)
	}
	out.WriteString("\nvars=()\n")
	for _, v := range program.Variables {
		fmt.Fprintf(&out, "if [ -n \"${%[1]s+set}\" ]; then vars+=(--var %[2]s\"$%[1]s\"); fi\n", environmentName(v.Name), shellWord(v.Name+"="))
	}
	fmt.Fprintf(&out, "\"${DECKHAND:-deckhand}\" flow run \"$folder/%s\" ${vars[@]+\"${vars[@]}\"} \"$@\"\n", fileOf(program.Name))
	return out.String()
}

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
		control := fmt.Sprintf("*[self::a or self::button or self::input or @role][normalize-space()=%[1]s or @aria-label=%[1]s or @value=%[1]s]", xpathString(name))
		texts, others := d.WithinTexts(), ""
		for _, text := range texts[1:] {
			others += fmt.Sprintf("[.//text()[normalize-space()=%s]]", xpathString(e.fixed("", text)))
		}
		return []string{fmt.Sprintf("xpath///*[text()[normalize-space()=%s]]/ancestor::*[.//%s or %s][1]%s//%[2]s", xpathString(e.fixed("", texts[0])), control, isItem, others)}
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
	case !e.onlyHas(step, "target selector url value key submit button text timeout state width height isMobile hasTouch deviceScaleFactor"):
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
			"deviceScaleFactor": max(object(args).number("deviceScaleFactor"), 1), "isMobile": args["isMobile"] == true, "hasTouch": args["hasTouch"] == true, "isLandscape": false,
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
		steps = append(steps, object{"type": "waitForExpression", "expression": "document.body.innerText.includes(" + literal(e.fixed("", text)) + ")"})
	}
	for i, target := range []any{c.Visible, c.Hidden} {
		if target != nil {
			steps = append(steps, object{"type": "waitForElement", "selectors": e.selectors(targetArgs(target)), "visible": i == 0})
		}
	}
	return steps
}
