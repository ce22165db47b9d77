//go:build slow

// Package systems_test does the main jobs with what every system has: the program and a browser.
// It runs as it is on Linux, macOS and Windows, and test/wine runs its Windows build.
package systems_test

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/deckhand/deckhand/internal/base/process"
	"github.com/deckhand/deckhand/internal/testkit"
)

func TestMain(m *testing.M) { os.Exit(testkit.Main(m)) }

// newUser has a space and Chinese in its home's path, and an environment as bare as an MCP client leaves it.
func newUser(t *testing.T) *testkit.User {
	user := testkit.NewUserIn(t, filepath.Join(t.TempDir(), "用户 Ann"))
	t.Cleanup(func() {
		// Windows deletes no folder that a process works in.
		if strings.Contains(user.Run("daemon", "status"), "pid") {
			daemon := user.DaemonPID()
			user.Run("daemon", "stop")
			testkit.Eventually(t, "the daemon has exited", func() bool { return !process.IsAlive(daemon) })
		}
	})
	return user
}

func TestTheDaemonLaunchesABrowserAndKeepsALogin(t *testing.T) {
	user, shop := newUser(t), testkit.NewShop(t)
	user.Run("goto", shop.URL)
	testkit.Contains(t, user.Run("fill", "Name", "安 ann", "--submit"), "Hello")
	picture := filepath.Join(user.WorkDir, "图 1.png")
	testkit.Contains(t, user.Run("screenshot", "--output", picture), picture)
	testkit.Contains(t, user.Run("daemon", "stop"), "has stopped")
	testkit.Contains(t, user.Run("goto", shop.URL), "Hello")
}

func TestDoctorPasses(t *testing.T) {
	testkit.Contains(t, newUser(t).Run("doctor"), "is writable and private", "an upload and a download came through whole")
}

func TestAnInstalledEntryServesAnAgent(t *testing.T) {
	user, shop := newUser(t), testkit.NewShop(t)
	for client := range strings.FieldsSeq("claude-code claude-desktop codex cursor vscode gemini opencode") {
		testkit.Contains(t, user.Run("install", client), "created "+filepath.Dir(user.Home))
	}
	var file struct {
		MCPServers map[string]struct {
			Command string
			Args    []string
		}
	}
	written, _ := os.ReadFile(filepath.Join(user.Home, "..", ".claude.json"))
	if err := json.Unmarshal(written, &file); err != nil {
		t.Fatal(err)
	}
	server := exec.Command(file.MCPServers["deckhand"].Command, file.MCPServers["deckhand"].Args...)
	server.Env, server.Dir = user.Env, user.WorkDir
	agent := testkit.Connect(t, &sdk.CommandTransport{Command: server}, nil)
	agent.Run("goto " + shop.URL + " && fill Name ann --submit && fill Item kettle && click Buy")
	if orders := shop.Orders("ann"); orders != "[kettle]" {
		t.Errorf("the shop has the orders %s", orders)
	}
	testkit.Contains(t, user.Run("uninstall", "claude-code"), "removed the skill")
}

func TestAFlowIsSavedAndRunAgain(t *testing.T) {
	user, shop := newUser(t), testkit.NewShop(t)
	user.Run("goto " + shop.URL + " && fill Name ann --submit")
	user.Run("flow", "begin")
	user.Run("fill Item kettle && click Buy")
	user.Run("flow", "save", "buy", "--var", "item=kettle")
	user.Run("flow", "run", "buy", "--data", user.Write("订单 1.csv", "item\r\n茶壶\r\n"))
	if orders := shop.Orders("ann"); orders != "[kettle 茶壶]" {
		t.Errorf("the shop has the orders %s", orders)
	}
}

func TestAPluginDrivesAPage(t *testing.T) {
	user, shop := newUser(t), testkit.NewShop(t)
	source := user.Write("我的 plugin/index.ts", fmt.Sprintf(`import { ok } from '@dyyz1993/xcli-core';
export default function (api) {
  api.createSite({ name: 'shop', url: %q }).command('title', { description: 'Read it.', handler: async (_, { page }) => {
    await page.goto(%[1]q);
    return ok(await page.title());
  } });
}`, shop.URL))
	user.Run("plugin", "install", filepath.Dir(source), "--yes")
	testkit.Contains(t, user.Run("shop", "title"), "Sign in")
}
