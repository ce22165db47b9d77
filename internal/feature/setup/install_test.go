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

func TestEachClientGetsTheSkill(t *testing.T) {
	t.Parallel()
	user := testkit.NewUser(t, "PATH=/nowhere")
	skill := user.Run("skill")
	for client, folders := range map[string][2]string{
		"claude-code": {".claude", ".claude"}, "codex": {".agents", ".agents"}, "cursor": {".cursor", ".cursor"},
		"vscode": {".copilot", ".github"}, "gemini": {".gemini", ".gemini"}, "opencode": {".config/opencode", ".opencode"},
	} {
		own := filepath.Join(filepath.Dir(user.Home), folders[0], "skills/deckhand/SKILL.md")
		testkit.Contains(t, user.Run("install", client, "--dry-run"), "would write the skill "+own)
		user.Run("install", client, "--no-skill")
		testkit.Lacks(t, read(own), "deckhand")
		testkit.Lacks(t, user.Run("install", client), "nothing changed")
		testkit.Contains(t, read(own), skill, "In its place, run: "+testkit.Binary())
		testkit.Contains(t, user.Run("uninstall", client), "removed the skill "+own)
		testkit.Lacks(t, read(own), "deckhand")

		user.Run("install", client, "--project")
		if shared := read(filepath.Join(user.WorkDir, folders[1], "skills/deckhand/SKILL.md")); shared != skill+"\n" {
			t.Errorf("%s: the project has %q", client, shared)
		}
	}
	edited := user.Write(".claude/skills/deckhand/SKILL.md", skill+"\nMy own advice.\n")
	testkit.Contains(t, user.Run("uninstall", "claude-code", "--project"), "left the skill")
	user.Run("install", "claude-code", "--project")
	testkit.Contains(t, read(edited+".deckhand-backup"), "My own advice.")
}

func TestCodexIsToldWhichVariablesToPassOn(t *testing.T) {
	t.Parallel()
	user := testkit.NewUser(t, "WEB_PASSWORD=hunter2")
	user.Write("../.deckhand/config.yaml",
		"ssh_hosts: [{id: web, addr: '127.0.0.1:1', user: ann, auth_method: password, password_env: WEB_PASSWORD}]")
	file := user.Write("../.codex/config.toml", "[mcp_servers.deckhand]\ncommand = 'old'\nenv_vars = ['MINE', 'DISPLAY']\n")
	user.Run("install", "codex")
	testkit.Contains(t, read(file), `env_vars = ["MINE","DISPLAY","SSH_AUTH_SOCK",`, `"WEB_PASSWORD"`)
	testkit.Lacks(t, read(file), "hunter2")
}
