package textfmt

import (
	"runtime"
	"strings"
)

// QuotePath is [Quote] for a local path, which a reader must be able to copy as it stands.
func QuotePath(path string) string { return quotePath(runtime.GOOS, path) }

func quotePath(system, path string) string {
	if system == "windows" { // where no name holds a quote, so a backslash needs no escape
		return strings.ReplaceAll(Quote(path), `\\`, `\`)
	}
	return Quote(path)
}
