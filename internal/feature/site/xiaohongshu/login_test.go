package xiaohongshu_test

import (
	"bytes"
	"os"
	"path/filepath"
	"strings"
	"testing"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/deckhand/deckhand/internal/testkit"
)

func codeFrom(agent *testkit.Agent) (text string, image []byte) {
	result, text := agent.Try("xhs_get_login_qrcode", nil)
	if len(result.Content) > 1 {
		image = result.Content[1].(*sdk.ImageContent).Data
	}
	return text, image
}

func awaitLogin(agent *testkit.Agent) {
	testkit.Eventually(agent.T, "the scan is noticed", func() bool {
		return strings.Contains(agent.Call("xhs_check_login", nil), `"logged_in":true`)
	})
}

func TestLoginSurvivesARestartAndEndsWithItsCookies(t *testing.T) {
	w := newWorld(t)
	agent := w.Agent("--tools", "xhs")
	testkit.Contains(t, agent.Call("xhs_check_login", nil), `{"logged_in":false`)

	text, code := codeFrom(agent)
	testkit.Contains(t, text, "may warn, mute or ban", "stand-in only", "confirm with xhs_check_login")
	pages := len(w.record().PageViews)
	if _, again := codeFrom(agent); !bytes.HasPrefix(code, []byte("\x89PNG")) || !bytes.Equal(again, code) {
		t.Error("a second call should return the same picture")
	}
	expect(t, "pages loaded", len(w.record().PageViews), pages)

	w.scan()
	testkit.Eventually(t, "the login is saved with no further call", func() bool {
		stored, _ := os.ReadFile(filepath.Join(w.Home, "profiles", "xhs.json"))
		return w.record().Logins == 1 && bytes.Contains(stored, []byte("web_session")) && !bytes.Contains(stored, []byte("guest"))
	})
	w.Run("daemon", "stop")
	signedInAs := `{"logged_in":true,"user_id":"` + w.Me.ID + `","nickname":"测试账号"}`
	testkit.Contains(t, agent.Call("xhs_check_login", nil), signedInAs)
	expect(t, "a code when signed in", agent.Call("xhs_get_login_qrcode", nil), signedInAs)
	testkit.Contains(t, w.Run("xhs", "status", "--profile", "work"), `{"logged_in":false`)

	expect(t, "logout", agent.Call("xhs_delete_cookies", nil), `{"logged_in":false,"deleted":true}`)
	testkit.Contains(t, agent.Call("xhs_check_login", nil), `{"logged_in":false`)
}

func TestDeviceCheckHandsOverTheSecondCode(t *testing.T) {
	w := newWorld(t)
	w.lastErr("device_check", true)
	agent := w.Agent("--tools", "xhs")
	_, firstCode := codeFrom(agent)
	w.scan()
	testkit.Eventually(t, "the status reports it", func() bool {
		return strings.Contains(agent.Call("xhs_check_login", nil), "second code")
	})
	text, secondCode := codeFrom(agent)
	testkit.Contains(t, text, `"second_code":true`)
	if secondCode == nil || bytes.Equal(firstCode, secondCode) {
		t.Error("the second code should be another picture")
	}
	w.scan()
	awaitLogin(agent)
	expect(t, "logins", w.record().Logins, 1)
}

func TestLogoutClosesTheWaitingPage(t *testing.T) {
	w := newWorld(t)
	agent := w.Agent("--tools", "xhs")
	_, before := codeFrom(agent)
	agent.Call("xhs_delete_cookies", nil)
	if _, after := codeFrom(agent); after == nil || bytes.Equal(before, after) {
		t.Error("a login after a logout should show a new code")
	}
}

// background starts a command line, and returns what waits for its output.
func (w *world) background(words ...string) func() string {
	var output bytes.Buffer
	cmd := w.Command(words...)
	cmd.Stdout, cmd.Stderr = &output, &output
	if err := cmd.Start(); err != nil {
		w.T.Fatal(err)
	}
	return func() string {
		if err := cmd.Wait(); err != nil {
			w.T.Errorf("%q: %v\n%s", words, err, &output)
		}
		return output.String()
	}
}

func TestStandaloneLoginWaitsForTheScan(t *testing.T) {
	w := newWorld(t)
	output := w.background("--standalone", "xhs", "login")
	testkit.Eventually(t, "the code is shown", func() bool {
		_, err := os.Stat(filepath.Join(w.Home, "downloads", "xhs-login.png"))
		return err == nil
	})
	w.scan()
	testkit.Contains(t, output(), "█ ▄▄▄▄▄ █", `signed in as "测试账号"`)
	testkit.Contains(t, w.Run("--standalone", "xhs", "status"), `"logged_in":true`)
}

func TestExpiredSessionNeedsALogin(t *testing.T) {
	w, agent := signedIn(t)
	w.lastErr("session_expired", true)
	testkit.Contains(t, agent.Call("xhs_check_login", nil), `{"logged_in":false`)
	for tool, given := range map[string]args{
		"xhs_list_feeds": nil, "xhs_search": {"keyword": "咖啡"}, "xhs_like": w.Notes["plain"].with(),
		"xhs_post_comment": w.Notes["plain"].with("content", "好"), "xhs_publish_image": w.note("标题"),
	} {
		testkit.Contains(t, agent.Fails("AUTH_REQUIRED", tool, given), "xhs_get_login_qrcode")
	}
	expect(t, "publish requests", w.record().PublishRequests, 0)
}

func TestVerificationStopsCallsUntilThePersonPassesIt(t *testing.T) {
	w, agent := signedIn(t, "DECKHAND_XHS_WRITE_GAP=1ms", "DECKHAND_XHS_READ_GAP=1ms")
	w.lastErr("verification", true)
	message := agent.Fails("VERIFICATION_REQUIRED", "xhs_like", w.Notes["plain"].with())
	testkit.Contains(t, message, "`deckhand xhs window`")
	testkit.Lacks(t, message, "http", w.Notes["plain"].Token)
	testkit.Contains(t, agent.Fails("VERIFICATION_REQUIRED", "xhs_publish_image", w.note("标题")), "the site was not contacted")
	expect(t, "pages loaded", len(w.record().PageViews), 1)
	agent.Fails("SECURITY_DENY", "xhs window", nil)

	polls := w.record().VerificationPolls
	output := w.background("xhs", "window")
	testkit.Eventually(t, "the window shows the check", func() bool { return w.record().VerificationPolls > polls+2 })
	w.lastErr("verification", false)
	testkit.Contains(t, output(), `"logged_in":true`)
	testkit.Contains(t, agent.Call("xhs_list_feeds", nil), "咖啡手记")
}

func TestBlockIsNamed(t *testing.T) {
	w, agent := signedIn(t)
	w.lastErr("blocked", true)
	testkit.Contains(t, agent.Fails("VERIFICATION_REQUIRED", "xhs_search", args{"keyword": "咖啡"}),
		"300012", "headless", "the network is flagged")
	w.lastErr("blocked", false)
	w.lastErr("verification", true)
	agent.Fails("VERIFICATION_REQUIRED", "xhs_check_login", nil)
	agent.Fails("VERIFICATION_REQUIRED", "xhs_get_login_qrcode", nil)
	agent.Fails("VERIFICATION_REQUIRED", "xhs_publish_image", w.note("标题"))
}
