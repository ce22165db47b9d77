package flow

import (
	"regexp"
	"testing"
)

func TestGeneralise(t *testing.T) {
	for _, c := range []struct {
		name, step, value string
		// card holds the texts around the recorded element.
		card      []string
		want, err string
	}{
		{name: "typed", step: "fill: [Name, Ann Lee]", value: "Ann", want: `{"selector":"Name","value":"${v} Lee"}`},
		{name: "inside a word", step: "fill: [Name, Annie]", value: "Ann", err: "no step holds the value of v"},
		{name: "Chinese", step: "fill: [Name, 给张三的]", value: "张三", want: `{"selector":"Name","value":"给${v}的"}`},
		{name: "a small figure", step: "fill: [Line 2, '2']", value: "2", want: `{"selector":"Line 2","value":"${v}"}`},
		{name: "in an address", step: "goto: http://shop.test/find?q=red+oak", value: "red oak", want: `{"url":"${site}/find?q=${v}"}`},
		{
			name: "ids stay", step: "click: {target: {name: Add Oak, id: Oak}}", value: "Oak",
			want: `{"target":{"id":"Oak","name":"Add ${v}"}}`,
		},
		{
			name: "the row's other texts go", step: "click: {target: {name: Add, within: In stock | Oak, column: State}}", value: "Oak",
			want: `{"target":{"name":"Add","within":"${v}"}}`,
		},
		{
			name: "an only result", step: "click: {target: {name: Add, near: Trees}}", value: "Oak", card: []string{"Oak", "In stock"},
			want: `{"target":{"name":"Add","near":"Trees","within":"${v}"}}`,
		},
		{
			name: "part of a card's text", step: "click: {target: {name: Add, near: Trees}}", value: "Oak", card: []string{"Oak $5"},
			want: `{"target":{"name":"Add","near":"${v} $5"}}`,
		},
		{name: "another card", step: "click: {target: {name: Add}}", value: "Oak", card: []string{"Oakwood"}, err: "no step holds"},
	} {
		t.Run(c.name, func(t *testing.T) {
			f := mustLoad(t, "- "+c.step).Flow
			replay := testRegistry(t).Named(f.Steps[0].Command).Replay
			d := drafter{flow: f, facts: map[*Step]stepFacts{f.Steps[0]: {replay: replay, card: c.card}}}
			err := d.generalise([]Variable{{Name: "v", Type: String, Default: c.value}})
			checkError(t, err, c.err)
			if got := Text(f.Steps[0].Args); err == nil && got != c.want {
				t.Errorf("got %s, want %s", got, c.want)
			}
		})
	}
}

func TestATargetsVariableMustMatch(t *testing.T) {
	values := Values{"tree": "Red Oak", "n": "7"}
	for _, c := range []struct {
		trait, written, text string
		want                 bool
	}{
		{"near", "${tree}", "red oak:", true},
		{"near", "${tree}", "Red Oak bark", false},
		{"near", "${tree} $5.50", "Red Oak $1,200", true},
		{"near", "${tree} $5.50", "Birch $5.50", false},
		{"near", "Order ${n} of 5", "Order 7 of 9", true},
		{"near", "Order ${n} of 5", "Order 5 of 7", false},
		{"near", "10${n}", "207", false},
		{"test_id", "row-${n}", "row-77", false},
		{"href", "/trees/${tree}", "/trees/Red Oak", true},
		{"frame", "/pay/${n}", "/pay/8", false},
	} {
		filled, _ := values.Expand(c.written)
		if got := regexp.MustCompile(values.conditionPattern(c.trait, c.written, Text(filled))).MatchString(c.text); got != c.want {
			t.Errorf("%s %q matches %q: %v", c.trait, c.written, c.text, got)
		}
	}
}
