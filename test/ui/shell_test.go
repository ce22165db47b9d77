package ui_test

import (
	"net/http"
	"net/url"
	"strings"
	"testing"

	"github.com/coder/websocket"

	"github.com/deckhand/deckhand/internal/testkit"
)

func TestALinkAdmitsOneTab(t *testing.T) {
	t.Parallel()
	user := testkit.NewUser(t)
	chrome := user.Chrome()
	link := user.Run("ui", "--print-url")
	first := testkit.UI{View: chrome.Open(link)}
	first.Click("Settings")
	first.Inspect("settings")
	first.Choose("Language", "zh")
	first.Reload()
	first.Sees("外观")
	first.Click("实时")
	first.Fill("要打开的地址", "http://")
	first.Press("Enter")
	first.Sees("输入有误：")
	first.Click("设置")
	first.Choose("语言", "en")

	testkit.UI{View: chrome.Open(link)}.Sees("This tab needs a new link")
	user.Run("daemon", "stop")
	first.Sees("deckhand has stopped")
}

func TestAgentsCannotReachTheUI(t *testing.T) {
	t.Parallel()
	user, site := testkit.NewUser(t), shop(t)
	earlier := user.Agent("--tools", "all")
	earlier.Open(site.URL)
	link, _ := url.Parse(user.Run("ui", "--print-url"))
	origin := "http://" + link.Host

	testkit.Contains(t, earlier.Fails("SECURITY_DENY", "browser_navigate", testkit.Args{"url": link.String()}), "deckhand's own address")
	earlier.Fails("SECURITY_DENY", "browser_navigate", testkit.Args{"url": origin})
	probe := "fetch('" + origin + "', {mode: 'no-cors'}).then(() => 'reached', () => 'blocked')"
	testkit.Contains(t, earlier.Call("browser_evaluate", testkit.Args{"script": probe}), "blocked")
	for _, script := range []string{"ui link", "live list", "live resume", "ssh answer X yes"} {
		earlier.Fails("SECURITY_DENY", "browser_run", testkit.Args{"script": script})
	}

	// In the person's own browser, the UI's tab is not among those that an agent can take.
	chrome := user.Chrome()
	chrome.Open(site.URL)
	chrome.UI()
	tabs := user.Agent("--cdp", "extension").Call("browser_tab_list", nil)
	testkit.Contains(t, tabs, site.URL)
	testkit.Lacks(t, tabs, link.Host)

	for name, value := range map[string]string{"Host": "shop.test", "Origin": site.URL} {
		request, _ := http.NewRequest(http.MethodGet, origin+link.Path, nil)
		request.Header.Set(name, value)
		if name == "Host" {
			request.Host = value
		}
		response, err := http.DefaultClient.Do(request)
		if err != nil {
			t.Fatal(err)
		}
		_ = response.Body.Close()
		if response.StatusCode != http.StatusForbidden {
			t.Errorf("with another %s, the status is %d", name, response.StatusCode)
		}
	}
}

func TestServeKeepsTheTwoTokensApart(t *testing.T) {
	t.Parallel()
	user := testkit.NewUser(t)
	server := user.Serve()
	address, code, _ := strings.Cut(user.Run("ui", "--print-url"), "#key=")
	if !strings.HasPrefix(address, server.URL+"/") {
		t.Fatalf("the link is to %s, and the server at %s", address, server.URL)
	}
	present := func(key string) (string, error) {
		conn, _, err := websocket.Dial(t.Context(), address+"socket", nil) //nolint:bodyclose // the connection owns it
		if err != nil {
			t.Fatal(err)
		}
		defer func() { _ = conn.CloseNow() }()
		_ = conn.Write(t.Context(), websocket.MessageText, []byte(key)) // the read fails too
		_, token, err := conn.Read(t.Context())
		return string(token), err
	}
	if _, err := present(server.Token); err == nil {
		t.Error("the agents' token opens the UI")
	}
	token, err := present(code)
	if err != nil {
		t.Fatal(err)
	}
	server.Expect(http.StatusUnauthorized, "GET /api/openapi.json", "", "Authorization: Bearer "+token)
}
