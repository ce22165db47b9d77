package marker

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/deckhand/deckhand/internal/base/errcode"
	"github.com/deckhand/deckhand/internal/base/textfmt"
	"github.com/deckhand/deckhand/internal/command"
	"github.com/deckhand/deckhand/internal/driver"
	"github.com/deckhand/deckhand/internal/driver/locator"
	"github.com/deckhand/deckhand/internal/session"
)

const defaultPickTimeout = 3 * time.Minute

type pickerParams struct {
	List     bool   `json:"list" help:"take the similar elements too"`
	XPath    bool   `json:"xpath" help:"write the selector as XPath"`
	Timeout  int    `json:"timeout" min:"1" max:"600000" help:"how many milliseconds the picker stays; 180000 by default"`
	Language string `json:"language" enum:"en,zh" help:"of the picker; the browser's by default"`
}

func (p pickerParams) Wait() time.Duration {
	return cmp.Or(time.Duration(p.Timeout)*time.Millisecond, defaultPickTimeout)
}

type pickParams struct {
	Prompt string `json:"prompt" help:"what the picker asks for"`
	pickerParams
}

type matchParam struct {
	Match string `json:"match" enum:"exact,prefix,host" help:"this path alone, this path and those below (the default), or the whole site"`
}

type addParams struct {
	Name      string `json:"name" help:"plain words; the picker asks if there is none"`
	Selector  string `json:"selector" help:"CSS or XPath; with none, the picker opens"`
	URL       string `json:"url" help:"with a selector, the page that it is for; it is then not tried on the page in front"`
	Frame     string `json:"frame" help:"with url, the path of the frame that holds the element"`
	Overwrite bool   `json:"overwrite" help:"replace a marker that has this name and these pages"`
	matchParam
	pickerParams
}

func (p addParams) Validate() error {
	if p.URL != "" && p.Selector == "" || p.Frame != "" && p.URL == "" {
		return errcode.Invalid("frame goes with url, and url with a selector")
	}
	if p.Name+p.Selector == "" {
		return nil // the picker asks for the name
	}
	return CheckName(p.Name)
}

type idParams struct {
	Marker string `json:"marker" is:"required" help:"its name or id"`
}

type updateParams struct {
	idParams
	Name     string `json:"name" help:"a new name"`
	Selector string `json:"selector" help:"new CSS or XPath"`
	List     *bool  `json:"list" help:"whether it stands for all that its selector matches"`
	matchParam
}

type listParams struct {
	Site string `json:"site" help:"only those whose address holds this"`
}

// Commands declares `deckhand marker ...`, which only a person may run.
func Commands(library *Library) []*command.Command {
	inTab := func(spec command.Spec) command.Spec {
		spec.Scope, spec.OwnChrome = command.Browser, true
		return spec
	}
	commands := []*command.Command{
		command.Define(inTab(command.Spec{
			Name: "marker add", Args: "[name] [selector]", Effect: command.Write, Summary: "Name an element of the page in front.",
			Details: "In the picker, a click or Space selects, Shift adds, and Enter saves. " +
				"The name then shows in snapshots, and works as a target.",
			Examples: []string{"marker add", "marker add Prices --list", "marker add Basket '#cart' --match host"},
		}), func(ctx context.Context, call *command.Call, p addParams) (command.Told, error) {
			return add(ctx, call, library, p)
		}),
		command.Define(inTab(command.Spec{
			Name: "marker pick", Args: "[prompt]", Summary: "Pick an element, and print its target without saving it.",
			Details:  "With --json, description is the target as a flow's step takes it, which outlasts changes to the page.",
			Examples: []string{"marker pick", "marker pick 'The rows to read' --list --json"},
		}), pickTarget),
		command.Define(command.Spec{
			Name: "marker list", Args: "[site]", Summary: "List the markers.",
			Examples: []string{"marker list", "marker list shop.example"},
		}, func(_ context.Context, _ *command.Call, p listParams) (command.Told, error) {
			all, err := library.All()
			all = slices.DeleteFunc(all, func(m Marker) bool { return !strings.Contains(m.Origin+m.Path, p.Site) })
			lines := make([]string, len(all))
			for i, m := range all {
				lines[i] = describe(m)
			}
			return command.Tell(cmp.Or(strings.Join(lines, "\n"), "no markers"), "markers", all), err
		}),
		command.Define(inTab(command.Spec{
			Name: "marker check", Summary: "Say what each marker of the page in front matches now.", Examples: []string{"marker check"},
		}), func(ctx context.Context, call *command.Call, _ command.None) (command.Told, error) {
			return check(ctx, call, library)
		}),
		command.Define(command.Spec{
			Name: "marker update", Args: "marker", Effect: command.Write, Summary: "Change a marker.",
			Examples: []string{"marker update Basket --name Cart --match host"},
		}, func(_ context.Context, _ *command.Call, p updateParams) (command.Told, error) {
			updated, err := library.Update(p.Marker, func(m *Marker) {
				m.Name, m.MatchType, m.ListMode = cmp.Or(p.Name, m.Name), cmp.Or(p.Match, m.MatchType), *cmp.Or(p.List, &m.ListMode)
				if p.Selector != "" {
					m.SelectorType, m.Selector = typeOf(p.Selector)
				}
			})
			return command.Tell("updated "+describe(updated), "marker", updated), err
		}),
		command.Define(command.Spec{
			Name: "marker remove", Args: "marker", Effect: command.Destructive, Summary: "Delete a marker.",
			Examples: []string{"marker remove Basket"},
		}, func(_ context.Context, _ *command.Call, p idParams) (command.Told, error) {
			removed, err := library.Remove(p.Marker)
			return command.Tell("removed "+describe(removed), "marker", removed), err
		}),
	}
	for _, cmd := range commands {
		cmd.Topic = "Tabs"
	}
	return commands
}

