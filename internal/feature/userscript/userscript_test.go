package userscript

import (
	"slices"
	"strings"
	"testing"

	"github.com/deckhand/deckhand/internal/base/store"
)

func TestPatterns(t *testing.T) {
	for pattern, addresses := range map[string][2]string{ // what fits, and what does not
		"*://*.shop.test/*": {
			"https://shop.test/ http://a.b.shop.test:8080/x?y",
			"https://myshop.test/ https://shop.test.other.test/ https://other.test/.shop.test/",
		},
		"https://shop.test/cart*": {
			"https://shop.test/cart?item=1#top",
			"http://shop.test/cart https://www.shop.test/cart https://shop.test/",
		},
		"http://localhost:3000/*": {"http://localhost:3000/", "http://localhost:30001/ http://localhost/"},
		"https://例子.test:443/":    {"https://xn--fsqu00a.test/#a", "https://xn--fsqu00a.test/a"},
		"<all_urls>":              {"http://[::1]:80/", "file:///notes.html chrome://settings/"},
	} {
		for i, want := range []bool{true, false} {
			for address := range strings.FieldsSeq(addresses[i]) {
				if got := (Behaviour{Matches: []string{pattern}}).Covers(address); got != want {
					t.Errorf("%s covers %s: %t", pattern, address, got)
				}
			}
		}
	}
	for _, malformed := range []string{
		"", "shop.test", "https://shop.test", "file:///*", "https://sh*p.test/*", "https://a b/*", "https://shop.test:x/*",
	} {
		if _, err := Pattern(malformed); err == nil {
			t.Errorf("%q was taken", malformed)
		}
	}
}

func TestKindIsToldFromTheSource(t *testing.T) {
	for want, sources := range map[string][]string{
		CSS: {
			"a{color:red}", "/* dark */\nbody, a[href='x']:not(.b) > i {\n  --ink: #fff }",
			"@media print { nav { display: none } }", "html {}",
		},
		JS: {
			"alert(1)", "if (a) { b: 1 }", "const a = {b: 1}", "function f() {}", "try { a() } catch {}",
			"class A {}", "(() => {})()", "window.a = {}",
		},
	} {
		for _, source := range sources {
			if got := kindOf(source); got != want {
				t.Errorf("%q was taken for %s", source, got)
			}
		}
	}
}

const tampermonkey = "\ufeff// ==UserScript==\r\n// @name  Tidy\r\n// @name:de Ordnung\r\n// @version 2\r\n" +
	"// @match *://*.shop.test/*\r\n// @include /^https://old\\d\\.test//\r\n" +
	"// @exclude */admin/*\r\n// @run-at document-start\r\n// @inject-into page\r\n// @noframes\r\n" +
	"// @grant GM_setValue\r\n// ==/UserScript==\r\ntidy();\r\n"

func TestHeaderSurvivesExport(t *testing.T) {
	for _, source := range []string{tampermonkey, strings.Replace(tampermonkey, "tidy();", "nav { display: none }", 1)} {
		s, warnings, err := New(Fields{Script: &source}, true, "")
		if err != nil || len(warnings) != 1 || s.Name != "Tidy" || s.RunAt != "document_start" || s.World != Main || s.AllFrames {
			t.Fatalf("%+v, %q, %v", s, warnings, err)
		}
		if !s.Covers("https://old2.test/") || !s.Covers("http://shop.test/") || s.Covers("http://shop.test/admin/") {
			t.Errorf("it covers the wrong pages: %+v", s)
		}
		again, _, err := New(Fields{Script: new(s.Standalone())}, true, "")
		again.Source = s.Source
		if err != nil || again.Revision() != s.Revision() || !strings.Contains(s.Standalone(), "@version 2") {
			t.Errorf("exported and read again, it is %+v (%v):\n%s", again, err, s.Standalone())
		}
	}
}

func TestWhatASourceMayGetWrong(t *testing.T) {
	header := func(lines string) *string {
		return new("// ==UserScript==\n" + lines + "\n// ==/UserScript==\nreturn await a()")
	}
	s, warnings, err := New(Fields{Script: header("// @match https://shop.test\n// @match file:///*")}, true, "")
	if err != nil || len(warnings) != 1 || !s.Covers("https://shop.test/") {
		t.Errorf("%+v, %q, %v", s, warnings, err)
	}
	for _, source := range []*string{header("// @match file:///*"), new("let (")} {
		if _, _, err := New(Fields{Script: source}, true, "https://shop.test/"); err == nil {
			t.Errorf("%q was taken", *source)
		}
	}
}

func TestOnlyWhatAPersonApprovedRuns(t *testing.T) {
	library := &Library{Home: store.Home(t.TempDir())}
	s, _, _ := New(Fields{Script: new("a()")}, true, "https://shop.test/cart")
	runs := func(want int, after string, err error) {
		t.Helper()
		if err != nil || len(library.Preloads()) != want || len(library.Registrations()) != want {
			t.Errorf("after %s, %d scripts run (%v)", after, len(library.Preloads()), err)
		}
	}
	runs(0, "an agent's script", library.Add(&s, false))
	_, _, err := library.Update(s.ID, Fields{Name: new("Mine")}, nil, true)
	runs(0, "a person's renaming", err)
	_, err = library.Approve("Mine", s.Revision())
	runs(1, "approval", err)
	_, _, err = library.Update(s.ID, Fields{Description: new("words")}, nil, false)
	runs(1, "an agent's description", err)
	_, _, err = library.Update(s.ID, Fields{Matches: []string{"<all_urls>"}}, nil, false)
	runs(0, "an agent's wider pattern", err)
	_, _, err = library.Update(s.ID, Fields{Matches: []string{"shop"}}, nil, true)
	if err == nil {
		t.Error("a malformed pattern was taken")
	}
	if kept, _ := library.Get(s.ID); !slices.Equal(kept.Matches, []string{"<all_urls>"}) {
		t.Errorf("a change that was refused left %q", kept.Matches)
	}
}

func FuzzScript(f *testing.F) {
	f.Add(tampermonkey, "*://*.shop.test/*")
	f.Add("/* ==UserStyle==\n@match http://a/*\n==/UserStyle== */a{}", "http://[::1]:80/")
	f.Fuzz(func(t *testing.T, source, pattern string) {
		_, _ = Pattern(pattern)
		if s, _, err := New(Fields{Script: &source, Excludes: []string{pattern}}, true, "https://shop.test/"); err == nil {
			if s.Covers("file:///a") || s.Standalone() == "" || !strings.Contains(s.Code(), "break s"+s.Revision()) {
				t.Errorf("%+v", s)
			}
		}
	})
}
