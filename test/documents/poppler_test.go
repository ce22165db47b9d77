//go:build slow

// Package documents_test compares what deckhand reads and writes with what Poppler and LibreOffice make of the same files.
package documents_test

import (
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/deckhand/deckhand/internal/testkit"
)

func TestMain(m *testing.M) { os.Exit(testkit.Main(m)) }

func run(t *testing.T, user *testkit.User, program string, args ...string) string {
	t.Helper()
	cmd := exec.Command(program, args...)
	cmd.Dir, cmd.Env = user.WorkDir, append(os.Environ(), "HOME="+filepath.Dir(user.Home))
	out, err := cmd.Output()
	if err != nil {
		t.Fatalf("%s, which make test-all installs: %v\n%s", program, err, out)
	}
	return string(out)
}

// paragraphs makes text with ligatures, figures and words long enough to be hyphenated. Each paragraph begins with its number.
func paragraphs(count int, more ...string) []string {
	random := rand.New(rand.NewPCG(1, 2))
	words := append(strings.Fields(`the harbour office opens at eight and handles moorings, fuel (diesel) winter lift for every boat
		official finance efficient statement 1,284.50 balance transferred afterwards notwithstanding
		international responsibility`), more...)
	all := make([]string, count)
	for i := range all {
		all[i] = fmt.Sprintf("Clause%d", i)
		for range 90 {
			all[i] += " " + words[random.IntN(len(words))]
		}
		all[i] += "."
	}
	return all
}

// wordsOf counts each Chinese character as a word, since a line may break anywhere between them.
func wordsOf(text string) (words []string) {
	var spaced strings.Builder
	for _, r := range text {
		if r >= 0x2e80 && r < 0xfb00 {
			spaced.WriteString(" " + string(r) + " ")
		} else {
			spaced.WriteRune(r)
		}
	}
	return strings.Fields(spaced.String())
}

func shareFound(want, got []string) float64 {
	counts, found := map[string]int{}, 0
	for _, word := range got {
		counts[word]++
	}
	for _, word := range want {
		if counts[word] > 0 {
			counts[word]--
			found++
		}
	}
	return float64(found) / float64(len(want))
}

func TestAgainstPoppler(t *testing.T) {
	const count = 760
	user := testkit.NewUser(t)
	body := "<p>" + strings.Join(paragraphs(count, "港务处办理泊位", "Müller"), "<p>")
	user.Run("goto", testkit.Page(t, `<div style="columns:2; text-align:justify; font-size:14px">`+body).URL)
	user.Run("pdf", "chromium.pdf")
	user.Run("session", "close")
	user.Write("libreoffice.html", `<meta charset=utf-8>`+body)
	run(t, user, "soffice", "--headless", "--convert-to", "pdf:writer_web_pdf_Export", "libreoffice.html")
	user.Write("latex.tex", `\documentclass[twocolumn]{article}\begin{document}`+strings.Join(paragraphs(count), "\n\n")+`\end{document}`)
	run(t, user, "pdflatex", "-interaction=batchmode", "latex.tex")

	for _, name := range []string{"chromium.pdf", "libreoffice.pdf", "latex.pdf"} {
		text := user.Run("text", "--file", name)
		got := wordsOf(text)
		share := shareFound(wordsOf(run(t, user, "pdftotext", name, "-")), got)
		clauses := slices.DeleteFunc(got, func(word string) bool { return !strings.HasPrefix(word, "Clause") })
		for i, clause := range clauses {
			if clause != fmt.Sprint("Clause", i) || len(clauses) != count {
				t.Fatalf("%s: paragraph %d of %d is %s", name, i, len(clauses), clause)
			}
		}
		ours, theirs := time.Hour, time.Hour
		for round := range 5 {
			// Another range of the same pages is not answered from the last reading.
			pages := fmt.Sprintf("1-%d,%d-100", round+1, round+2)
			ours = min(ours, timeOf(func() { user.Run("text", "--file", name, "--pages", pages) }))
			theirs = min(theirs, timeOf(func() { run(t, user, "pdftotext", "-l", "100", name, "-") }))
		}
		label, _, _ := strings.Cut(text, "\n")
		t.Logf("%s %s: %.2f%% of the words; 100 pages in %v, against %v", name, label, 100*share, ours, theirs)
		if share < 0.98 || ours > 3*theirs {
			t.Errorf("%s: want 98%% of the words, in three times the time", name)
		}
	}
}

func timeOf(work func()) time.Duration {
	start := time.Now()
	work()
	return time.Since(start).Round(time.Millisecond)
}

func TestLibreOfficeOpensOurWorkbook(t *testing.T) {
	user := testkit.NewUser(t)
	user.Write("rows.csv", "Code,Count,Note\n007,3,=1+1\n4111111111111111,-2.5,2031-04-09\n1.50,,港务处\n")
	user.Run("table", "--file", "rows.csv", "--output", "book.xlsx")
	// The filter's options are: commas, quotes, UTF-8, and quotes around every cell that is text.
	run(t, user, "soffice", "--headless", "--convert-to", "csv:Text - txt - csv (StarCalc):44,34,76,1,,0,true", "book.xlsx")
	got, err := os.ReadFile(filepath.Join(user.WorkDir, "book.csv"))
	const want = `"Code","Count","Note"
"007",3,"=1+1"
"4111111111111111",-2.5,"2031-04-09"
"1.50",,"港务处"
`
	if err != nil || string(got) != want {
		t.Errorf("got %q, %v; want %q", got, err, want)
	}
}
