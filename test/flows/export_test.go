//go:build slow

package flows_test

import (
	"cmp"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/deckhand/deckhand/internal/testkit"
)

const hostile = "O'Hara \"$(false)\" `x` \\ </script> FLOW 树"

func TestExportsRun(t *testing.T) {
	user := newUser(t)
	s := saveOrder(t, user)
	user.Run("flow", "begin")
	user.Run("goto " + s.URL + "/shop && click 'tr:nth-child(2) button'")
	user.Run("fill", "Your name", hostile)
	user.Run("click", "Place order")
	user.Run("flow", "save", "quotes", "--var", "tree=Birch")
	s.expect(t, added, "order Birch for "+hostile+", Small, gift off")

	here, _ := os.Getwd()
	browser, _ := exec.LookPath(cmp.Or(os.Getenv("DECKHAND_BROWSER"), "chromium"))
	if err := os.Symlink(filepath.Join(here, "node_modules"), filepath.Join(user.WorkDir, "node_modules")); err != nil {
		t.Fatal(err)
	}
	run := func(program string, args ...string) {
		cmd := exec.Command(program, args...)
		cmd.Dir, cmd.Env = user.WorkDir, append([]string{"BROWSER=" + browser, "DECKHAND=" + testkit.Binary(), "FLOW_TREE=Cedar"},
			user.Env...)
		if output, err := cmd.CombinedOutput(); err != nil {
			t.Errorf("%s %s: %v\n%s", program, args, err, output)
		}
	}
	for extension, program := range map[string]string{".js": "node", ".py": filepath.Join(here, "../../.tools/python/bin/python"),
		".sh": "bash"} {
		for name, order := range map[string]string{"order": "Ann, Large, gift on", "quotes": hostile + ", Small, gift off"} {
			user.Run("convert", name, "exported"+extension)
			run(program, "exported"+extension)
			s.expect(t, "add Cedar", "order Cedar for "+order)
		}
	}

	converted := user.Try("convert", "order", "order.json")
	testkit.Contains(t, converted.Out+converted.Err, "wrote ", "does not check the request", `"Place order"`)
	run("node", "--input-type=module", "-e", `import {parse} from '@puppeteer/replay'; import fs from 'node:fs';
		if (parse(JSON.parse(fs.readFileSync('order.json', 'utf8'))).steps.length !== 9) throw new Error('steps are missing')`)
	user.Run("replay", "order.json")
	s.expect(t, added, ordered)
}
