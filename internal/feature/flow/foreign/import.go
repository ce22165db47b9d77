// Package foreign carries flows from and to other tools' formats.
package foreign

import (
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v4"

	"github.com/deckhand/deckhand/internal/command"
	"github.com/deckhand/deckhand/internal/driver/locator"
	"github.com/deckhand/deckhand/internal/feature/flow"
)

// An Import is a flow in our terms, and what did not come with it.
type Import struct {
	Format string
	Flow   *flow.Flow
	// Lost is what the flow will not do, and Notes what it does in another way.
	Lost, Notes []string

	passwords []string
}

// ErrNative says that a text is a flow of ours.
var ErrNative = errors.New("it is a deckhand flow")

// An object is a part of a document of any shape. What is not there reads as empty.
type object map[string]any

func objectOf(value any) object {
	members, _ := value.(map[string]any)
	return members
}

func (o object) child(key string) object { return objectOf(o[key]) }

func (o object) list(key string) []any {
	list, _ := o[key].([]any)
	return list
}

// text is the first of the keys that has any.
func (o object) text(keys ...string) string {
	for _, key := range keys {
		if text := flow.Text(o[key]); text != "" {
			return text
		}
	}
	return ""
}

func (o object) number(keys ...string) int {
	number, _ := strconv.ParseFloat(o.text(keys...), 64) // absent is 0
	return int(number)
}

// decode reads JSON or YAML, with scalars as they were written.
func decode(text string) (document any, err error) {
	if json.Valid([]byte(text)) {
		return document, flow.FromJSON([]byte(text), &document)
	}
	var root yaml.Node
	if err := yaml.Unmarshal([]byte(text), &root); err != nil {
		return nil, fmt.Errorf("it is neither JSON nor YAML: %w", err)
	}
	if len(root.Content) == 0 {
		return nil, errors.New("it is empty")
	}
	return flow.ValueOf(root.Content[0])
}

// Read tells the format by the document's shape. pick names one flow in a file that holds several.
func Read(text, pick string) (*Import, error) {
	document, err := decode(text)
	if err != nil {
		return nil, err
	}
	o, result := objectOf(document), &Import{Flow: &flow.Flow{}}
	if several, is := document.([]any); is || o["flows"] != nil {
		o, err = choose(append(several, o.list("flows")...), pick)
		if err != nil {
			return nil, err
		}
	}
	switch {
	case o["events"] != nil || o["actions"] != nil:
		result.Format = "an xbrowser recording"
		result.fromXbrowser(o)
	case o["nodes"] != nil || o["id"] != nil && o["steps"] != nil:
		result.Format = "an mcp-chrome flow"
		result.fromChrome(o)
	case o["title"] != nil && o["steps"] != nil:
		result.Format = "a DevTools recording"
		result.fromRecorder(o)
	case o["version"] != nil:
		return nil, ErrNative
	default:
		return nil, errors.New("it is no deckhand flow, xbrowser recording, mcp-chrome flow or DevTools recording")
	}
	if result.Flow.Steps == nil {
		return nil, errors.New(strings.Join(append([]string{"it has no step that can be carried over"}, result.Lost...), "\n"))
	}
	return result, nil
}

func choose(flows []any, pick string) (object, error) {
	var names []string
	for _, entry := range flows {
		o := objectOf(entry)
		if len(flows) == 1 && pick == "" || pick != "" && (o.text("id") == pick || o.text("name") == pick) {
			return o, nil
		}
		names = append(names, o.text("id", "name"))
	}
	return nil, fmt.Errorf("it holds the flows %q; choose one with %s", names, command.Option("pick"))
}

func (i *Import) lose(format string, args ...any) {
	i.Lost = append(i.Lost, fmt.Sprintf(format, args...))
}

func (i *Import) note(format string, args ...any) {
	if note := fmt.Sprintf(format, args...); !slices.Contains(i.Notes, note) {
		i.Notes = append(i.Notes, note)
	}
}

func (i *Import) add(steps ...*flow.Step) { i.Flow.Steps = append(i.Flow.Steps, steps...) }

