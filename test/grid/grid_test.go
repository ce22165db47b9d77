//go:build slow && linux

package grid_test

import (
	"bytes"
	"context"
	"crypto/rand"
	"crypto/sha256"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/deckhand/deckhand/internal/testkit"
)

func TestMain(m *testing.M) { os.Exit(testkit.Main(m)) }

// exchange offers content for download, and answers an upload with its name and digest.
func exchange(content []byte) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", "text/html; charset=utf-8")
		if file, header, err := r.FormFile("file"); err == nil {
			defer file.Close()
			sent, _ := io.ReadAll(file)
			fmt.Fprintf(w, "<p>Got %s %x</p>", header.Filename, sha256.Sum256(sent))
		} else if r.URL.Path == "/report" {
			w.Header().Set("Content-Disposition", "attachment; filename=report.txt")
			_, _ = w.Write(content)
		} else {
			fmt.Fprint(w, `<a href=/report>Report</a><form method=post enctype=multipart/form-data>`+
				`<input type=file name=file aria-label=File><button>Send</button></form>`)
		}
	}
}

func TestGrid(t *testing.T) {
	user, shop := testkit.NewUser(t), testkit.NewShop(t)
	grid := startGrid(t, filepath.Dir(user.Home))
	// No local browser can stand in.
	user.Env = append(user.Env, "DECKHAND_BROWSER=false", "DECKHAND_NO_SANDBOX=true", "DECKHAND_GRID="+grid.URL+"/wd/hub")
	testkit.Contains(t, user.Run("doctor"), "an upload and a download came through whole")
	home := testkit.Args{"url": shop.URL}

	t.Log("a profile outlives its browser")
	user.Run("goto", shop.URL)
	user.Run("fill", "Name", "ann", "--submit")
	grid.awaitTaken(1)
	user.Run("daemon", "stop")
	grid.awaitTaken(0)
	testkit.Contains(t, user.Run("goto", shop.URL), "Hello ann")
	user.Run("daemon", "stop")

	t.Log("allowed domains confine sockets too")
	reached := make(chan string, 10)
	sockets := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) { reached <- r.Host }))
	defer sockets.Close()
	user.Run("goto", strings.Replace(shop.URL, "127.0.0.1", "shop.test", 1), "--allowed-domains", "shop.test")
	for _, host := range []string{"other.test", "shop.test"} {
		address := strings.Replace(sockets.URL, "http://127.0.0.1", "ws://"+host, 1)
		user.Run("eval", fmt.Sprintf("new Promise((end) => { new WebSocket(%q).onclose = () => end(1) })", address))
	}
	testkit.Contains(t, <-reached, "shop.test")
	user.Run("daemon", "stop")
	testkit.Contains(t, user.Try("goto", shop.URL, "--standalone", "--proxy", "http://ann:hunter2@127.0.0.1:1").Err, "UNSUPPORTED")

	t.Log("files cross to the node's disk and back")
	server := user.Serve()
	testkit.Contains(t, server.Expect(200, "GET /health", "").Body, `"browser":"answering"`)
	content := []byte(rand.Text() + string(bytes.Repeat([]byte{0xff, 0, 'a'}, 1<<20)))
	files := httptest.NewServer(exchange(content))
	defer files.Close()
	first := server.Agent(testkit.WithSessions)
	first.Call("browser_navigate", testkit.Args{"url": files.URL})
	first.Call("browser_click", testkit.Args{"selector": "Report"})
	testkit.Eventually(t, "the download is here", func() bool {
		saved, _ := os.ReadFile(filepath.Join(user.Home, "downloads", "report.txt"))
		return bytes.Equal(saved, content)
	})
	first.Call("browser_upload", testkit.Args{"selector": "File", "files": []string{user.Write("报告.bin", string(content))}})
	testkit.Contains(t, first.Call("browser_click", testkit.Args{"selector": "Send"}), fmt.Sprintf("Got 报告.bin %x", sha256.Sum256(content)))

	t.Log("a lost node fails only its own session")
	firstNode := grid.awaitTaken(1)[0]
	second := server.Agent(testkit.WithSessions)
	second.Call("browser_navigate", home)
	second.Call("browser_form_input_fill", testkit.Args{"selector": "Name", "value": "bob", "submit": true})
	grid.awaitTaken(2)
	if err := grid.nodes[firstNode].Process.Kill(); err != nil {
		t.Fatal(err)
	}
	first.Fails("BROWSER_CRASHED", "browser_evaluate", testkit.Args{"script": "new Promise(() => {})"})
	testkit.Contains(t, second.Call("browser_navigate", home), "Hello bob")

	t.Log("its next call takes the slot that is freed, which a caller that gave up waiting does not keep")
	cancellable, giveUp := context.WithCancel(t.Context())
	third := server.Agent(testkit.Stateless)
	go func() {
		_, _ = third.CallTool(cancellable, &sdk.CallToolParams{Name: "browser_navigate", Arguments: home})
	}()
	grid.awaitQueued()
	giveUp()
	_ = second.Close()
	testkit.Contains(t, first.Call("browser_navigate", home), "Sign in")
}
