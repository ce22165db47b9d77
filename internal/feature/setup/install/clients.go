// Package install registers deckhand as an MCP server in agent programs' settings files, and
// changes nothing else in them.
package install

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
)

const serverName = "deckhand"

// A Machine is where a client's files are looked for.
type Machine struct {
	OS       string // as runtime.GOOS
	UserHome string
	WorkDir  string
	Getenv   func(string) string
}

// A Launch is how a client starts deckhand.
type Launch struct {
	Program string
	Args    []string
	Home    string // DECKHAND_HOME, if it is not the default
	// Variables names those that the server needs beside the usual ones, for a client that passes on only what is listed.
	Variables []string
}

// A Client is an agent program.
type Client struct {
	Name, Title string

	aliases []string
	// The candidates for each scope. The first that exists is used, or else the last.
	user    func(Machine) []string
	project []string
	servers string // the key that holds the servers
	kind    string // the entry's "type", if the client wants one
	// passedOn is the key in the entry that lists the variables to pass on, if the client has one.
	passedOn string
	// The folders of skills. A client that has none takes skills only through its own window.
	userSkills    func(Machine) []string
	projectSkills string
}

// Clients lists the agent programs that deckhand can register with.
func Clients() []Client {
	// in finds a file under the folder that a variable names, or else under its default in the user's home.
	in := func(variable, fallback string, names ...string) func(Machine) []string {
		return func(m Machine) []string {
			return joinEach(cmp.Or(m.Getenv(variable), filepath.Join(m.UserHome, fallback)), names)
		}
	}
	return []Client{
		{Name: "claude-code", Title: "Claude Code", aliases: []string{"claude"}, servers: "mcpServers", kind: "stdio",
			user: in("CLAUDE_CONFIG_DIR", "", ".claude.json"), project: []string{".mcp.json"},
			userSkills: in("CLAUDE_CONFIG_DIR", ".claude", "skills"), projectSkills: ".claude/skills"},
		{Name: "claude-desktop", Title: "Claude Desktop", servers: "mcpServers", user: claudeDesktopFiles},
		{Name: "codex", Title: "Codex", servers: "mcp_servers", passedOn: "env_vars",
			user: in("CODEX_HOME", ".codex", "config.toml"), project: []string{".codex/config.toml"},
			userSkills: in("", ".agents", "skills"), projectSkills: ".agents/skills"},
		{Name: "cursor", Title: "Cursor", servers: "mcpServers",
			user: in("", ".cursor", "mcp.json"), project: []string{".cursor/mcp.json"},
			userSkills: in("", ".cursor", "skills"), projectSkills: ".cursor/skills"},
		{Name: "vscode", Title: "VS Code", aliases: []string{"code"}, servers: "servers", kind: "stdio",
			user:       func(m Machine) []string { return joinEach(m.appData(), []string{"Code/User/mcp.json"}) },
			project:    []string{".vscode/mcp.json"},
			userSkills: in("", ".copilot", "skills"), projectSkills: ".github/skills"},
		{Name: "gemini", Title: "Gemini CLI", aliases: []string{"gemini-cli"}, servers: "mcpServers",
			user: in("GEMINI_CLI_HOME", "", ".gemini/settings.json"), project: []string{".gemini/settings.json"},
			userSkills: in("GEMINI_CLI_HOME", "", ".gemini/skills"), projectSkills: ".gemini/skills"},
		{Name: "opencode", Title: "OpenCode", servers: "mcp", kind: "local",
			user:       in("XDG_CONFIG_HOME", ".config", "opencode/opencode.jsonc", "opencode/opencode.json"),
			project:    []string{"opencode.jsonc", "opencode.json"},
			userSkills: in("XDG_CONFIG_HOME", ".config", "opencode/skills"), projectSkills: ".opencode/skills"},
	}
}

// Names lists what the client goes by.
func (c Client) Names() []string { return append([]string{c.Name}, c.aliases...) }

func joinEach(dir string, names []string) []string {
	paths := make([]string, len(names))
	for i, name := range names {
		paths[i] = filepath.Join(dir, filepath.FromSlash(name))
	}
	return paths
}

func (m Machine) appData() string {
	switch m.OS {
	case "darwin":
		return filepath.Join(m.UserHome, "Library", "Application Support")
	case "windows":
		return cmp.Or(m.Getenv("APPDATA"), filepath.Join(m.UserHome, "AppData", "Roaming"))
	default:
		return cmp.Or(m.Getenv("XDG_CONFIG_HOME"), filepath.Join(m.UserHome, ".config"))
	}
}

func claudeDesktopFiles(m Machine) []string {
	dir := m.appData()
	if m.OS == "windows" {
		// The MSIX package sees a private copy of APPDATA.
		local := cmp.Or(m.Getenv("LOCALAPPDATA"), filepath.Join(m.UserHome, "AppData", "Local"))
		packaged := filepath.Join(local, "Packages", "Claude_pzs8sxrjxfjjc", "LocalCache", "Roaming")
		if exists(filepath.Join(packaged, "Claude")) {
			dir = packaged
		}
	}
	return []string{filepath.Join(dir, "Claude", "claude_desktop_config.json")}
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

// File is the client's settings file for the user, or for the project in the working folder.
// It is "" if the client has none for projects.
func (c Client) File(m Machine, project bool) string {
	candidates := c.user(m)
	if project {
		candidates = joinEach(m.WorkDir, c.project)
	}
	if i := slices.IndexFunc(candidates, exists); i >= 0 {
		return candidates[i]
	}
	if len(candidates) == 0 {
		return ""
	}
	return candidates[len(candidates)-1]
}

// A setting is one value in deckhand's entry.
type setting struct {
	path  []string
	value any
}

// settings are what deckhand decides in its entry. Whatever else a user put there stays.
func (c Client) settings(launch Launch) []setting {
	var all []setting
	set := func(value any, path ...string) {
		all = append(all, setting{append([]string{c.servers, serverName}, path...), value})
	}
	variables := "env"
	if c.kind != "" {
		set(c.kind, "type")
	}
	if c.kind == "local" {
		variables = "environment"
		set(append([]string{launch.Program}, launch.Args...), "command")
		set(true, "enabled")
	} else {
		set(launch.Program, "command")
		set(launch.Args, "args")
	}
	if launch.Home != "" {
		set(launch.Home, variables, "DECKHAND_HOME")
	}
	return all
}
