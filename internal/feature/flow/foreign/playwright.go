package foreign

import (
	"cmp"
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/deckhand/deckhand/internal/driver/locator"
	"github.com/deckhand/deckhand/internal/feature/flow"
)

const javascriptStart = `#!/usr/bin/env node
// Needs the playwright package. A variable NAME is read from FLOW_NAME, and the browser's path from BROWSER.
(async () => {
  const { chromium } = await import('playwright');
  const given = (name, otherwise) => {
    const value = process.env[name] ?? otherwise;
    if (value === undefined) throw new Error('set ' + name);
    return value;
  };
  const vars = {%s};
  const browser = await chromium.launch({ executablePath: process.env.BROWSER });
  const context = await browser.newContext();
  let page;
  context.on('page', opened => { page = opened; });
  page = await context.newPage();
  const enter = async (field, value) => {
    const kind = await field.evaluate(el => el.localName === 'select' ? 'select' : el.type);
    if (kind === 'select') await field.selectOption(value);
    else if (kind === 'checkbox' || kind === 'radio') await field.setChecked(/^(true|on|yes|1|checked)$/i.test(value));
    else await field.fill(value);
  };
  try {
%s  } finally {
    await browser.close();
  }
})().catch(error => {
  console.error(error);
  process.exitCode = 1;
});
`

const pythonStart = `#!/usr/bin/env python3
# Needs the playwright package. A variable NAME is read from FLOW_NAME, and the browser's path from BROWSER.
import asyncio
import os
import re
from urllib.parse import quote

from playwright.async_api import async_playwright


def given(name, otherwise=None):
    value = os.environ.get(name, otherwise)
    if value is None:
        raise SystemExit("set " + name)
    return value


async def enter(field, value):
    kind = await field.evaluate("el => el.localName === 'select' ? 'select' : el.type")
    if kind == "select":
        await field.select_option(value)
    elif kind in ("checkbox", "radio"):
        await field.set_checked(value.lower() in ("true", "on", "yes", "1", "checked"))
    else:
        await field.fill(value)


async def main():
    vars = {%s}
    async with async_playwright() as playwright:
        browser = await playwright.chromium.launch(executable_path=os.environ.get("BROWSER"))
        context = await browser.new_context()
        page = await context.new_page()

        def follow(opened):
            nonlocal page
            page = opened

        context.on("page", follow)
%s        await browser.close()


asyncio.run(main())
`

// playwright writes the same calls in JavaScript or in Python.
type playwright struct {
	*exporter
	python bool
}

// literal is valid in both languages, and can end neither a line nor a script element.
func literal(text string) string {
	quoted, _ := json.Marshal(text) // a string always can be
	return string(quoted)
}

func (p playwright) script() string {
	var variables []string
	for _, v := range p.flow.Variables {
		inputs := literal(environmentName(v.Name))
		if v.Default != nil && v.Type != flow.Secret {
			inputs += ", " + literal(flow.Text(v.Default))
		}
		variables = append(variables, fmt.Sprintf("%s: given(%s)", literal(v.Name), inputs))
	}
	start, form := javascriptStart, "    await %s;\n"
	if p.python {
		start, form = pythonStart, "        await %s\n"
	}
	var body strings.Builder
	for step := range p.plainSteps() {
		for _, call := range append(p.calls(step), p.checks(step.Expect)...) {
			fmt.Fprintf(&body, form, call)
		}
	}
	return fmt.Sprintf(start, strings.Join(variables, ", "), body.String())
}

func (p playwright) text(value any) string { return p.join(value, false) }

func (p playwright) join(value any, isAddress bool) string {
	if strings.HasPrefix(flow.Text(value), "secret:") {
		p.lose("uses a stored secret; make it a variable")
	}
	var pieces []string
	start := ""
	for _, part := range p.parts(value) {
		piece := literal(part.Literal)
		start += part.Literal
		if part.Path != nil {
			piece = "vars[" + literal(part.Path[0]) + "]"
		}
		if part.Path != nil && isAddress && flow.IsPastHost(start) {
			piece = fmt.Sprintf(p.either("encodeURIComponent(%s)", `quote(%s, safe="")`), piece)
		}
		pieces = append(pieces, piece)
	}
	return cmp.Or(strings.Join(pieces, " + "), `""`)
}

