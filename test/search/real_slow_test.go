//go:build slow

package search_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"html"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/deckhand/deckhand/internal/base/store"
	"github.com/deckhand/deckhand/internal/feature/search/encoder"
	"github.com/deckhand/deckhand/internal/feature/search/model"
	"github.com/deckhand/deckhand/internal/testkit"
)

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func tool(t testing.TB, path string) string {
	t.Helper()
	whole, err := filepath.Abs(filepath.Join("../../.tools", path))
	check(t, err)
	return whole
}

// pulled downloads a real model as a user would, into a home that outlasts the test.
func pulled(t testing.TB, name string) model.Model {
	t.Helper()
	home := tool(t, "search-home")
	pull := exec.Command(testkit.Binary(), "model", "pull", name)
	pull.Env = append(os.Environ(), "DECKHAND_HOME="+home)
	if output, err := pull.CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, output)
	}
	m, err := model.Named(store.Home(home), name)
	check(t, err)
	return m
}

func load(t testing.TB, m model.Model) *encoder.Encoder {
	t.Helper()
	e, _, err := m.Load()
	check(t, err)
	t.Cleanup(e.Close)
	return e
}

type referenceAnswer struct {
	IDs     []int32
	Vector  []float32
	Seconds float64
}

// reference starts reference.py, and returns what asks it.
func reference(t testing.TB, library, name string) func(request any) referenceAnswer {
	t.Helper()
	python := exec.Command(tool(t, "embedding/bin/python"), "reference.py", library, name)
	var complaints bytes.Buffer
	python.Env, python.Stderr = append(os.Environ(), "HF_HOME="+tool(t, "huggingface"), "OMP_NUM_THREADS=1"), &complaints
	in, err := python.StdinPipe()
	check(t, err)
	out, err := python.StdoutPipe()
	check(t, err)
	if err := python.Start(); err != nil {
		t.Fatalf("%v; scripts/install-slow-tools installs it", err)
	}
	t.Cleanup(func() {
		check(t, in.Close())
		if err := python.Wait(); err != nil {
			t.Errorf("reference.py: %v\n%s", err, &complaints)
		}
	})
	answers := json.NewDecoder(out)
	return func(request any) (answer referenceAnswer) {
		check(t, json.NewEncoder(in).Encode(request))
		check(t, answers.Decode(&answer))
		return answer
	}
}

func cosine(a, b []float32) float64 {
	var ab, aa, bb float64
	for i := range a {
		ab, aa, bb = ab+float64(a[i])*float64(b[i]), aa+float64(a[i])*float64(a[i]), bb+float64(b[i])*float64(b[i])
	}
	return ab / math.Sqrt(aa*bb)
}

// rows reads one of the tables in testdata.
func rows(t testing.TB, name string) (all [][3]string) {
	t.Helper()
	data, err := os.ReadFile(filepath.Join("testdata", name))
	check(t, err)
	for line := range strings.Lines(string(data)) {
		line = strings.TrimSpace(line)
		if line != "" && line[0] != '#' {
			all = append(all, [3]string(strings.SplitN(line, " | ", 3)))
		}
	}
	return all
}

// article dresses a text as a site would, with words that every page has.
func article(title, text string) string {
	return fmt.Sprintf(`<meta charset=utf-8><title>%[1]s</title><nav>Home Technology Food Health Money Travel 首页 科技 美食 健康</nav>
		<h1>%[1]s</h1><p>%[2]s<p>Share this article · 分享本文<div>We use cookies to improve your experience.</div><footer>About us</footer>`,
		html.EscapeString(title), html.EscapeString(text))
}
