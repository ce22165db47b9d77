//go:build slow

package plugins_test

import (
	"testing"

	"github.com/deckhand/deckhand/internal/testkit"
)

func TestPluginFromOtherSessions(t *testing.T) {
	user, shop := signedIn(t)
	for _, c := range []struct{ name, steps, source, query, result string }{
		{"bearer", "fill Search kettle --submit", "stored(page, 'auth', 'user', 'jwt')", "pot", "Glass pot"},
		{"cookie", "fill Search kettle --submit", "cookie(page, 'XSRF-TOKEN')", "pot", "Glass pot"},
		{"signed", "fill Search kettle --submit", "waitForResponse", "tea pot", "Glass tea pot"},
		{"form", "fill Search kettle --submit && text .hit", "open(page, '/found', { term: query })", "pot", "Glass pot"},
		{"filter", "fill Filter kettle && table", "page.table()", "Clay", "Clay teapot"},
	} {
		user.Run("flow", "begin")
		user.Run("goto " + shop.URL + "/" + c.name + ".html && " + c.steps)
		name := c.name + "-shop"
		user.Run("create", name, "--from-session")
		testkit.Contains(t, lacksCredentials(t, user, name), c.source)
		before := shop.requests.Load()
		testkit.Contains(t, user.Run("plugin", "test", name), "1 example passed")
		if shop.requests.Load() != before {
			t.Error("the offline test reached the site")
		}
		user.Run("plugin", "install", "./"+name, "--yes")
		found := user.Run(name, "search", c.query)
		testkit.Contains(t, found, c.result)
		testkit.Lacks(t, found, "kettle")
	}
}

func TestCredentialsUnderPlainNamesAreMasked(t *testing.T) {
	user, shop := signedIn(t)
	const fromSignIn = "0ne-time-0123456789"
	user.Run("goto " + shop.URL + "/plain.html?access_token=" + fromSignIn + " && fill Search kettle --submit")
	testkit.Contains(t, user.Run("create", "shop", "--from-session"), "shop search kettle", "warning: index.ts has ***")
	source := lacksCredentials(t, user, "shop")
	testkit.Contains(t, source, "stored(page, 'device')", shop.URL)
	testkit.Lacks(t, source, fromSignIn)
	user.Run("plugin", "test", "shop", "--record")
	lacksCredentials(t, user, "shop")
	user.Run("--cdp", "extension", "plugin", "test", "shop") // none is running, and a replay must not need one

	agent := user.Agent("--tools", "all")
	agent.Fails("SECURITY_DENY", "browser_run", testkit.Args{"script": "plugin test shop --live"})
	agent.Fails("SECURITY_DENY", "browser_run", testkit.Args{"script": "create other --from-session"})
}
