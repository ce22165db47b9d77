//go:build slow

package apps_test

import (
	"testing"

	"github.com/deckhand/deckhand/internal/testkit"
)

// replayElsewhere saves the job from its history, and runs it unedited on a fresh instance.
func replayElsewhere(t *testing.T, j *job) {
	t.Log(j.agent.Call("flow_save", testkit.Args{"name": "job", "vars": map[string]string{"repo": "demo"}}))
	saved := j.user.Run("flow", "show", "job")
	testkit.Lacks(t, saved, password)
	t.Log(saved)

	fresh := startGitea(t)
	said := j.user.Run("--session", "replay", "--isolated", "flow", "run", "job",
		"--var", "site="+fresh.url, "--var", "repo=kettle-works", "--var", "password="+password)
	t.Logf("%.1500s", said)
	testkit.Contains(t, said, "job succeeded", "Update Mirrors", "kettle-works-main.zip")
	testkit.Contains(t, fresh.api("repos/ann/kettle-works/labels", ""), `"wontfix"`)
	testkit.Contains(t, fresh.api("repos/ann/kettle-works/raw/LICENSE", ""), "MIT License")
	testkit.Contains(t, fresh.api("repos/ann/kettle-works/issues/1", ""), `"name":"bug"`, `"name":"leak.txt"`)
	if stored := fresh.api("repos/ann/kettle-works/raw/area.py", ""); stored != python {
		t.Errorf("the file holds %q", stored)
	}
}
