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
