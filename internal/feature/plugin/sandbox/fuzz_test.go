package sandbox_test

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/deckhand/deckhand/internal/base/textfmt"
	"github.com/deckhand/deckhand/internal/feature/plugin/sandbox"
)

const reader = `export default api => api.createSite({ name: 'read' }).command('text', { handler({ text }, { page }) {
	try {
		page.locator(text);
	} catch (error) {
		if (!error.code) throw error;
	}
	return new URLSearchParams(String(new URLSearchParams({ text }))).get('text');
} })`

// FuzzText has the runtime read any text as a selector, which may only be refused, and pass it through a query string.
func FuzzText(f *testing.F) {
	path := filepath.Join(f.TempDir(), "index.ts")
	if err := os.WriteFile(path, []byte(reader), 0o600); err != nil {
		f.Fatal(err)
	}
	compiled, err := sandbox.Inspect(f.Context(), "", path)
	if err != nil {
		f.Fatal(err)
	}
	worker, err := sandbox.Start("")
	if err != nil {
		f.Fatal(err)
	}
	defer worker.Close()
	for _, seed := range []string{`li >> text="a >> b" >> nth=-1`, `role=button[name=/a/i]`, "茶 &=+%zz", `'\`} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		if !utf8.ValidString(text) || strings.ContainsRune(text, utf8.RuneError) {
			return
		}
		params, _ := textfmt.JSON(map[string]string{"text": text})
		call := sandbox.Call{Site: "read", Command: "text", Params: params, Millis: 10_000}
		value, err := worker.Run(t.Context(), compiled.Bundle, call, nil)
		var got struct{ Data string }
		if err != nil || json.Unmarshal(value, &got) != nil || got.Data != text {
			t.Errorf("%q came back as %s, %v", text, value, err)
		}
	})
}
