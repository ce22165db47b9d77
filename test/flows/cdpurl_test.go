//go:build slow

package flows_test

import (
	"bufio"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/deckhand/deckhand/internal/testkit"
)

// It buys in the session's tab, and in one of its own, and hangs up when its input ends.
const joiningScript = `import {chromium} from 'playwright';
const [address, shop] = process.argv.slice(1);
const browser = await chromium.connectOverCDP(address);
const joined = browser.contexts()[0].pages().find(page => page.url().startsWith(shop));
await joined.getByLabel('Item').fill('kettle');
await joined.getByRole('button', {name: 'Buy'}).click();
await joined.getByText('Ordered: [kettle]').waitFor();
const fresh = await (await browser.newContext()).newPage();
await fresh.goto(shop);
console.log(await joined.title(), await fresh.title());
for await (const _ of process.stdin);
await browser.close();`

func TestPlaywrightJoinsASession(t *testing.T) {
	t.Parallel()
	for _, kind := range []string{"--profile=work", "--isolated"} {
		user, shop := testkit.NewUser(t), testkit.NewShop(t)
		user.Run(kind, "goto "+shop.URL+" && fill Name ann --submit")
		downloads := func(name string) {
			user.Run("eval", `document.body.innerHTML = '<a href="data:,whole" download=`+name+`>Save</a>'`)
			user.Run("click Save && downloads")
			if saved, err := os.ReadFile(filepath.Join(user.Home, "downloads", name)); string(saved) != "whole" {
				t.Errorf("%s, %s: %v", kind, name, err)
			}
		}
		node := exec.Command("node", "--input-type=module", "-e", joiningScript, user.Run("session", "cdp-url"), shop.URL)
		node.Stderr = t.Output()
		input, _ := node.StdinPipe()
		output, _ := node.StdoutPipe()
		if err := node.Start(); err != nil {
			t.Fatal(err)
		}
		titles, _ := bufio.NewReader(output).ReadString('\n')
		testkit.Contains(t, titles, "Hello ann Sign in")
		testkit.Contains(t, user.Run("snapshot"), "Ordered: [kettle]")
		testkit.Lacks(t, user.Run("tabs"), "Sign in")
		downloads("during.txt")
		_ = input.Close()
		if err := node.Wait(); err != nil {
			t.Fatal(err)
		}
		downloads("after.txt")
	}
}
