// Package injected holds the scripts that run in a page.
//
// The sources are the ES modules in src. After editing them or constants.go, run `make generate`: esbuild bundles them
// into dist, which is committed so that Go alone builds the program.
//
// Each bundle is the text of a function, for Runtime.callFunctionOn. [Call] makes an expression of one.
package injected

//go:generate go run ../../../../scripts/bundle

import (
	_ "embed" // for the bundles
	"encoding/json"
)

// Main is function(timerChannel). It returns the object whose methods the driver calls in a document's isolated world.
//
//go:embed dist/main.js
var Main string

// Timers is function(timerChannel). It runs in the page's own world, as only Prompts and Sockets do too.
//
//go:embed dist/timers.js
var Timers string

// Prompts is function(options). It dismisses the browser's prompts.
//
//go:embed dist/prompts.js
var Prompts string

// Sockets is function(options). It makes a WebSocket wait for its approval.
//
//go:embed dist/sockets.js
var Sockets string

// Recorder is function(bindingName). It reports what a person does in the document to that binding.
//
//go:embed dist/recorder.js
var Recorder string

// ExtractText is function(maxCharacters). It returns the document's URL, title and text, for the search index.
//
//go:embed dist/extract_text.js
var ExtractText string

// PDFViewerState is function(timeout), for the own world of the browser's PDF viewer. It waits for the file to load.
//
//go:embed dist/pdf_viewer_state.js
var PDFViewerState string

// PDFViewerBlock is function(offset, size), for the same world. It returns a block of the file, in base64.
//
//go:embed dist/pdf_viewer_block.js
var PDFViewerBlock string

// FetchShown is function(maxSize). It returns the file at the document's own address, in base64.
//
//go:embed dist/fetch_shown.js
var FetchShown string

// ReadDatabases is function(). It resolves to the origin's IndexedDB databases.
//
//go:embed dist/read_databases.js
var ReadDatabases string

// RestoreStorage is function(state). It writes saved storage back to the origin.
//
//go:embed dist/restore_storage.js
var RestoreStorage string

// Call returns an expression that calls a bundle with one argument.
func Call[T string | int | map[string]any](bundle string, argument T) string {
	literal, _ := json.Marshal(argument) // cannot fail for plain values
	return "(" + bundle + ")(" + string(literal) + ")"
}
