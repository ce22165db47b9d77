package setup_test

import (
	"encoding/json"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/deckhand/deckhand/internal/testkit"
)

func TestMain(m *testing.M) { os.Exit(testkit.Main(m)) }

func read(path string) string {
	content, _ := os.ReadFile(path)
	return string(content)
}

func TestEveryClientIsInstalledAndUninstalled(t *testing.T) {
	t.Parallel()
	user := testkit.NewUser(t)
	user.Run("config", "set", "tools", "ssh")
	for client, file := range map[string]string{
		"claude-code": ".claude.json", "claude-desktop": ".config/Claude/claude_desktop_config.json", "codex": ".codex/config.toml",
		"cursor": ".cursor/mcp.json", "vs-code": ".config/Code/User/mcp.json", "gemini": ".gemini/settings.json",
		"opencode": ".config/opencode/opencode.json",
	} {
		path := filepath.Join(filepath.Dir(user.Home), file)
		testkit.Contains(t, user.Run("install", client, "--dry-run"), "would change "+path, testkit.Binary())
		testkit.Contains(t, user.Run("uninstall", client), "nothing changed")
		testkit.Contains(t, user.Run("install", client), "created "+path)
		installed := read(path)
		testkit.Contains(t, installed, testkit.Binary())
		testkit.Lacks(t, installed, "--")
		testkit.Contains(t, user.Run("install", client), "nothing changed")
		testkit.Contains(t, user.Run("uninstall", client), "changed "+path, path+".deckhand-backup")
		testkit.Lacks(t, read(path), "deckhand")
		if read(path+".deckhand-backup") != installed {
			t.Errorf("%s: the backup differs", client)
		}
	}
	testkit.Contains(t, user.Try("install", "emacs").Err, "choose from claude-code, ")
	testkit.Contains(t, user.Try("install", "claude-desktop", "--project").Err, "leave out --project")
}

func TestTheEntryStartsAServerWithTheFlagsGiven(t *testing.T) {
	t.Parallel()
	user := testkit.NewUser(t)
	user.Run("install", "claude-code", "--project", "--tools", "ssh", "--isolated", "--track-timers=false")
	var file struct {
		MCPServers map[string]struct {
			Command string
			Args    []string
		}
	}
	if err := json.Unmarshal([]byte(read(filepath.Join(user.WorkDir, ".mcp.json"))), &file); err != nil {
		t.Fatal(err)
	}
	entry := file.MCPServers["deckhand"]
	server := exec.Command(entry.Command, entry.Args...)
	server.Env = user.Env
	testkit.Contains(t, server.String(), " mcp --isolated --tools ssh --track-timers=false")
	testkit.Connect(t, &sdk.CommandTransport{Command: server}, nil).Call("list_hosts", nil)
}

func TestALinkItsPermissionsAndEarlierBackupsSurvive(t *testing.T) {
	t.Parallel()
	user := testkit.NewUser(t)
	const original = `{"theme": "dark"}`
	target, link := user.Write("dotfiles/opencode.jsonc", original), filepath.Join(user.WorkDir, "opencode.jsonc")
	if err := errors.Join(os.Chmod(target, 0o640), os.Symlink(target, link)); err != nil {
		t.Fatal(err)
	}
	user.Run("install", "opencode", "--project", "--tools", "ssh")
	testkit.Contains(t, user.Run("install", "opencode", "--project", "--tools", "all"), link+".deckhand-backup-2")
	testkit.Contains(t, read(target), `"dark"`, `"--tools", "all"`)
	if info, err := os.Stat(target); err != nil || info.Mode().Perm() != 0o640 || read(link+".deckhand-backup") != original {
		t.Errorf("file: %v, %v; first backup: %s", info, err, read(link+".deckhand-backup"))
	}
}

func TestADryRunOfAFileOnOneLineShowsOnlyTheChange(t *testing.T) {
	t.Parallel()
	user := testkit.NewUser(t)
	user.Write("../.claude.json", `{"mcpServers":{"weather":{"command":"forecast","args":["--account","planted-value"]}}}`)
	shown := user.Run("install", "claude-code", "--dry-run")
	testkit.Contains(t, shown, `"deckhand"`, testkit.Binary())
	testkit.Lacks(t, shown, "planted-value")
}
