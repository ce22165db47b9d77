package foreign

import (
	"fmt"
	"iter"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/deckhand/deckhand/internal/driver/locator"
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

// OmittedChecks names the steps whose checks for a request, a download or a state only deckhand itself can make.
func OmittedChecks(program *flow.Program, extension string) (steps []string) {
	for _, step := range program.Steps {
		if extension != ".sh" && (step.State != "" || step.Expect != nil && (step.Expect.Request != "" || step.Expect.Download)) {
			steps = append(steps, fmt.Sprintf("line %d, %s", step.Line, step.Label()))
		}
	}
	return steps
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
			e.at = step
			if step.Kind != "" && step.Kind != flow.KindAssert || step.If != nil || step.Next != "" || step.OnError != "" ||
				step.Retries > 0 {
				e.lose("branches, loops, retries or sets a value")
				continue
			}
			// The other tools would find the recorded element by its id or its place, whatever the variable holds.
			d, _ := flow.DescriptionOf(step.Args["target"])
			if d.Cell != "" || d.Within != "" && d.Among > 1 {
				e.lose("chooses among equal controls in one row")
			}
			for _, trait := range flow.ConditionTraits(step.Args["target"]) {
				if !strings.Contains(cssFor(d), "${") || !slices.Contains([]string{"test_id", "id", "field", "placeholder", "css"}, trait) {
					e.lose("finds its target by a variable in " + trait)
				}
			}
			if !yield(step) {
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
	if c != nil && (c.Value != nil || c.Not != nil || c.All != nil || c.Any != nil || c.URL != "" && c.Path != "" ||
		strings.Contains(c.URL+c.Path, "${")) {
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
	start := regexp.MustCompile(`^(css=|[#.\[*]|[a-z]\w*[.#\[:>]\S|(a|button|input|select|textarea|form|body|h\d)( |$))`)
	return start.MatchString(selector)
}

func cssString(text string) string {
	return `"` + strings.NewReplacer(`\`, `\\`, `"`, `\"`, "\n", `\a `).Replace(text) + `"`
}

// cssFor is the most lasting CSS that a description gives.
func cssFor(d locator.Description) string {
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
