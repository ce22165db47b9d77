//go:build slow

package chrome_test

import (
	"context"
	"slices"
	"testing"

	"github.com/deckhand/deckhand/internal/testkit"
)

func TestFallbackToALaunchedBrowser(t *testing.T) {
	t.Parallel()
	play(t, newUser(t), nil, append(slices.Clone(onEveryBrowser), scenario{"refusals", func(a agent) {
		listed, err := a.ListTools(context.Background(), nil)
		if err != nil || len(listed.Tools) != 27 {
			a.t.Errorf("%d tools are listed, not 27: %v", len(listed.Tools), err)
		}
		a.do("get_windows_and_tabs", nil).is("tabCount", 0)
		testkit.Contains(a.t, a.fails("NOT_FOUND", "chrome_read_page", nil), "chrome_navigate")
		for tool, given := range map[string]args{
			"chrome_history": nil, "chrome_bookmark_search": nil, "chrome_bookmark_add": nil, "chrome_bookmark_delete": {"bookmarkId": "1"},
			"chrome_tabs_move": {"index": 0}, "chrome_request_element_selection": {"requests": []args{{"name": "Pay"}}},
		} {
			testkit.Contains(a.t, a.fails("UNSUPPORTED", tool, given), "deckhand extension install")
		}
		a.do("chrome_navigate", args{"url": "about:blank", "width": 500, "height": 400}).has("notes", "one window")
		equal(a.t, a.eval("innerWidth"), "500")
		// The grant that the adapters borrow is not the agent's.
		a.fails("SECURITY_DENY", "browser_snapshot", nil)
		a.fails("SECURITY_DENY", "userscript approve", args{"id": "x"})
	}}))
}
