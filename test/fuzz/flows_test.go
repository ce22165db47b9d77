// Package fuzz_test feeds the parsers whatever comes. `make fuzz` runs each target for a while.
package fuzz_test

import (
	"strings"
	"testing"
	"time"

	"github.com/deckhand/deckhand/internal/app"
	"github.com/deckhand/deckhand/internal/base/errcode"
	"github.com/deckhand/deckhand/internal/base/store"
	"github.com/deckhand/deckhand/internal/command"
	"github.com/deckhand/deckhand/internal/feature/flow"
	"github.com/deckhand/deckhand/internal/feature/flow/foreign"
	"github.com/deckhand/deckhand/internal/feature/flow/sheet"
	"github.com/deckhand/deckhand/internal/feature/flow/trigger"
)

func newRegistry(f *testing.F) *command.Registry {
	wired, err := app.New(store.Home(f.TempDir()))
	if err != nil {
		f.Fatal(err)
	}
	return wired.Registry().Fixed()
}

func seed(f *testing.F, texts ...string) {
	for _, text := range texts {
		f.Add(text)
	}
}

func load(text string, registry *command.Registry) (*flow.Program, error) {
	return flow.Load("f", func(string) (string, error) { return text, nil }, registry)
}

func FuzzFlow(f *testing.F) {
	registry := newRegistry(f)
	seed(f, "version: 1\nsteps: [title]", `version: 1
variables: {site: "http://a.test", n: 2, list: [a], word: {type: secret, default: "secret:a"}}
outputs: {t: "${t.text}"}
steps:
  - goto: ${site}/x
    expect: {path: /x/#, not: {text: a}}
  - {if: {visible: A}, then: [{fill: [P, "${word}"]}], else: [back]}
  - {for_each: "${list}", as: i, steps: [{click: {target: {role: button, name: "${i}", within: "a | b"}}, retries: 2, on_error: end}]}
  - {text: h1, save: t, id: x, next: end, timeout: 2s}`)
	f.Fuzz(func(t *testing.T, text string) {
		program, err := load(text, registry)
		if err != nil {
			if errcode.Of(err) == errcode.Internal {
				t.Fatal(err)
			}
			return
		}
		written, err := program.Encode()
		if err == nil {
			_, err = load(written, registry)
		}
		if err != nil {
			t.Fatalf("written again, it is a mistake: %v\n%s", err, written)
		}
		for _, extension := range []string{".js", ".py", ".json", ".sh"} {
			_, _, _ = foreign.Export(program, extension) // it may refuse, but not panic
		}
	})
}

func FuzzReferences(f *testing.F) {
	seed(f, "a ${b.c[0]} $${d} $", "$$${", "${}")
	f.Fuzz(func(t *testing.T, text string) {
		_, _ = flow.Parts(text) // it may refuse, but not panic
		if expanded, err := (flow.Values{}).Expand(flow.Escape(text)); err != nil || expanded != text {
			t.Fatalf("escaped and read again, it is %q, %v", expanded, err)
		}
	})
}

func FuzzOtherToolsFlows(f *testing.F) {
	registry := newRegistry(f)
	seed(f, "startUrl: http://a.test\nevents: [{type: type, selector: '#password', data: {value: a}}, {type: scroll, data: {x: 1}}]",
		`{"title":"t","steps":[{"type":"click","frame":[0],"target":"b","selectors":[["aria/A[role=\"link\"]"],["a","b"]]},`+
			`{"type":"keyDown","key":"a"}]}`,
		`{"id":"f","variables":[{"key":"v"}],"subflows":{"s":{"nodes":[{"id":"a","type":"delay"}]}},
"edges":[{"from":"a","to":"b","label":"true"}],
		"nodes":[{"id":"a","type":"if","config":{"condition":{"expression":"vars.v > 1"}}},
{"id":"b","type":"foreach","config":{"listVar":"v","subflowId":"s"}}]}`)
	f.Fuzz(func(t *testing.T, text string) {
		_, _ = foreign.Extract(text) // these may refuse, but not panic
		_, _, _, _ = foreign.Filter(text, []string{"click"})
		imported, err := foreign.Read(text, "")
		if err != nil {
			return
		}
		imported.HidePasswords()
		if written, err := imported.Flow.Encode(); err == nil {
			if _, err := load(written, registry); errcode.Of(err) == errcode.Internal {
				t.Fatal(err)
			}
		}
	})
}

func FuzzSheet(f *testing.F) {
	seed(f, "a,b\n1,\"2\"\"\"\n", "\ufeffTitle;\r\n;\r\nA;B\r\n=\"007\";\xd5\xc5\xc8\xfd\r\n", "sep=|\na|b\nTotal|1")
	f.Fuzz(func(t *testing.T, text string) {
		read, err := sheet.Read([]byte(text), "", []string{"a", "b"})
		if err == nil && (len(read.Rows) == 0 || len(read.Rows) > strings.Count(text, "\n")+strings.Count(text, "\r")) {
			t.Fatalf("it has %d rows", len(read.Rows))
		}
	})
}

func FuzzTriggerTimes(f *testing.F) {
	seed(f, "0 9 * * 5-7", "@every 1h", "2030-01-31 09:00", "15m", "TZ=UTC")
	now := time.Date(2027, 1, 1, 0, 0, 0, 0, time.UTC)
	f.Fuzz(func(t *testing.T, text string) {
		for _, cause := range []trigger.Cause{{Cron: text}, {At: text}, {Every: text}} {
			if next, err := cause.After(now); err == nil && !next.IsZero() && !next.After(now) {
				t.Fatalf("%s fires at %s", cause, next)
			}
		}
	})
}
