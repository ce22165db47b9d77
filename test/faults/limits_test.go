//go:build slow && linux

package faults_test

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/deckhand/deckhand/internal/testkit"
)

// peakMB is the most memory that a process has held.
func peakMB(t *testing.T, pid int) int {
	status, err := os.ReadFile(fmt.Sprintf("/proc/%d/status", pid))
	must(t, err)
	kilobytes, err := strconv.Atoi(string(regexp.MustCompile(`VmHWM:\s+(\d+)`).FindSubmatch(status)[1]))
	must(t, err)
	return kilobytes >> 10
}

func endless(kind, piece string) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", kind)
		for block := []byte(strings.Repeat(piece, 1<<16/len(piece))); r.Context().Err() == nil; {
			_, _ = w.Write(block)
		}
	}
}

// Whatever comes, the reply is short and says what the limit is, the daemon stays small, and the next call works.
func TestInputsPastTheirLimits(t *testing.T) {
	const memoryCapMB, maxReplyBytes = 400, 40 << 10
	site := testkit.Pages(t, map[string]string{
		"index.html": `<title>Fine</title><a href="/endless.bin">Get</a>`,
		"wide.html":  `<body><script>document.body.innerHTML = '<p>Row <button>Go</button></p>'.repeat(100000)</script>`,
		"deep.html": `<body><script>let at = document.body;
for (let i = 0; i < 2000; i++) at = at.appendChild(document.createElement('span'));
at.textContent = 'Bottom'</script>`,
		"long.html": `<body><p id="text" hidden></p><script>document.title = 'T'.repeat(5e6);
text.textContent = 'word '.repeat(2e7)</script>`,
		"noisy.html": `<script>for (let i = 0; i < 2000; i++) console.log('x'.repeat(1e5))</script>`,
	})
	site.HandleFunc("/endless.bin", endless("application/octet-stream", "0"))
	bomb := "version: 1\nvariables:\n  a0: &a0 [x, x, x, x, x, x, x, x]\n"
	for n := 1; n < 12; n++ {
		bomb += fmt.Sprintf("  a%d: &a%[1]d [%s]\n", n, strings.Repeat(fmt.Sprintf("*a%d, ", n-1), 8))
	}
	flow := func(text string) testkit.Args { return testkit.Args{"name": "f", "overwrite": true, "yaml": text} }
	chain := func(script string) testkit.Args {
		return testkit.Args{"script": strings.ReplaceAll(script, "SITE", site.URL)}
	}
	doubling := "version: 1\nvariables: {a: x}\nsteps: [{while: {value: true}, steps: [{set: {a: '${a}${a}'}}]}]"

	for _, c := range []struct {
		name, tool string
		args       testkit.Args
		says       string
	}{
		{"long chain", "browser_run", chain(strings.Repeat("title;", 200_000)), "limit"},
		{"many steps", "browser_run", chain(strings.Repeat("title;", 2000)), "1000"},
		{"deep chain", "browser_run", chain(strings.Repeat("(", 5000)), "32"},
		{"long flow", "flow_save", flow("#" + strings.Repeat("x", 9<<20)), "limit"},
		{"aliases in a flow", "flow_save", flow(bomb + "steps: [title]"), "INVALID_ARGUMENT"},
		{"deep flow", "flow_save", flow("version: 1\nsteps: " +
			strings.Repeat("[{if: {text: a}, then: ", 3000) + "[title]" + strings.Repeat("}]", 3000)), "INVALID_ARGUMENT"},
		{"a value that doubles", "flow_run", flow(doubling), "limit"},
		{"a list that doubles", "flow_run", flow(strings.Replace(doubling, "'${a}${a}'", "['${a}', '${a}']", 1)), "limit"},
		{"large result", "browser_evaluate", chain("'x'.repeat(1e8)"), "limit"},
		{"large error", "browser_evaluate", chain("(() => { throw new Error('x'.repeat(2e7)) })()"), "SCRIPT_ERROR"},
		{"endless download", "browser_run", chain("goto SITE && click Get && downloads --timeout 20000"), "max_download_mb"},
		{"endless answer", "browser_run", chain("goto SITE && fetch /endless.bin"), "0000"},
		{"wide page", "browser_run", chain("goto SITE/wide.html"), "offset"},
		{"deep page", "browser_run", chain("goto SITE/deep.html"), "deep"},
		{"long page", "browser_run", chain("goto SITE/long.html && html"), "limit"},
		{"noisy page", "browser_run", chain("goto SITE/noisy.html && console"), "xxx"},
	} {
		t.Run(c.name, func(t *testing.T) {
			user := testkit.NewUser(t, "DECKHAND_MAX_DOWNLOAD_MB=50")
			agent := user.Agent("--tools", "browser,flows,devtools")
			agent.Open(site.URL)
			if c.tool == "flow_run" {
				agent.Call("flow_save", c.args)
				c.args = testkit.Args{"name": "f"}
			}
			began := time.Now()
			_, said := agent.Try(c.tool, c.args)
			peak := peakMB(t, user.DaemonPID())
			t.Logf("%s, %d MB: %.300s", time.Since(began).Round(time.Millisecond), peak, said)
			if !strings.Contains(said, c.says) || len(said) > maxReplyBytes || peak > memoryCapMB {
				t.Errorf("the reply has %d bytes, and should say %q", len(said), c.says)
			}
			testkit.Contains(t, agent.Open(site.URL), "Fine")
			if left, _ := filepath.Glob(filepath.Join(user.Home, "downloads", "*")); left != nil {
				t.Errorf("these were left: %q", left)
			}
		})
	}
}
