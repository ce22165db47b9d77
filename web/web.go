// Package web holds what `make web` built, so that Go alone builds the program.
package web

import (
	"embed"
	"io/fs"
)

//go:embed all:dist
var built embed.FS

// UI is the web application, which is a part of the extension too.
func UI() fs.FS {
	folder, _ := fs.Sub(built, "dist/extension/ui") // fails only for a malformed name
	return folder
}

// Extension is the folder that a browser loads.
func Extension() fs.FS {
	folder, _ := fs.Sub(built, "dist/extension") // fails only for a malformed name
	return folder
}
