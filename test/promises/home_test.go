package promises_test

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/deckhand/deckhand/internal/testkit"
)

// ownBrowserArgs leaves the browser's arguments to a sample's config.yaml, which maps shop.test to the test's site.
const ownBrowserArgs = "DECKHAND_BROWSER_ARGS="

// moveIn gives a user a sample home, as if it had just been left in this place.
// A release wrote each sample, so none is ever edited: a new format gets a new one.
// What the sample has under beside/ lay next to the home. places pairs its placeholders with their values.
func moveIn(user *testkit.User, sample string, places ...string) {
	t, files := user.T, os.DirFS(filepath.Join("testdata", sample))
	stamp, _ := fs.ReadFile(files, "made")
	made, err := time.Parse(time.RFC3339, strings.TrimSpace(string(stamp)))
	if err != nil {
		t.Fatal(err)
	}
	age := time.Since(made)
	relocate := strings.NewReplacer(append(places, "$ROOT", filepath.Dir(user.Home))...).Replace
	renew := func(text string) string {
		if seconds, err := strconv.ParseInt(strings.TrimPrefix(text, `"expires":`), 10, 64); err == nil {
			return fmt.Sprint(`"expires":`, seconds+int64(age.Seconds()))
		}
		at, _ := time.Parse(time.RFC3339, text)
		return at.Add(age).UTC().Format(time.RFC3339)
	}
	moments := regexp.MustCompile(`\d{4}-\d\d-\d\dT[\d:.]+Z|"expires":\d+`)
	err = fs.WalkDir(files, ".", func(name string, entry fs.DirEntry, err error) error {
		if data, _ := fs.ReadFile(files, name); err == nil && !entry.IsDir() {
			path, isBeside := strings.CutPrefix(name, "beside/")
			if !isBeside {
				path = ".deckhand/" + name
			}
			user.Write("../"+path, moments.ReplaceAllStringFunc(relocate(string(data)), renew))
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
}

// A check is a command line that must succeed, and what it must print.
type check struct {
	line string
	says []string
}

func runChecks(t *testing.T, user *testkit.User, checks []check) {
	for _, c := range checks {
		t.Run(c.line, func(t *testing.T) {
			testkit.Contains(t, user.In(t).Run(strings.Fields(c.line)...), c.says...)
		})
	}
}
