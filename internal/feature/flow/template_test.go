package flow

import (
	"slices"
	"testing"
)

func valuesOf(t *testing.T, document string) (values Values) {
	t.Helper()
	if err := FromJSON([]byte(document), &values); err != nil {
		t.Fatal(err)
	}
	return values
}

func TestExpand(t *testing.T) {
	values := valuesOf(t, `{"site": "https://shop.test", "q": "a b&c/d", "price": 1.10, "nested": "${q}", "名字": "张三",
		"order": {"items": [{"name": "Oak"}], "paid": true}}`)
	for _, c := range []struct{ key, text, want, err string }{
		{text: "plain", want: `"plain"`},
		{text: "${price}", want: `1.10`},
		{text: "$ ${price}", want: `"$ 1.10"`},
		{text: "${order.paid}", want: `true`},
		{text: "${order.items}", want: `[{"name":"Oak"}]`},
		{text: "${ order.items[0].name } x${order.items.length}", want: `"Oak x1"`},
		{text: "${名字}", want: `"张三"`},
		{text: "$${q} ${nested}", want: `"${q} ${q}"`},
		{key: "url", text: "${site}/find?q=${q}", want: `"https://shop.test/find?q=a%20b%26c%2Fd"`},
		{key: "url", text: "https://${名字}.test/", want: `"https://张三.test/"`},
		{key: "script", text: "`${q}`", want: "\"`${q}`\""},
		{text: "${absent}", err: "${absent} has no value"},
		{text: "${order.total}", err: "has no total; it has items, paid"},
		{text: "${order.items[1]}", err: "has no value"},
		{text: "${order.items[-1]}", err: "has no value"},
		{text: "${q", err: "is no reference"},
		{text: "${}", err: "is no reference"},
		{text: "${1st}", err: "is no reference"},
	} {
		t.Run(c.text, func(t *testing.T) {
			got, err := values.Expand(map[string]any{c.key: c.text})
			checkError(t, err, c.err)
			if want := `{"` + c.key + `":` + c.want + `}`; err == nil && Text(got) != want {
				t.Errorf("got %s, want %s", Text(got), want)
			}
		})
	}
}

func TestEscapedTextStandsForItself(t *testing.T) {
	for _, text := range []string{"", "$", "${", "${a}", "$${a}", "$$${a}}${", "a $ {b}"} {
		if got, err := (Values{}).Expand(Escape(text)); err != nil || got != text {
			t.Errorf("%q came back as %q, %v", text, got, err)
		}
	}
}

func TestReferences(t *testing.T) {
	got, err := References(map[string]any{"a": []any{"${x.y} $${no}", 1}, "b": "${z}", "fn": "${code}"})
	if err != nil || !slices.Equal(got, []string{"x", "z"}) {
		t.Errorf("got %q, %v", got, err)
	}
}
