package web_test

import (
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/evanw/esbuild/pkg/api"
)

// TestUILogic runs each file in ui/test with Node's test runner. They are bundled first, since older Node reads no TypeScript.
func TestUILogic(t *testing.T) {
	files, err := filepath.Glob("ui/test/*.test.js")
	if err != nil || len(files) == 0 {
		t.Fatalf("found no test files: %v", err)
	}
	for _, file := range files {
		t.Run(strings.TrimSuffix(filepath.Base(file), ".test.js"), func(t *testing.T) {
			t.Parallel()
			bundle := filepath.Join(t.TempDir(), "test.cjs")
			built := api.Build(api.BuildOptions{
				EntryPoints: []string{file}, Inject: []string{"ui/test/browser.js"}, Outfile: bundle, Write: true,
				Bundle: true, Platform: api.PlatformNode, Sourcemap: api.SourceMapInline, MainFields: []string{"module", "main"},
			})
			if len(built.Errors) > 0 {
				t.Fatalf("cannot bundle the test, which needs `npm ci`:\n%s", api.FormatMessages(built.Errors, api.FormatMessagesOptions{}))
			}
			if output, err := exec.CommandContext(t.Context(), "node", "--enable-source-maps", bundle).CombinedOutput(); err != nil {
				t.Errorf("node: %v\n%s", err, output)
			}
		})
	}
}
