package cli_test

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/deckhand/deckhand/internal/app"
	"github.com/deckhand/deckhand/internal/base/store"
	"github.com/deckhand/deckhand/internal/command/argv"
	"github.com/deckhand/deckhand/internal/command/chain"
	"github.com/deckhand/deckhand/internal/front/cli"
)

func eachPage(t *testing.T, check func(path, text string)) {
	readmes, _ := filepath.Glob("../../../README*.md")
	docs, _ := filepath.Glob("../../../docs/*.md")
	if len(readmes) == 0 || len(docs) == 0 {
		t.Fatal("the manual is missing")
	}
	for _, path := range append(readmes, docs...) {
		text, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		check(path, string(text))
	}
}

func TestTheManualsCommandLinesAreValid(t *testing.T) {
	wired, err := app.New(store.Home(t.TempDir()))
	if err != nil {
		t.Fatal(err)
	}
	var check func(where, line string)
	check = func(where, line string) {
		script, err := chain.Parse(line, false)
		if err != nil {
			t.Errorf("%s: %v", where, err)
			return
		}
		for _, step := range script.Steps {
			var args []string
			for _, word := range step.Words {
				args = append(args, word.Text)
			}
			// A plugin's commands and a chain's file exist only where the reader has made them.
			if cmd, _ := argv.Find(wired.Registry(), step.Words); args[0] == "shop" || args[0] == "weibo" ||
				cmd != nil && cmd.Name == "run" {
				continue
			}
			if len(args) == 1 && strings.Contains(args[0], " ") {
				check(where, args[0])
			} else if _, err := cli.Check(args, wired.Registry()); err != nil {
				t.Errorf("%s: %v", where, err)
			}
		}
	}
	eachPage(t, func(path, text string) {
		if filepath.Base(path) == "commands.md" { // made from examples that are checked where they are declared
			return
		}
		for _, block := range regexp.MustCompile("(?s)```\\w*\n.*?```").FindAllString(text, -1) {
			prompt := regexp.MustCompile(`(?m)^\$ `).FindString(block) // where there is one, the other lines are output
			for _, line := range regexp.MustCompile(`(?m)^`+regexp.QuoteMeta(prompt)+
				`deckhand (.*?)(?: +[#<>] .*)?$`).FindAllStringSubmatch(block, -1) {
				check(filepath.Base(path)+": "+line[0], line[1])
			}
		}
	})
}

func TestTheManualsLinksLeadSomewhere(t *testing.T) {
	anchorsOf := func(text string) (anchors []string) {
		for _, heading := range regexp.MustCompile(`(?m)^#+ (.*)$`).FindAllStringSubmatch(text, -1) {
			plain := regexp.MustCompile(`[^\p{L}\d _-]`).ReplaceAllString(strings.ToLower(heading[1]), "")
			anchors = append(anchors, strings.ReplaceAll(plain, " ", "-"))
		}
		return anchors
	}
	eachPage(t, func(path, text string) {
		for _, link := range regexp.MustCompile(`\]\(([\w./-]*)(?:#([^)]+))?\)`).FindAllStringSubmatch(text, -1) {
			target := path
			if link[1] != "" {
				target = filepath.Join(filepath.Dir(path), link[1])
			}
			_, err := os.Stat(target)
			if linked, _ := os.ReadFile(target); err != nil || link[2] != "" && !slices.Contains(anchorsOf(string(linked)), link[2]) {
				t.Errorf("%s links to %s#%s", filepath.Base(path), link[1], link[2])
			}
		}
	})
}
