package session_test

import (
	"net/http"
	"regexp"
	"testing"

	"github.com/coder/websocket"

	"github.com/deckhand/deckhand/internal/driver/cdp"
	"github.com/deckhand/deckhand/internal/driver/cdp/protocol"
	"github.com/deckhand/deckhand/internal/testkit"
)

func TestOnlyAPersonGetsTheCDPAddressAndItEndsWithTheSession(t *testing.T) {
	t.Parallel()
	user, site := testkit.NewUser(t), testkit.Page(t, "<title>Shared</title>")
	user.Run("--session", "work", "goto", site.URL)
	told := user.Try("session", "cdp-url", "work")
	address := told.Out
	if !regexp.MustCompile(`^ws://127\.0\.0\.1:\d+/\w{26}$`).MatchString(address) ||
		user.Run("--session", "work", "session", "cdp-url") != address {
		t.Fatalf("got %+v", told)
	}
	testkit.Contains(t, told.Err, "past every guard", "only a person")
	testkit.Contains(t, user.Try("--standalone", "--isolated", "session", "cdp-url").Err, "leave out --standalone")
	agent := user.Agent("--tools", "all", "--session", "work")
	agent.Fails("SECURITY_DENY", "session cdp-url", nil)
	agent.Fails("SECURITY_DENY", "browser_run", testkit.Args{"script": "session cdp-url"})

	isRefused := func(address, origin string) bool {
		//nolint:bodyclose // the library closes it
		socket, _, err := websocket.Dial(t.Context(), address, &websocket.DialOptions{HTTPHeader: http.Header{"Origin": {origin}}})
		return err != nil || socket.CloseNow() != nil
	}
	if !isRefused(address+"x", "") || !isRefused(address, site.URL) || isRefused(address, "devtools://devtools") {
		t.Error("only the token admits, and never a web page")
	}

	transport, err := cdp.Dial(t.Context(), nil, "ws://"+regexp.MustCompile(`ws=(\S+)`).FindStringSubmatch(told.Err)[1])
	if err != nil {
		t.Fatal(err)
	}
	tab := cdp.NewConn(transport, nil).Root()
	if _, err := (protocol.RuntimeEvaluate{Expression: "document.title += ' with DevTools'"}).Call(t.Context(), tab); err != nil {
		t.Fatal(err)
	}
	testkit.Contains(t, user.Run("--session", "work", "snapshot"), "Shared with DevTools")
	user.Run("session", "close", "work")
	<-tab.Done()
	if !isRefused(address, "") {
		t.Error("the address has outlasted its session")
	}
}