// newStep takes further parameters as names and values, in turn.
func newStep(name string, target map[string]any, pairs ...any) *flow.Step {
	step := &flow.Step{Command: name, Args: map[string]any{}}
	for key, value := range target {
		step.Args[key] = value
	}
	for pair := range slices.Chunk(pairs, 2) {
		step.Args[pair[0].(string)] = pair[1]
	}
	return step
}

// alternatives are other tools' ways to name one element.
type alternatives struct {
	locator.Description
	xpath string
	// path leads through shadow roots.
	path string
}

func (a *alternatives) addCSS(css string) {
	id, isID := strings.CutPrefix(css, "#")
	if isID && !strings.ContainsAny(id, ` .#>[:,+~\`) {
		a.ID = id
	} else if testID, is := strings.CutPrefix(css, "[data-testid="); is && strings.Count(css, "]") == 1 && strings.HasSuffix(css, "]") {
		a.TestID = strings.Trim(testID, `]"'`)
	} else if a.CSS == "" {
		a.CSS = css
	}
}

// target keeps them all if the element has a name. escape makes their text ours.
func (a alternatives) target(escape func(string) string) map[string]any {
	switch {
	case a.path != "" && a.Name == "" && a.Frame == "":
		return map[string]any{"selector": escape(a.path)}
	case a.Name != "" || a.ID != "" || a.TestID != "" || a.CSS != "" && a.Frame != "":
		target := flow.Target(a.Description)
		for key, value := range target {
			target[key] = escape(flow.Text(value))
		}
		return map[string]any{"target": target}
	case a.CSS != "":
		return map[string]any{"selector": "css=" + escape(a.CSS)}
	case a.xpath != "" && a.Frame == "":
		return map[string]any{"selector": "xpath=" + escape(a.xpath)}
	}
	return nil
}

// scrollTo is a step for the absolute position that other tools record.
func scrollTo(css string, x, y int) *flow.Step {
	if css == "" {
		return newStep("evaluate-fn", nil, "fn", "scrollTo(args[0], args[1])", "args", []any{x, y})
	}
	return newStep("evaluate-fn", nil, "fn", "document.querySelector(args[2]).scrollTo(args[0], args[1])", "args",
		[]any{x, y, flow.Escape(css)})
}

// fill replaces a fill of the same field just before it. A password becomes a variable.
func (i *Import) fill(target map[string]any, value string) *flow.Step {
	if last := len(i.Flow.Steps) - 1; last >= 0 && i.Flow.Steps[last].Command == "fill" &&
		flow.Text(newStep("", i.Flow.Steps[last].Args, "value", "").Args) == flow.Text(newStep("", target, "value", "").Args) {
		i.Flow.Steps = i.Flow.Steps[:last]
	}
	i.notePassword(target, value)
	return newStep("fill", target, "value", flow.Escape(value))
}

func (i *Import) notePassword(target map[string]any, value string) {
	if value != "" && regexp.MustCompile(`(?i)passw|\b(pwd?|pass)\b|密码`).MatchString(flow.Text(target)) &&
		!strings.HasPrefix(value, "secret:") {
		i.passwords = append(i.passwords, value)
	}
}

// HidePasswords puts a secret variable in the place of what was typed into a field that is called a password.
func (i *Import) HidePasswords() {
	names := map[string]string{}
	for step := range flow.All(i.Flow.Steps) {
		typed := flow.Text(step.Args["value"])
		isTyped := func(password string) bool { return flow.Escape(password) == typed }
		if step.Command != "fill" || !slices.ContainsFunc(i.passwords, isTyped) {
			continue
		}
		if names[typed] == "" {
			names[typed] = i.Flow.FreeName("password")
			i.Flow.Variables = append(i.Flow.Variables, flow.Variable{Name: names[typed], Type: flow.Secret})
			i.note("a password was not saved; a run needs the variable %s, best as secret:NAME", names[typed])
		}
		step.Args["value"] = flow.Reference(names[typed])
	}
}
