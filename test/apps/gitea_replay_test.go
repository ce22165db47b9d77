//go:build slow

package apps_test

import (
	"testing"

	"github.com/deckhand/deckhand/internal/testkit"
)

// replayElsewhere saves the job from its history, and runs it unedited on fresh instances.
func replayElsewhere(t *testing.T, j *job) {
	saved := saveJob(j, map[string]string{"repo": "demo"})
	for _, repo := range []string{"demo", "kettle-works"} {
		fresh := startGitea(t)
		testkit.Contains(t, saved.runOn(fresh.app, true, "repo="+repo, "password="+password), "Update Mirrors", repo+"-main.zip")
		path := "repos/ann/" + repo
		testkit.Contains(t, fresh.api(path+"/labels", ""), `"wontfix"`)
		testkit.Contains(t, fresh.api(path+"/raw/LICENSE", ""), "MIT License")
		testkit.Contains(t, fresh.api(path+"/issues/1", ""), `"name":"bug"`, `"name":"leak.txt"`)
		if stored := fresh.api(path+"/raw/area.py", ""); stored != python {
			t.Errorf("the file holds %q", stored)
		}
	}

	fresh := startGitea(t)
	fresh.block("data/gitea-repositories/ann/demo.git")
	testkit.Contains(t, saved.runOn(fresh.app, false, "password="+password), `"Create Repository") failed`)
}
