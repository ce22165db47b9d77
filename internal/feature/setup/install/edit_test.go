package install_test

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/deckhand/deckhand/internal/feature/setup/install"
	"github.com/deckhand/deckhand/internal/testkit"
)

func clientNamed(name string) install.Client {
	clients := install.Clients()
	return clients[slices.IndexFunc(clients, func(c install.Client) bool { return c.Name == name })]
}

// edited returns the file after deckhand was added with launch, or removed if that is nil.
func edited(t *testing.T, client, content string, launch *install.Launch) (string, error) {
	t.Helper()
	dir := t.TempDir()
	path := filepath.Join(dir, filepath.Base(clientNamed(client).File(install.Machine{WorkDir: dir, Getenv: os.Getenv}, true)))
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
	edit, err := clientNamed(client).Open(path)
	if err == nil && launch != nil {
		err = edit.Add(*launch)
	} else if err == nil {
		err = edit.Remove()
	}
	if err == nil {
		_, err = edit.Save()
	}
	saved, _ := os.ReadFile(path)
	return string(saved), err
}

func plain() *install.Launch { return &install.Launch{Program: "/bin/deckhand", Args: []string{"mcp"}} }

func TestUninstallGivesBackTheSameBytes(t *testing.T) {
	for client, files := range map[string][]string{
		"cursor": {
			`{"mcpServers":{"other":{"command":"x"}},"big":12345678901234567890,"text":"\u00e9<"}`,
			"{\n  \"mcpServers\": {}\n}\n",
			"// top\n{\n\t\"mcpServers\": {\n\t\t/* first */\n\t\t\"other\": {\"command\": \"x\"} // beside\n\t\t// last\n\t}\n}\n// end",
			"{\n    \"mcpServers\": {\n        \"other\": {}, // comma\n    },\n}\n",
			"{\n  \"mcpServers\": {\n    // none yet\n  }\n}\n",
		},
		"codex": {
			"",
			"# mine\nmodel = \"o\" # beside\n\n[mcp_servers.other]\ncommand = \"x\"\n# last\n",
			"notes = '''\n[mcp_servers.deckhand]\ncommand = \"in a string\"\n'''\n\n[[rules]]\nx = [\n  1, # one\n]\n",
		},
	} {
		for _, clean := range files {
			for _, original := range []string{clean, "\ufeff" + strings.ReplaceAll(clean, "\n", "\r\n")} {
				installed, err := edited(t, client, original, plain())
				testkit.Contains(t, installed, "/bin/deckhand")
				if err != nil {
					t.Errorf("%q: %v", original, err)
				}
				if strings.Contains(original, "\r\n") && strings.Count(installed, "\n") != strings.Count(installed, "\r\n") {
					t.Errorf("mixed line ends in %q", installed)
				}
				if again, _ := edited(t, client, installed, plain()); again != installed {
					t.Errorf("a second install changed %q to %q", installed, again)
				}
				if restored, err := edited(t, client, installed, nil); restored != original || err != nil {
					t.Errorf("%q became %q, then %q: %v", original, installed, restored, err)
				}
			}
		}
	}
}

func TestEntriesAreWrittenAsAPersonWould(t *testing.T) {
	launch := &install.Launch{Program: `C:\Zoë\deckhand.exe`, Args: []string{"mcp", "--isolated"}, Home: "/data"}
	for _, c := range []struct{ client, before, want string }{
		{"vscode", "{\n\t\"inputs\": [] // none\n}\n", `{
	"inputs": [], // none
	"servers": {
		"deckhand": {
			"type": "stdio",
			"command": "C:\\Zoë\\deckhand.exe",
			"args": ["mcp", "--isolated"],
			"env": {
				"DECKHAND_HOME": "/data"
			}
		}
	}
}
`},
		{"opencode", "// empty", `// empty
{
  "mcp": {
    "deckhand": {
      "type": "local",
      "command": ["C:\\Zoë\\deckhand.exe", "mcp", "--isolated"],
      "enabled": true,
      "environment": {
        "DECKHAND_HOME": "/data"
      }
    }
  }
}
`},
		{"codex", "[ mcp_servers.\"deckhand\" ]\ncommand = 'old' # mine\ntool_timeout_sec = 90\n\n[mcp_servers.deckhand.env]\n" +
			"A = \"b\"\n\n[tui]\n",
			`[ mcp_servers."deckhand" ]
command = "C:\\Zoë\\deckhand.exe" # mine
tool_timeout_sec = 90
args = ["mcp","--isolated"]

[mcp_servers.deckhand.env]
A = "b"
DECKHAND_HOME = "/data"

[tui]
`},
	} {
		if got, err := edited(t, c.client, c.before, launch); got != c.want || err != nil {
			t.Errorf("%s: %v\n%s", c.client, err, got)
		}
	}
}

