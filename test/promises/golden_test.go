// Package promises_test holds deckhand to what it has released: its interfaces, and the files that it has stored.
package promises_test

import (
	"flag"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/deckhand/deckhand/internal/testkit"
)

var freeze = flag.Bool("freeze", false, "add what is new to the golden files")

func TestMain(m *testing.M) { os.Exit(testkit.Main(m)) }

// A demand is a fact about what callers must do. Unlike other facts it may go, but it may not come.
const demand = "needs:"

// A surface lists the facts that hold of each subject. In its file, a line is a subject, a tab, and words.
type surface map[string][]string

func (s surface) add(subject string, facts ...string) {
	s[subject] = slices.Compact(slices.Sorted(slices.Values(append(s[subject], facts...))))
}

func (s surface) String() string {
	var text strings.Builder
	for _, subject := range slices.Sorted(maps.Keys(s)) {
		text.WriteString(strings.TrimSpace(subject+"\t"+strings.Join(s[subject], " ")) + "\n")
	}
	return text.String()
}

func parseSurface(text string) surface {
	s := surface{}
	for line := range strings.Lines(text) {
		subject, facts, _ := strings.Cut(strings.TrimSpace(line), "\t")
		s.add(subject, strings.Fields(facts)...)
	}
	return s
}

// breaks lists what would stop a program that was written against released.
func (s surface) breaks(released surface) (found []string) {
	for subject, facts := range released {
		now, exists := s[subject]
		if !exists {
			found = append(found, subject+" is gone")
			continue
		}
		for _, fact := range facts {
			if !slices.Contains(now, fact) && !strings.HasPrefix(fact, demand) {
				found = append(found, subject+" has lost "+fact)
			}
		}
		for _, fact := range now {
			if !slices.Contains(facts, fact) && strings.HasPrefix(fact, demand) && !limitsNewParameter(fact, facts) {
				found = append(found, subject+" now "+fact)
			}
		}
	}
	slices.Sort(found)
	return found
}

// limitsNewParameter reports whether a demand is the range of a parameter that no released program can have given.
func limitsNewParameter(fact string, released []string) bool {
	end := strings.IndexAny(fact, "<>")
	return end > 0 && !slices.ContainsFunc(released, func(old string) bool { return strings.HasPrefix(old, fact[len(demand):end]+":") })
}

// keep compares a surface with its golden file, which -freeze can add to but never take from.
func keep(t *testing.T, name string, now surface) {
	t.Helper()
	path := filepath.Join("testdata", name)
	golden, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	if broken := now.breaks(parseSurface(string(golden))); broken != nil {
		t.Fatalf("this breaks what %s promises:\n%s", path, strings.Join(broken, "\n"))
	}
	if *freeze {
		if err := os.WriteFile(path, []byte(now.String()), 0o644); err != nil {
			t.Fatal(err)
		}
	} else if now.String() != string(golden) {
		t.Errorf("%s lacks what is new; run make freeze", path)
	}
}

func TestWhatCountsAsABreak(t *testing.T) {
	released := parseSurface("click\tneeds:target count:integer\nhover\nfill\tneeds:value\n")
	now := parseSurface("click\tneeds:target needs:button count:string force:boolean needs:force<=1 needs:count>=1\nfill\ndrag\tneeds:to\n")
	want := []string{"click has lost count:integer", "click now needs:button", "click now needs:count>=1", "hover is gone"}
	if got := now.breaks(released); !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}
