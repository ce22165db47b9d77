// Package builtin holds the plugin that comes with deckhand, compiled. Its source is the template weibo, so a user can copy it.
package builtin

import (
	_ "embed"
	"encoding/json"

	"github.com/deckhand/deckhand/internal/feature/plugin/manifest"
)

//go:generate go run ./generate dist

// Name is that of the plugin, its site and its profile.
const Name = "wb"

// Bundle is its script.
//
//go:embed dist/weibo.js
var Bundle string

//go:embed dist/weibo.json
var described []byte

// Manifest is what it declares.
func Manifest() (declared manifest.Manifest) {
	_ = json.Unmarshal(described, &declared) // it is generated, and its test runs every command
	return declared
}
