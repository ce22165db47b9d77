package flow

import (
	"fmt"
	"strings"
	"testing"
)

func TestAHashNeverCutsAValue(t *testing.T) {
	for steps, want := range map[string]string{
		"- text: #total":                 `line 3: YAML reads "#total"`,
		"- text: #total\n  save: t":      `line 3: YAML reads "#total"`,
		"- text:\t#total":                `line 3: YAML reads "#total"`,
		"- 'text': #total":               `line 3: YAML reads "#total"`,
		"- text:\n    #total\n- text":    `line 4: YAML reads "#total"`,
		"- text: #total\n    timeout: 5": `line 3: YAML reads "#total"`,
		"- text #total":                  `line 3: YAML reads "#total"`,
		"- click: div #buy":              `line 3: YAML reads "#buy"`,
		"- fill:\r\n    selector: 门\r\n    value: 公寓 #4":     `line 5: YAML reads "#4"`,
		"- fill:\n    selector: A\n    value: 12 #4":         `line 5: YAML reads "#4"`,
		"- fill:\n    selector: A\n    value: !!str s #4":    `line 5: YAML reads "#4"`,
		"- fill:\n    selector: A\n    value: a\n      b #4": `line 6: YAML reads "#4"`,
		"- fill:\n  - A\n  - #ff0000":                        `line 5: YAML reads "#ff0000"`,
		"- fill:\n  - A\n  - say \"hi\" ##4":                 `line 5: YAML reads "##4"`,
		"- fill: [A, #4\n  ]":                                `line 3: YAML reads "#4"`,
		"- fill: [A, Flat #4]":                               "a value with a # needs quotes",
		"- text\n- assert:\n    text: Order #7":              `line 5: YAML reads "#7"`,
		"- text\nvariables:\n  colour: #fff":                 `line 5: YAML reads "#fff"`,

		"- text: # a comment":                              "",
		"- click: Buy # see #4":                            "",
		"- click: Buy ## a comment":                        "",
		"- click: Buy #":                                   "",
		"- click: a#buy":                                   "",
		"- click: '#buy' #comment":                         "",
		"- fill: [A, \"Flat #4\"] #comment":                "",
		"- fill: [A, '#4']":                                "",
		"#- click: Buy\n- text:\n#comment\n- text":         "",
		"- text:\n    #selector: main":                     "",
		"- click: Buy\n  timeout: 5s #slow":                "",
		"- for_each: [a]\n  steps: #todo\n  - text":        "",
		"- fill:\n    selector: A\n    value: |\n      #4": "",
	} {
		t.Run(steps, func(t *testing.T) {
			_, err := loadSteps(t, steps)
			checkError(t, err, want)
		})
	}
}

func TestNestingIsLimited(t *testing.T) {
	nest := func(depth int, open, inner, closing string) string {
		return strings.Repeat(open, depth) + inner + strings.Repeat(closing, depth)
	}
	chain := func(length int) (steps string) {
		for i := range length {
			steps += fmt.Sprintf("- flow: f%d\n== f%[1]d\n", i)
		}
		return steps + "- text"
	}
	for name, c := range map[string]struct{ steps, want string }{
		"conditions at the limit": {"- assert: " + nest(maxDepth-1, "{all: [", "{text: a}", "]}"), ""},
		"conditions":              {"- assert: " + nest(maxDepth, "{not: ", "{text: a}", "}"), "limit of 32"},
		"conditions, by far":      {"- assert: " + nest(3000, "{any: [", "{text: a}", "]}"), "32 levels for a condition"},
		"values":                  {"- set: {a: " + nest(maxValueDepth+1, "[", "1", "]") + "}", "100 for a value"},
		"steps":                   {"- " + nest(maxDepth+1, "{for_each: [1], steps: [", "text", "]}"), "limit of 32"},
		"sub-flows at the limit":  {chain(maxDepth), ""},
		"sub-flows":               {chain(maxDepth + 1), "limit of 32"},
		"number of steps":         {strings.Repeat("- text\n", maxFlowSteps+1), "limit of 10000 steps"},
	} {
		t.Run(name, func(t *testing.T) {
			_, err := loadSteps(t, c.steps)
			checkError(t, err, c.want)
		})
	}
}

func TestAValueCannotGrowWithoutLimit(t *testing.T) {
	const endless = "- set: {a: [x]}\n- while: {value: true}\n  steps:\n"
	for steps, want := range map[string]string{
		endless + `  - set: {a: ["${a}"]}`:   "deeper than the limit of 100",
		endless + `  - set: {a: "${a}${a}"}`: "past the limit of 16 MB",
	} {
		checkError(t, (&fakeSite{}).host(t).Run(t.Context(), mustLoad(t, steps), Values{}, NewRecord("main")), want)
	}
}
