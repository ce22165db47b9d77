// Package zod carries the real zod, so that plugins validate as its documentation says with no npm to fetch it.
// The files in dist are made from the version in the repository's package.json, and are under dist/LICENSE.
package zod

import (
	"archive/zip"
	_ "embed"
	"io/fs"
	"strings"
)

//go:generate go run ./generate ../../../../node_modules/zod dist

// Source is a function that fills its argument's exports with zod 4, less the languages other than English.
//
//go:embed dist/zod.min.js
var Source string

//go:embed dist/types.zip
var types string

// Types holds zod's declarations and its licence.
func Types() (fs.FS, error) { return zip.NewReader(strings.NewReader(types), int64(len(types))) }