func (p playwright) either(javascript, python string) string {
	if p.python {
		return python
	}
	return javascript
}

// call writes a method, whose options are names and expressions in turn.
func (p playwright) call(receiver, method, argument string, options ...string) string {
	var named []string
	for i := 0; i < len(options); i += 2 {
		named = append(named, p.either(options[i]+": ", snakeCase(options[i])+"=")+options[i+1])
	}
	all := strings.Join(named, ", ")
	if named != nil && !p.python {
		all = "{ " + all + " }"
	}
	return fmt.Sprintf("%s.%s(%s)", receiver, p.either(method, snakeCase(method)), strings.Trim(argument+", "+all, ", "))
}

func snakeCase(name string) string {
	var out strings.Builder
	for _, r := range strings.Replace(name, "URL", "Url", 1) {
		if unicode.IsUpper(r) {
			out.WriteByte('_')
		}
		out.WriteRune(unicode.ToLower(r))
	}
	return out.String()
}

func (p playwright) locator(args map[string]any, prefix string) string {
	exact := p.either("true", "True")
	if d, described := flow.DescriptionOf(args[prefix+"target"]); described {
		return p.described(d, exact)
	}
	selector := flow.Text(args[prefix+"selector"])
	if isCSS(selector) || regexp.MustCompile(`^(xpath=|text=|role=|//)`).MatchString(selector) {
		return p.call("page", "locator", p.text(selector)) + p.either(".first()", ".first")
	}
	name := p.text(selector)
	either := p.either(".or(", ".or_(")
	return p.call("page", "getByLabel", name, "exact", exact) + either + p.call("page", "getByPlaceholder", name, "exact", exact) + ")" +
		either + p.call(p.call("page", "getByText", name, "exact", exact), "and"+p.either("", "_"), `page.locator(":not(label)")`) + ")"
}

// described relies on Playwright's strictness: where two elements fit, the script stops.
func (p playwright) described(d locator.Description, exact string) string {
	scope := "page"
	if d.Frame != "" {
		scope = p.call(scope, "frameLocator", p.text("iframe[src*="+cssString(d.Frame)+"]"))
	}
	varies, _ := flow.References(d.Name)
	named := d.Name != "" && !slices.Contains([]string{"", "clickable", "hoverable", "draggable", "dropzone", "scrollable"}, d.Role)
	control := func(scope string) string {
		if named {
			return p.call(scope, "getByRole", literal(d.Role), "name", p.text(d.Name), "exact", exact)
		}
		return p.call(scope, "getByText", p.text(d.Name), "exact", exact)
	}
	switch {
	case d.Within != "" && d.Name != "":
		// From the text, out to the nearest element that holds such a control too.
		texts := d.WithinTexts()
		around := p.call(p.call(scope, "getByText", p.text(texts[0]), "exact", exact), "locator",
			literal("xpath=ancestor::*["+isItem+"][1] | ancestor::*[not(.//*["+isItem+"])]"))
		if len(texts) > 1 {
			around = p.call(scope, "locator", `"tr, li, article, [role=row], [role=listitem]"`)
			for _, text := range texts {
				around = p.call(around, "filter", "", "has", p.call(scope, "getByText", p.text(text), "exact", exact))
			}
		}
		return control(p.call(around, "filter", "", "has", control(scope)) + p.either(".last()", ".last"))
	case varies != nil:
	case d.TestID != "" || d.ID != "" || d.Field != "" && !strings.Contains(d.Field, "=") || d.Name == "" || d.Among > 1:
		return p.call(scope, "locator", p.text(cssFor(d)))
	}
	return control(scope)
}

