//go:build slow

package chat_test

import (
	"bufio"
	"os"
	"os/exec"
	"strings"
	"testing"

	"github.com/deckhand/deckhand/internal/testkit"
)

func TestSourceFilesOfFrameworks(t *testing.T) {
	server := exec.Command("../../.tools/node/bin/node", "testdata/app/serve.js", t.TempDir())
	input, _ := server.StdinPipe()
	output, _ := server.StdoutPipe()
	if err := server.Start(); err != nil {
		t.Fatalf("has scripts/install-slow-tools run? %v", err)
	}
	t.Cleanup(func() { _, _ = input.Close(), server.Wait() })
	address, _ := bufio.NewReader(output).ReadString('\n')
	user := testkit.NewUser(t)
	user.Run("goto", strings.TrimSpace(address))
	user.Run("wait", "#svelte h2", "--timeout", "60000")
	for id, source := range map[string]string{"react": `/Price.jsx Price"`, "vue": `/Basket.vue Basket"`, "svelte": `Badge.svelte:3"`} {
		user.Run("edit", "set", "#"+id+" h2", "--text", "Edited")
		testkit.Contains(t, user.Run("edit", "changes"), source, `text "Count 3" -> "Edited"`)
		user.Run("edit", "undo")
	}
}

// Before version 19, React keeps the file and the line that the compiler gave it.
func TestSourceLineOfReact18(t *testing.T) {
	pages := map[string]string{"index.html": `<div id="app"></div>
<script src="react.js"></script><script src="react-dom.js"></script><script>
		const Price = () => React.createElement('h2', {__source: {fileName: '/src/Price.jsx', lineNumber: 7}}, 'Count ', 3);
		ReactDOM.createRoot(app).render(React.createElement(Price))</script>`}
	for _, name := range []string{"react", "react-dom"} {
		source, err := os.ReadFile("../widgets/node_modules/" + name + "/umd/" + name + ".development.js")
		if err != nil {
			t.Fatalf("has scripts/install-slow-tools run? %v", err)
		}
		pages[name+".js"] = string(source)
	}
	user := testkit.NewUser(t)
	user.Run("goto", testkit.Pages(t, pages).URL)
	user.Run("edit", "set", "h2", "--text", "Edited")
	testkit.Contains(t, user.Run("edit", "changes"), `in "/src/Price.jsx:7"`)
}
