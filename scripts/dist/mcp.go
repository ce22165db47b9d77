package main

import (
	"fmt"
	"os"
	"path/filepath"

	"github.com/deckhand/deckhand/internal/base/version"
)

// serverName is deckhand's in the MCP registry, which also looks for it in the npm package.
const serverName = "io.github." + owner + "/deckhand"

// packBundle makes the MCP bundle that Claude Desktop installs. A manifest cannot choose by processor, so each target has its own.
func (r *release) packBundle(t target, program files) error {
	icon, err := os.ReadFile("web/extension/static/icons/128.png")
	if err != nil {
		return err
	}
	entry := "bin/" + t.program()
	manifest := object{
		"manifest_version": "0.3", "name": "deckhand", "version": version.Number, "description": description, "license": "MIT",
		"author": object{"name": "The deckhand project"}, "homepage": repository, "icon": "icon.png", "tools_generated": true,
		"compatibility": object{"platforms": []string{t.nodeOS()}},
		"server": object{"type": "binary", "entry_point": entry, "mcp_config": object{
			"command": "${__dirname}/" + entry, "args": []string{"mcp", "--tools", "${user_config.tools}"},
		}},
		"user_config": object{"tools": object{
			"type": "string", "title": "Toolsets", "description": "What Claude may use, such as browser,flows", "default": "browser",
		}},
	}
	name := fmt.Sprintf("deckhand-%s-%s-%s.mcpb", version.Number, t.OS, t.Arch)
	return program.with(files{"manifest.json": jsonOf(manifest), "icon.png": icon}).zip(filepath.Join(r.out, name))
}

// describeServer writes the MCP registry's entry, which runs `npx deckhand mcp`.
func (r *release) describeServer() error {
	return files{"server.json": jsonOf(object{
		"$schema": "https://static.modelcontextprotocol.io/schemas/2025-12-11/server.schema.json",
		"name":    serverName, "description": description, "version": version.Number,
		"repository": object{"url": repository, "source": "github"},
		"packages": []object{{
			"registryType": "npm", "identifier": "deckhand", "version": version.Number, "transport": object{"type": "stdio"},
			"packageArguments": []object{{"type": "positional", "value": "mcp"}},
		}},
	})}.write(r.out)
}
