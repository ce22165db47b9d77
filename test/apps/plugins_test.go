//go:build slow

package apps_test

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"github.com/deckhand/deckhand/internal/testkit"
)

// derived makes a plugin of what the session has done, tests it, and returns what its search tool finds. Nothing is edited.
func derived(t *testing.T, user *testkit.User, name, from, query string) string {
	t.Helper()
	made := user.Run("create", name, "--from-session")
	source, _ := os.ReadFile(filepath.Join(user.WorkDir, name, "index.ts"))
	recorded, _ := os.ReadFile(filepath.Join(user.WorkDir, name, "recording.har"))
	t.Logf("%s\nthe source has %d bytes, and the recording %d", made, len(source), len(recorded))
	testkit.Contains(t, made, from)
	testkit.Lacks(t, string(source)+string(recorded), password)
	user.Run("plugin", "test", name)
	user.Run("plugin", "test", name, "--live")
	user.Run("plugin", "install", "./"+name, "--yes")
	user.Run("flow", "begin")
	found := user.Agent("--tools", name).Call(name+"_search", testkit.Args{"query": query})
	t.Log(found)
	return found
}

func TestPluginsFromWordPress(t *testing.T) {
	w, user := startWordPress(t), testkit.NewUser(t)

	user.Run("goto " + w.url + "/?s=nothing") // the theme has its search box only here
	user.Run("fill role=searchbox tide --submit")
	found := derived(t, user, "blog", "from the steps", "winter")
	testkit.Contains(t, found, "Winter hours")
	testkit.Lacks(t, found, "Tide tables")

	// The editor's link search asks the REST API, with a nonce from the page.
	user.Run("goto " + w.url + "/wp-admin/ && fill Username ann Password " + password + " --submit")
	user.Run("goto " + w.url + "/wp-admin/post-new.php && wait --text 'Welcome to the block editor' --timeout 60000")
	user.Run("click", "Close dialog")
	user.Run("fill 'Add title' Notes && press Enter && type Here && press Control+k && fill URL tide && wait --text 'Tide tables'")
	found = derived(t, user, "editor", "/wp/v2/search", "mooring")
	testkit.Contains(t, found, `"title":"Mooring fees"`)
	testkit.Lacks(t, found, "Tide tables")
}

func TestPluginsFromGitea(t *testing.T) {
	g, user := startGitea(t), testkit.NewUser(t)
	user.Run("goto " + g.url + "/user/sign_up && fill Username ann 'Email Address' ann@example.test Password " + password +
		" 'Confirm Password' " + password + " --submit")
	for _, name := range []string{"kettle-firmware", "kettle-manual", "teapot-drawings"} {
		g.api("user/repos", fmt.Sprintf(`{"name":%q,"private":true}`, name))
	}

	user.Run("goto " + g.url)
	user.Run("fill 'Search repos' kettle")
	found := derived(t, user, "forge", "from GET /repo/search", "teapot")
	testkit.Contains(t, found, "ann/teapot-drawings") // which only its owner sees
	testkit.Lacks(t, found, "kettle")

	user.Run("goto " + g.url + "/explore/repos")
	user.Run("type 'Search repos' kettle && press Enter")
	found = derived(t, user, "explore", "from the steps", "teapot")
	testkit.Contains(t, found, "teapot-drawings")
	testkit.Lacks(t, found, "kettle")
}
