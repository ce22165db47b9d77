//go:build slow

package apps_test

import (
	"archive/zip"
	"encoding/json"
	"fmt"
	"net/http"
	"os/user"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/deckhand/deckhand/internal/testkit"
)

const (
	maxGiteaCalls = 30
	maxGiteaBytes = 18_000
	python        = "def area(shape):\n    if shape:\n        return {\"w\": (1, 2)}\n    return None"
)

const giteaSettings = `RUN_USER = %s
I_AM_BEING_UNSAFE_RUNNING_AS_ROOT = true
[server]
HTTP_ADDR = 127.0.0.1
HTTP_PORT = %s
ROOT_URL = http://127.0.0.1:%[2]s/
DISABLE_SSH = true
OFFLINE_MODE = true
[database]
DB_TYPE = sqlite3
[security]
INSTALL_LOCK = true
[cron.update_checker]
ENABLED = false
`

type gitea struct{ *app }

func startGitea(t *testing.T) gitea {
	me, err := user.Current()
	if err != nil {
		t.Fatal(err)
	}
	a := newApp(t, "USER="+me.Username)
	a.write("app.ini", fmt.Sprintf(giteaSettings, me.Username, a.port))
	a.serve("gitea", "web", "--work-path", a.dir, "--config", filepath.Join(a.dir, "app.ini"))
	return gitea{a}
}

// api gets a path, or posts to it if there is a body.
func (g gitea) api(path, body string) string {
	method := http.MethodGet
	if body != "" {
		method = http.MethodPost
	}
	request, _ := http.NewRequest(method, g.url+"/api/v1/"+path, strings.NewReader(body))
	request.Header.Set("Content-Type", "application/json")
	request.SetBasicAuth("ann", password)
	return send(request)
}

func TestGitea(t *testing.T) {
	g := startGitea(t)
	j := newJob(t, g.url, "--tools", "browser,flows")
	g.doJob(j)
	replayElsewhere(t, j)

	j.user.Run("daemon", "stop")
	testkit.Contains(t, j.run("goto %s && title", g.url), "ann - Dashboard")
	if j.calls > maxGiteaCalls || len(j.shown.replies) > maxGiteaBytes {
		t.Errorf("the job may take %d calls and %d bytes", maxGiteaCalls, maxGiteaBytes)
	}
}

func (g gitea) doJob(j *job) {
	t := j.t
	j.user.Write("notes/leak.txt", "It leaks at the spout.\n")

	j.run("goto %s && snapshot --find register", g.url)
	j.run("click Register")
	j.run("fill Username ann 'Email Address' ann@example.test Password 12345 'Confirm Password' 12345 --submit")
	testkit.Contains(t, j.last, "less than 8 characters")
	j.run("fill Password %s 'Confirm Password' %s --submit", password, password)
	testkit.Contains(t, g.api("user", ""), `"login":"ann"`)

	j.run("click 'New Repository' && clickable")
	repo := j.run("fill 'Repository Name' demo 'Issue Labels' Default License MIT && click 'Create Repository'")
	testkit.Contains(t, g.api("repos/ann/demo/labels", ""), `"wontfix"`)
	testkit.Contains(t, g.api("repos/ann/demo/raw/LICENSE", ""), "MIT License")

	j.run("click 'Add File'")
	j.run("click 'New File'")
	file := j.run("fill 'Name your file' area.py 'code editor' %s && click 'Commit Changes' && snapshot --find Issues", python)
	if stored := g.api("repos/ann/demo/raw/area.py", ""); stored != python {
		t.Errorf("the file holds %q", stored)
	}

	_, repoTabs, _ := strings.Cut(file, `link "Code"`)
	j.run("click %s && snapshot --find 'new issue'", testkit.Number(t, repoTabs, `link "Issues"`))
	j.run("click 'New Issue'")
	issue := j.run("fill Title 'Kettle leaks' && select Labels bug && upload 'Drop files' notes/leak.txt && " +
		"click 'Create Issue' && snapshot --find 'Issues 1'")
	testkit.Contains(t, g.api("repos/ann/demo/issues/1", ""), `"name":"bug"`, `"name":"leak.txt"`, `"size":23`)

	for n := range 44 {
		thing := "Kettle"
		if n >= 28 {
			thing = "Teapot"
		}
		g.api("repos/ann/demo/issues", fmt.Sprintf(`{"title":"%s fault %d"}`, thing, n))
	}
	testkit.Eventually(t, "the issues are indexed", func() bool {
		return strings.Count(g.api("repos/ann/demo/issues?q=kettle&limit=50", ""), `"title"`) == 29
	})
	j.run("click %s && snapshot --find search", testkit.Number(t, issue, "Issues 1"))
	j.run("fill Search… kettle --submit && snapshot --find next")
	hits := j.run("table --next Next")
	testkit.Contains(t, hits, "29 rows from 2 pages")
	if strings.Count(hits, "Kettle") != 29 {
		t.Error("the hits are not the 29 kettles")
	}

	j.run("click 'Site Administration' && clickable")
	j.run("click Monitoring")
	tasks := j.run("click 'Cron Tasks' && table")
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
	j.run(`goto %s && click 'button "Code"' && snapshot --find zip`, address)
	j.run("click 'Download ZIP'")
	saved := j.savedFile()
	archive, err := zip.NewReader(strings.NewReader(saved), int64(len(saved)))
	if err != nil {
		t.Fatal(err)
	}
	if _, err := archive.Open("demo/area.py"); err != nil {
		t.Error(err)
	}
}
