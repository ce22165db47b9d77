package app_test

import (
	"bufio"
	"encoding/json"
	"fmt"
	"reflect"
	"strings"
	"testing"

	"github.com/deckhand/deckhand/internal/testkit"
)

// Large results and those of unlisted tools go past parts of the SDK, so they are held to the form of its own.
func TestEveryResultHasTheSameForm(t *testing.T) {
	t.Parallel()
	for version, meta := range map[string]string{
		"2025-06-18": `{}`,
		"2026-07-28": `{"io.modelcontextprotocol/protocolVersion":"2026-07-28","io.modelcontextprotocol/clientCapabilities":{}}`,
	} {
		t.Run(version, func(t *testing.T) {
			server := testkit.NewUser(t).Command("mcp")
			in, _ := server.StdinPipe()
			out, _ := server.StdoutPipe()
			if err := server.Start(); err != nil {
				t.Fatal(err)
			}
			defer func() { _, _ = in.Close(), server.Wait() }()
			replies, id := bufio.NewReader(out), 0
			ask := func(method, params string) map[string]any {
				id++
				_, _ = fmt.Fprintf(in, `{"jsonrpc":"2.0","id":%d,"method":%q,"params":%s}`+"\n", id, method, params)
				for {
					line, _ := replies.ReadBytes('\n')
					var reply struct {
						Method string
						Result map[string]any
					}
					if err := json.Unmarshal(line, &reply); err != nil || reply.Method == "" && reply.Result == nil {
						t.Fatalf("%s: %s, %v", params, line, err)
					}
					if reply.Result != nil {
						return reply.Result
					}
				}
			}
			call := func(tool, args string) (envelope map[string]any, content []any) {
				envelope = ask("tools/call", fmt.Sprintf(`{"name":%q,"arguments":%s,"_meta":%s}`, tool, args, meta))
				content, _ = envelope["content"].([]any)
				delete(envelope, "content")
				return envelope, content
			}
			if meta == `{}` {
				ask("initialize", `{"protocolVersion":"2025-06-18","capabilities":{},"clientInfo":{"name":"t","version":"1"}}`)
			}
			success, _ := call("browser_evaluate", `{"script":"document.write('<p>' + 'Tide and wind. '.repeat(999))"}`)
			failure, _ := call("browser_evaluate", `{"script":"missing()"}`)
			if (success["resultType"] == "complete") != (version == "2026-07-28") || failure["isError"] != true {
				t.Fatalf("a success is %v, and a failure %v", success, failure)
			}
			for _, c := range []struct {
				tool, args, content string
				want                map[string]any
			}{
				{
					"browser_get_text", `{"max_tokens":0}`,
					"[map[text:" + strings.Repeat("Tide and wind. ", 998) + "Tide and wind. type:text]]", success,
				},
				{"browser_screenshot", `{}`, "mimeType:image/png type:image]]", success},
				{"browser_run", `{"script":"text --max-tokens 0 && eval 'missing()'"}`, "SCRIPT_ERROR", failure},
				{"browser_clik", `{}`, "did you mean", failure},
				{"browser_close", `{}`, "type:text", success},
			} {
				envelope, content := call(c.tool, c.args)
				if !reflect.DeepEqual(envelope, c.want) {
					t.Errorf("%s came in %v, not in %v", c.tool, envelope, c.want)
				}
				testkit.Contains(t, fmt.Sprint(content), c.content)
			}
		})
	}
}
