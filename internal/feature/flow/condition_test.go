package flow

import (
	"regexp"
	"testing"
)

func TestConditions(t *testing.T) {
	const values = "- set: {n: 10, word: Oak, list: [Oak, 7], empty: [], zero: 0}\n"
	for condition, want := range map[string]string{
		`{value: "${word}"}`:                         "",
		`{value: "${empty}"}`:                        `${empty} is "[]"`,
		`{value: "${zero}"}`:                         `${zero} is "0"`,
		`{value: "${zero}", equals: 0}`:              "",
		`{value: "${word}", equals: oak}`:            `and not "oak"`,
		`{value: "${word}", contains: ak}`:           "",
		`{value: "${list}", contains: 7}`:            "",
		`{value: "${list}", contains: ak}`:           `does not contain "ak"`,
		`{value: "${word}", matches: "^O"}`:          "",
		`{value: "${word}", matches: "^a"}`:          "does not match ^a",
		`{value: "${n}", above: 9, below: 11}`:       "",
		`{value: "${n}", above: 10}`:                 "not above 10",
		`{value: "${n}", below: "${zero}"}`:          "not below 0",
		`{not: {value: "${word}", above: 1}}`:        "cannot be compared",
		`{text: Saved, visible: Save}`:               "",
		`{text: Saved, hidden: Save}`:                "waited in vain",
		`{not: {text: Error}}`:                       "",
		`{not: {message: Saved}}`:                    "this holds, and must not",
		`{all: [{text: Saved}, {text: Error}]}`:      "waited in vain",
		`{any: [{text: Error}, {text: Saved}]}`:      "",
		`{any: [{text: Error}, {value: "${zero}"}]}`: `waited in vain, and ${zero} is "0"`,
		`{path: /}`: "no page is open",
	} {
		t.Run(condition, func(t *testing.T) {
			host := (&fakeSite{shown: []string{"Saved", "Save"}}).host(t)
			checkError(t, host.Run(t.Context(), mustLoad(t, values+"- assert: "+condition), Values{}, NewRecord("main")), want)
		})
	}
}

func TestMalformedConditions(t *testing.T) {
	for condition, want := range map[string]string{
		`{}`:                          "it is empty",
		`Saved`:                       "name: value",
		`{txet: a}`:                   `unknown field "txet"`,
		`{above: 1}`:                  "has no value",
		`{any: [null]}`:               "it is empty",
		`{value: a, matches: "("}`:    "missing closing )",
		`{not: {visible: {role: a}}}`: "the target needs a name",
		`{text: "${absent}"}`:         "nothing sets ${absent}",
	} {
		t.Run(condition, func(t *testing.T) {
			_, err := loadSteps(t, "- assert: "+condition)
			checkError(t, err, want)
		})
	}
}

func TestArrivalAt(t *testing.T) {
	for _, c := range []struct {
		recorded, path string
		want           bool
	}{
		{"http://shop.test", "/", true},
		{"http://shop.test/cart?x=1", "/cart/", true},
		{"http://shop.test/cart", "/cart/empty", false},
		{"http://shop.test/orders/17", "/orders/18", true},
		{"http://shop.test/orders/17", "/orders/new", false},
		{"http://shop.test/doc/a1b2c3", "/doc/abcdef", true},
		{"http://shop.test/a.html", "/axhtml", false},
	} {
		if got := regexp.MustCompile(PathPattern(ArrivalAt(c.recorded).Path)).MatchString(c.path); got != c.want {
			t.Errorf("recorded at %s, %s matches: %v", c.recorded, c.path, got)
		}
	}
}