func (p playwright) calls(step *flow.Step) []string {
	args := step.Args
	on := func(method, argument string, options ...string) []string {
		return []string{p.call(p.locator(args, ""), method, argument, options...)}
	}
	onPage := func(method, argument string) []string { return []string{p.call("page", method, argument)} }
	list := func(values []any) string {
		texts := make([]string, len(values))
		for i, value := range values {
			texts[i] = p.text(value)
			if flow.TypeOf(value) == flow.Number {
				texts[i] = flow.Text(value)
			}
		}
		return "[" + strings.Join(texts, ", ") + "]"
	}
	switch name := step.Command; {
	case step.Kind == flow.KindAssert:
		return p.checks(step.Test)
	case name == "dialog":
		p.lose("answers a dialog, which Playwright does only in a handler that is set beforehand")
	case !p.onlyHas(step, "target selector to_target to_selector url value text key submit button files timeout state width height "+
		"script fn args isMobile hasTouch deviceScaleFactor"):
	case name == "goto":
		return onPage("goto", p.join(args["url"], true))
	case name == "new-tab":
		return append([]string{p.call("context", "newPage", "")}, onPage("goto", p.join(args["url"], true))...)
	case name == "back", name == "forward", name == "refresh":
		return onPage(map[string]string{"back": "goBack", "forward": "goForward", "refresh": "reload"}[name], "")
	case args["button"] != nil:
		return on(name, "", "button", p.text(args["button"]))
	case name == "click", name == "dblclick", name == "hover", name == "check", name == "uncheck":
		return on(name, "")
	case name == "fill":
		calls := []string{fmt.Sprintf("enter(%s, %s)", p.locator(args, ""), p.text(args["value"]))}
		if flow.Text(args["submit"]) == "true" {
			calls = append(calls, on("press", `"Enter"`)...)
		}
		return calls
	case name == "type" && !hasTarget(args):
		return []string{p.call("page.keyboard", "type", p.text(args["text"]))}
	case name == "type":
		return on("pressSequentially", p.text(args["text"]))
	case name == "select":
		return on("selectOption", p.text(args["value"]))
	case name == "upload" && hasTarget(args):
		return on("setInputFiles", list(listOf(args["files"])))
	case name == "drag":
		return on("dragTo", p.locator(args, "to_"))
	case name == "press" && hasTarget(args):
		return on("press", p.text(args["key"]))
	case name == "press":
		return []string{p.call("page.keyboard", "press", p.text(args["key"]))}
	case name == "wait" && hasTarget(args) && args["text"] == nil && args["url"] == nil && args["state"] != "enabled":
		return on("waitFor", "", "state", literal(cmp.Or(flow.Text(args["state"]), "visible")))
	case name == "wait" && !hasTarget(args) && args["state"] == nil:
		return p.checks(&flow.Condition{Text: args["text"], URL: flow.Text(args["url"])})
	case name == "wait-for-timeout":
		return onPage("waitForTimeout", p.number(args["timeout"]))
	case name == "set-viewport" && args["isMobile"] != true:
		return onPage("setViewportSize", fmt.Sprintf(`{"width": %s, "height": %s}`, p.number(args["width"]), p.number(args["height"])))
	case name == "eval":
		return onPage("evaluate", literal(flow.Text(args["script"])))
	case name == "evaluate-fn":
		function := literal("async args => {" + flow.Text(args["fn"]) + "\n}")
		return onPage("evaluate", fmt.Sprintf(p.either("eval(%s)", "%s"), function)+", "+list(listOf(args["args"])))
	default:
		p.lose("has no counterpart")
	}
	return nil
}

func (p playwright) checks(c *flow.Condition) (calls []string) {
	if !p.isPlainCondition(c) {
		return nil
	}
	if pattern := p.addressPattern(c); pattern != "" {
		calls = append(calls, p.call("page", "waitForURL", fmt.Sprintf(p.either("new RegExp(%s)", "re.compile(%s)"), literal(pattern))))
	}
	for _, text := range shownTexts(c) {
		calls = append(calls, p.call(p.call("page", "getByText", p.text(text))+p.either(".first()", ".first"), "waitFor", ""))
	}
	for i, target := range []any{c.Visible, c.Hidden} {
		if target != nil {
			calls = append(calls, p.call(p.locator(targetArgs(target), ""), "waitFor", "", "state",
				literal([]string{"visible", "hidden"}[i])))
		}
	}
	return calls
}