func TestRemovalKeepsTheNeighbours(t *testing.T) {
	for _, c := range []struct{ client, before, want string }{
		{
			"cursor", "{\"mcpServers\": {\n  \"a\": {}, // about a\n  \"deckhand\": {},\n  \"b\": {}\n}}",
			"{\"mcpServers\": {\n  \"a\": {}, // about a\n  \"b\": {}\n}}",
		},
		{"codex", "[mcp_servers]\ndeckhand = { command = \"x\" }\nother.command = \"y\"\n", "[mcp_servers]\nother.command = \"y\"\n"},
		{
			"codex", "[mcp_servers.deckhand]\nargs = [\n \"mcp\",\n]\n\n# about tui\n[tui]\n[mcp_servers.deckhand.env]\nA = \"b\"",
			"\n# about tui\n[tui]\n",
		},
	} {
		if got, err := edited(t, c.client, c.before, nil); got != c.want || err != nil {
			t.Errorf("%q became %q: %v", c.before, got, err)
		}
	}
}

func TestAFileThatCannotBeEditedIsLeftAlone(t *testing.T) {
	for _, c := range []struct{ client, content, want string }{
		{"cursor", "{\n\"a\": 1\n\"b\": 2}", "not valid JSON: line 3"},
		{"cursor", `["a"]`, "no JSON object"},
		{"cursor", `{"mcpServers": []}`, "mcpServers is not an object"},
		{"cursor", `{"mcpServers": {}, "mcpServers": {"a": {}}}`, "inline or twice"},
		{"cursor", `{"mcpServers": {"deckhand": {"url": "http://hands.test/mcp"}}}`, "no local program"},
		{"cursor", "\xff\xfe{\x00}\x00", "UTF-16"},
		{"cursor", "{\n\"caf\xe9\": 1}", "line 2 is not UTF-8"},
		{"codex", "a = 1\nb = \n", "not valid TOML: line 2"},
		{"codex", `mcp_servers = { other = { command = "x" } }`, "inline or twice"},
	} {
		after, err := edited(t, c.client, c.content, plain())
		if err == nil || after != c.content {
			t.Fatalf("%q became %q: %v", c.content, after, err)
		}
		testkit.Contains(t, err.Error(), "was left as it is", c.want)
	}
}

func TestFilesAreWhereEachSystemKeepsThem(t *testing.T) {
	for _, c := range []struct{ client, system, variable, want string }{
		{"claude-desktop", "darwin", "", "/u/Library/Application Support/Claude/claude_desktop_config.json"},
		{"claude-desktop", "windows", "APPDATA", "/set/Claude/claude_desktop_config.json"},
		{"vscode", "linux", "XDG_CONFIG_HOME", "/set/Code/User/mcp.json"},
		{"claude-code", "linux", "CLAUDE_CONFIG_DIR", "/set/.claude.json"},
		{"codex", "linux", "CODEX_HOME", "/set/config.toml"},
		{"gemini", "linux", "GEMINI_CLI_HOME", "/set/.gemini/settings.json"},
		{"opencode", "darwin", "", "/u/.config/opencode/opencode.json"},
	} {
		machine := install.Machine{OS: c.system, UserHome: "/u", Getenv: func(name string) string {
			return map[string]string{c.variable: "/set", "": ""}[name]
		}}
		if got := filepath.ToSlash(clientNamed(c.client).File(machine, false)); got != c.want {
			t.Errorf("%+v: %s", c, got)
		}
	}
}
