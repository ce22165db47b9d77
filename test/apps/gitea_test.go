//go:build slow

// Package gitea_test does a whole job in a real application, by reading deckhand's replies alone.
// Gitea's API checks each result.
package apps_test

import (
	"archive/zip"
	"encoding/json"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"os/exec"
	"os/user"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/deckhand/deckhand/internal/command/chain"
	"github.com/deckhand/deckhand/internal/testkit"
)

func TestMain(m *testing.M) { os.Exit(testkit.Main(m)) }

const (
	maxCalls = 30
	maxBytes = 18_000
	password = "made-up-word-1"
	python   = "def area(shape):\n    if shape:\n        return {\"w\": (1, 2)}\n    return None"
)

const settings = `RUN_USER = %s
I_AM_BEING_UNSAFE_RUNNING_AS_ROOT = true
[server]
HTTP_ADDR = 127.0.0.1
HTTP_PORT = %d
ROOT_URL = http://127.0.0.1:%[2]d/
DISABLE_SSH = true
OFFLINE_MODE = true
[database]
DB_TYPE = sqlite3
[security]
INSTALL_LOCK = true
[cron.update_checker]
ENABLED = false
`

type gitea struct {
	t   *testing.T
	url string
}

func startGitea(t *testing.T) gitea {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	me, _ := user.Current()
	if err != nil || listener.Close() != nil {
		t.Fatal(err)
	}
	dir, port := t.TempDir(), listener.Addr().(*net.TCPAddr).Port
	if err := os.WriteFile(filepath.Join(dir, "app.ini"), fmt.Appendf(nil, settings, me.Username, port), 0o600); err != nil {
		t.Fatal(err)
	}
	cmd := exec.Command("gitea", "web", "--work-path", dir, "--config", filepath.Join(dir, "app.ini"))
	cmd.Env = []string{"HOME=" + dir, "USER=" + me.Username, "PATH=" + os.Getenv("PATH")}
	if err := cmd.Start(); err != nil {
		t.Fatal("make test-all installs Gitea:", err)
	}
	t.Cleanup(func() {
		_ = cmd.Process.Kill()
		_ = cmd.Wait()
	})
	g := gitea{t, fmt.Sprintf("http://127.0.0.1:%d", port)}
	testkit.Eventually(t, "Gitea answers", func() bool { return strings.Contains(g.api("version", ""), "version") })
	return g
}

// api gets a path, or posts to it if there is a body.
func (g gitea) api(path, body string) string {
	request, _ := http.NewRequest(map[bool]string{true: "GET", false: "POST"}[body == ""], g.url+"/api/v1/"+path, strings.NewReader(body))
	request.Header.Set("Content-Type", "application/json")
	if path != "version" {
		request.SetBasicAuth("ann", password)
	}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return ""
	}
	defer response.Body.Close()
	answer, _ := io.ReadAll(response.Body)
	return string(answer)
}

// A job counts what an agent pays. It may name only what a reply has shown it.
type job struct {
	*testkit.Agent
	calls int
	read  string
}

// run fills each %s in a chain with a target.
func (j *job) run(script string, targets ...any) string {
	j.T.Helper()
	for i, target := range targets {
		if name, isName := target.(string); isName && !strings.Contains(j.read, `"`+name) {
			j.T.Fatalf("no reply has shown %q", name)
		} else if isName {
			targets[i] = chain.Quote(name)
		}
	}
	for _, target := range targets {
		script = strings.Replace(script, "%s", fmt.Sprint(target), 1)
	}
	reply := j.Run(script)
	j.calls, j.read = j.calls+1, j.read+reply
	j.T.Logf("> %s (%d bytes)\n%s", script, len(reply), reply)
	return reply
}