func describe(m Marker) string {
	text := fmt.Sprintf("%s %s on %s: %s", m.ID, textfmt.Quote(m.Name), m.Pages(), textfmt.Quote(m.Selector))
	if m.ListMode {
		text += " (a list)"
	}
	return text
}

func typeOf(selector string) (kind, bare string) {
	if bare, marked := strings.CutPrefix(selector, "xpath="); marked || strings.HasPrefix(strings.TrimLeft(selector, "("), "/") {
		return "xpath", bare
	}
	return "css", strings.TrimPrefix(selector, "css=")
}

// pickable lists the tabs in which a person may click. They can turn to any tab of a session's picture or window.
func pickable(ctx context.Context, call *command.Call) (tabs []*driver.Tab, leave func(), _ error) {
	turn, isPictured := session.Of(call), call.Client.Front == command.UI
	if !turn.IsWatched() && !isPictured {
		return nil, nil, ErrNoWindow
	}
	if isPictured || !turn.IsPersons() {
		for _, driven := range turn.DrivenTabs() {
			tabs = append(tabs, driven.Page)
		}
	}
	if tabs != nil {
		return tabs, func() {}, nil
	}
	front, leave, err := turn.Visit(ctx)
	return []*driver.Tab{front}, leave, err
}

func pick(ctx context.Context, call *command.Call, request Request, p pickerParams) (Picked, error) {
	tabs, leave, err := pickable(ctx, call)
	if err != nil {
		return Picked{}, err
	}
	defer leave()
	request.Mode, request.Language = Mode{List: p.List, XPath: p.XPath}, p.Language
	request.Shown = func(tab *driver.Tab) {
		progress := command.Progress{Message: "pick an element in " + textfmt.Shorten(tab.URL(), 60)}
		for _, driven := range session.Of(call).DrivenTabs() {
			if driven.Page == tab {
				progress.Data, _ = textfmt.JSON(command.Members("tab", driven.Number)) // a number
			}
		}
		call.Report(progress)
	}
	ctx, cancel := context.WithTimeout(ctx, p.Wait())
	defer cancel()
	picked, err := PickInAny(ctx, tabs, request)
	if errors.Is(err, context.DeadlineExceeded) {
		err = errcode.Errorf(errcode.Timeout, "nothing was picked in %s; %s gives longer", p.Wait(), command.Option("timeout"))
	}
	return picked, err
}

func pickTarget(ctx context.Context, call *command.Call, p pickParams) (command.Told, error) {
	picked, err := pick(ctx, call, Request{Prompt: p.Prompt, Instant: !p.List}, p.pickerParams)
	if err != nil {
		return command.Told{}, err
	}
	target := picked.SelectorType + "=" + picked.Selector
	return command.Tell(target, "target", target, "selector", picked.Selector, "selectorType", picked.SelectorType, "count", picked.Count,
		"description", picked.Lasting, "index", picked.First.Ref, "url", picked.URL, "frame", picked.Frame), nil
}

func add(ctx context.Context, call *command.Call, library *Library, p addParams) (command.Told, error) {
	picked, err := choose(ctx, call, p)
	if err != nil {
		return command.Told{}, err
	}
	added, err := library.Add(Marker{
		Name: picked.Name, Selector: picked.Selector, SelectorType: picked.SelectorType, Frame: picked.Frame,
		MatchType: p.Match, ListMode: p.List || p.Selector == "" && picked.Count > 1,
	}, picked.URL, p.Overwrite)
	if p.URL != "" {
		return command.Tell("saved "+describe(added), "marker", added), err
	}
	text := fmt.Sprintf("saved %s, which matches %s", describe(added), textfmt.Count(picked.Count, "element"))
	return command.Tell(text, "marker", added, "count", picked.Count), err
}

func choose(ctx context.Context, call *command.Call, p addParams) (picked Picked, err error) {
	if p.Selector == "" {
		return pick(ctx, call, Request{AsksName: true, Name: p.Name}, p.pickerParams)
	}
	picked = Picked{Name: p.Name, URL: p.URL, Frame: p.Frame}
	picked.SelectorType, picked.Selector = typeOf(p.Selector)
	if p.URL != "" {
		return picked, nil
	}
	tab, leave, err := session.Of(call).Visit(ctx)
	if err != nil {
		return picked, err
	}
	defer leave()
	target := picked.SelectorType + "=" + picked.Selector
	picked.First, err = tab.Finder.Inspect(ctx, locator.Target{Selector: target}, "", session.Of(call).Timeout(nil))
	if err != nil {
		return picked, err
	}
	picked.URL, picked.Frame = tab.URL(), picked.First.FramePath
	picked.Count, err = tab.Finder.Count(ctx, target)
	return picked, err
}

func check(ctx context.Context, call *command.Call, library *Library) (command.Told, error) {
	tab, leave, err := session.Of(call).Visit(ctx)
	if err != nil {
		return command.Told{}, err
	}
	defer leave()
	lines, counts := []string{}, []command.Object{}
	for _, m := range library.At(tab.URL()) {
		count, err := tab.Finder.Count(ctx, locator.LabelPrefix+m.Name)
		if err != nil {
			return command.Told{}, fmt.Errorf("the marker %s: %w", textfmt.Quote(m.Name), err)
		}
		lines = append(lines, fmt.Sprintf("%s matches %s", textfmt.Quote(m.Name), textfmt.Count(count, "element")))
		counts = append(counts, command.Members("id", m.ID, "name", m.Name, "count", count))
	}
	return command.Tell(cmp.Or(strings.Join(lines, "\n"), "this page has no markers"), "markers", counts), nil
}
