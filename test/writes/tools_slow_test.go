//go:build slow

package writes_test

import (
	"net/http"
	"testing"

	"github.com/deckhand/deckhand/internal/testkit"
)

func TestOtherTools(t *testing.T) {
	t.Parallel()
	user, s := testkit.NewUser(t, "DECKHAND_WRITES=ask", "DECKHAND_ISOLATED=true"), newShop(t)
	ask(user, "chrome", "navigate", s.URL).allow("yes")
	ask(user, "chrome", "click-element", "--selector", "[onclick*=beacon]").refuse()
	ask(user, "chrome", "javascript", "--code", "post('script')").say("yes").next().refuse()
	ask(user, "chrome", "inject-script", "--type", "MAIN", "--js-script", "post('injected')").say("yes").next().refuse()
	ask(user, "chrome", "network-request", "--url", "/w/direct", "--body", "a").refuse()
	testkit.Contains(t, ask(user, "chrome", "network-request", "--url", "/w/direct", "--body", "a").allow("yes"), "saved direct")
	ask(user, "page-tool", "order").refuse()
	testkit.Contains(t, ask(user, "page-tool", "order").say("yes").next().allow("yes"), "saved tool")
	s.expect("direct", "tool")

	// A mock's page is the agent's own text, also once the mock has gone.
	user.Run("mock", "*/mine", `<p id=out></p><script>const poll = setInterval(() => fetch('/later').then(r => {
		if (!r.ok) return;
		clearInterval(poll);
		fetch('`+s.Other+`/w/told', {mode: 'no-cors'}).finally(() => out.textContent = 'ended');
	}), 300)</script>`)
	user.Run("goto", s.URL+"/mine")
	user.Run("unroute")
	s.HandleFunc("/later", func(http.ResponseWriter, *http.Request) {})
	user.Run("wait", "--text", "ended")
	s.expect()
}