func TestJob(t *testing.T) {
	g, person := startGitea(t), testkit.NewUser(t)
	person.Write("notes/leak.txt", "It leaks at the spout.\n")
	j := &job{Agent: person.Agent("--tools", "browser,flows")}

	j.run("goto " + g.url + " && snapshot --find register")
	j.run("click %s", "Register")
	testkit.Contains(t, j.run("fill %s ann %s ann@example.test %s 12345 %s 12345 --submit",
		"Username", "Email Address", "Password", "Confirm Password"), "less than 8 characters")
	j.run("fill %s "+password+" %s "+password+" --submit", "Password", "Confirm Password")
	testkit.Contains(t, g.api("user", ""), `"login":"ann"`)

	j.run("click %s && clickable", "New Repository")
	repo := j.run("fill %s demo %s Default %s MIT && click %s", "Repository Name", "Issue Labels", "License", "Create Repository")
	testkit.Contains(t, g.api("repos/ann/demo/labels", ""), `"wontfix"`)
	testkit.Contains(t, g.api("repos/ann/demo/raw/LICENSE", ""), "MIT License")

	j.run("click %s", "Add File")
	j.run("click %s", "New File")
	file := j.run("fill %s area.py %s "+chain.Quote(python)+" && click %s && snapshot --find Issues",
		"Name your file", "code editor", "Commit Changes")
	if stored := g.api("repos/ann/demo/raw/area.py", ""); stored != python {
		t.Errorf("the file holds %q", stored)
	}

	_, repoTabs, _ := strings.Cut(file, `link "Code"`)
	j.run("click %s && snapshot --find 'new issue'", testkit.Number(t, repoTabs, `link "Issues"`))
	j.run("click %s", "New Issue")
	issue := j.run("fill %s 'Kettle leaks' && select %s bug && upload %s notes/leak.txt && click %s && snapshot --find 'Issues 1'",
		"Title", "Labels", "Drop files", "Create Issue")
	testkit.Contains(t, g.api("repos/ann/demo/issues/1", ""), `"name":"bug"`, `"name":"leak.txt"`, `"size":23`)

	for n := range 44 {
		g.api("repos/ann/demo/issues", fmt.Sprintf(`{"title":"%s fault %d"}`, map[bool]string{true: "Kettle", false: "Teapot"}[n < 28], n))
	}
	testkit.Eventually(t, "the issues are indexed", func() bool {
		return strings.Count(g.api("repos/ann/demo/issues?q=kettle&limit=50", ""), `"title"`) == 29
	})
	j.run("click %s && snapshot --find search", testkit.Number(t, issue, "Issues 1"))
	j.run("fill %s kettle --submit && snapshot --find next", "Search…")
	hits := j.run("table --next %s", "Next")
	testkit.Contains(t, hits, "29 rows from 2 pages")
	if strings.Count(hits, "Kettle") != 29 {
		t.Error("the hits are not the 29 kettles")
	}

	j.run("click %s && clickable", "Site Administration")
	j.run("click %s", "Monitoring")
	tasks := j.run("click %s && table", "Cron Tasks")
	var cron []struct{ Schedule string }
	if err := json.Unmarshal([]byte(g.api("admin/cron?limit=50", "")), &cron); err != nil || len(cron) < 20 {
		t.Fatal(cron, err)
	}
	scheduled := slices.DeleteFunc(slices.Clone(cron), func(task struct{ Schedule string }) bool { return task.Schedule == "-" })
	dated := regexp.MustCompile(`(?m)^.*\w{3} \d+, \d{4}.*$`).FindAllString(tasks, -1)
	if len(dated) != len(scheduled) || !strings.HasSuffix(tasks, fmt.Sprintf("\n%d rows", len(cron))) {
		t.Errorf("%d rows have a date, and Gitea has %d tasks, %d of them scheduled", len(dated), len(cron), len(scheduled))
	}

	address := regexp.MustCompile(`http://\S+/demo\b`).FindString(repo)
	j.run("goto " + address + ` && click 'button "Code"' && snapshot --find zip`)
	saved := regexp.MustCompile(`to "(.*\.zip)"`).FindStringSubmatch(j.run("click %s", "Download ZIP"))
	if saved == nil {
		t.Fatal("no download was reported")
	}
	archive, err := zip.OpenReader(saved[1])
	if err != nil {
		t.Fatal(err)
	}
	defer archive.Close()
	if _, err := archive.Open("demo/area.py"); err != nil {
		t.Error(err)
	}

	replayElsewhere(t, person, j)

	person.Run("daemon", "stop")
	j.calls++
	testkit.Contains(t, j.run("goto "+g.url+" && title"), "ann - Dashboard")
	t.Logf("%d calls, %d bytes", j.calls, len(j.read))
	if j.calls > maxCalls || len(j.read) > maxBytes {
		t.Errorf("the job may take %d calls and %d bytes", maxCalls, maxBytes)
	}
}
