package builtin_test

import (
	"fmt"
	"io"
	"log"
	"net/http/httptest"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/deckhand/deckhand/internal/base/urlmatch"
	"github.com/deckhand/deckhand/internal/feature/site/qr"
	"github.com/deckhand/deckhand/internal/testkit"
)

func TestMain(m *testing.M) { os.Exit(testkit.Main(m)) }

type args = testkit.Args

// A world is a user, and a stand-in that only their browser reaches. Pacing is off, unless env says otherwise.
type world struct {
	*testkit.User
	*standin
}

func newWorld(t *testing.T, env ...string) world {
	t.Parallel()
	site := newStandin()
	server := httptest.NewUnstartedServer(site)
	server.Config.ErrorLog = log.New(io.Discard, "", 0)
	server.StartTLS()
	t.Cleanup(server.Close)
	flags := fmt.Sprintf("DECKHAND_BROWSER_ARGS=--ignore-certificate-errors "+
		"--host-resolver-rules=MAP *weibo.c* %s, MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
		server.Listener.Addr())
	return world{testkit.NewUser(t, append([]string{flags, "DECKHAND_WB_WRITE_GAP=0"}, env...)...), site}
}

func (w world) signIn(profile string) {
	cookies := fmt.Sprintf(`[{"name": "SUB", "value": %q, "domain": ".weibo.com", "path": "/"}]`, sessionCookie)
	w.Run("profile", "import", profile, w.Write("cookies.json", cookies))
}

func signedIn(t *testing.T, env ...string) (world, *testkit.Agent) {
	w := newWorld(t, env...)
	w.signIn("wb")
	return w, w.Agent("--tools", "wb")
}

// expectWrites compares all that the stand-in has taken, and how many writes it has been sent.
func (w world) expectWrites(attempts int, wanted ...string) {
	w.T.Helper()
	w.with(func() {
		var got []string
		for _, write := range w.writes {
			got = append(got, write.Path+" "+urlmatch.Unescape(write.Form.Encode()))
		}
		if !slices.Equal(got, wanted) || w.attempts != attempts {
			w.T.Errorf("the site was sent %d writes and took %q, want %d and %q", w.attempts, got, attempts, wanted)
		}
	})
}

// picture is a PNG by its first bytes. The stand-in names it after its last.
func (w world) picture(name string) string {
	w.Write(name+".png", "\x89PNG\r\n\x1a\n"+name)
	return name + ".png"
}

func TestLogin(t *testing.T) {
	w := newWorld(t)
	agent := w.Agent("--tools", "wb")
	testkit.Contains(t, agent.Fails("AUTH_REQUIRED", "wb_feed", nil), "wb login")
	agent.Fails("AUTH_REQUIRED", "wb_search", args{"query": "咖啡"})
	testkit.Contains(t, w.Run("wb", "login"), "█ ▄▄▄▄▄ █", "wb-login.png", "never the live site")
	result, _ := agent.Try("wb_login", nil)
	if image, is := result.Content[len(result.Content)-1].(*sdk.ImageContent); !is || qr.Draw(image.Data) == "" {
		t.Errorf("the agent got no code: %+v", result.Content)
	}
	testkit.Contains(t, agent.Call("wb_status", nil), `"logged_in":false`)
	w.with(func() { w.isScanned = true })
	testkit.Eventually(t, "the scan is noticed", func() bool { return strings.Contains(agent.Call("wb_status", nil), `"user_id":"2001"`) })
	w.Run("daemon", "stop")
	testkit.Contains(t, w.Run("wb", "login"), `"logged_in": true`)
	w.Run("wb", "logout")
	testkit.Contains(t, w.Run("wb", "status"), `"logged_in": false`)
}

func TestReading(t *testing.T) {
	w, agent := signedIn(t)
	testkit.Contains(t, agent.Call("wb_hot", args{"limit": 1}), `{"topics":[{"rank":1,"word":"咖啡节","heat":900,"label":"热"}],"total":2}`)
	testkit.Contains(t, agent.Call("wb_feed", nil), `"text":"列表100012001"`, `"time":"2026-03-04T12:05:06+08:00"`, `"next":"77"`)
	testkit.Contains(t, agent.Call("wb_search", args{"query": "a&b 茶"}),
		`{"id":"5000000000000001","url":"https://weibo.com/2002/Ab1Cd2Ef3","author":"示例作者","time":"12月30日 08:15","text":"a&b 茶的开头和结尾"}`,
		`"id":"Zz9Yy8Xx7"`, `"text":"转发a&b 茶"`)
	testkit.Contains(t, agent.Call("wb_search", args{"query": "nothing"}), `"posts":[]`)
	testkit.Contains(t, agent.Call("wb_post", args{"id": "https://weibo.com/2002/" + postWord + "?from=x"}),
		`"text":"开头和结尾"`, `"text":"评论20 & [赞]"`, `"comments_complete":false,"next":"20"`)
	testkit.Contains(t, agent.Call("wb_post", args{"id": postID, "cursor": "20"}), "评论25", `"comments_complete":true`)
	testkit.Contains(t, agent.Fails("PLATFORM_ERROR", "wb_post", args{"id": "12345"}), "该微博不存在")
	agent.Fails("INVALID_ARGUMENT", "wb_post", args{"id": "https://shop.example/1/Ab1Cd2Ef3"})
	testkit.Contains(t, w.Run("wb", "user", "@示例作者"), `"name": "示例作者"`, `"followers": 12`, "旧文")
	testkit.Contains(t, w.Run("wb", "user", "https://weibo.com/u/2002"), `"name": "2002"`)

	w.fail("redesigned")
	testkit.Contains(t, agent.Fails("PLATFORM_ERROR", "wb_hot", nil), "not as expected at data")
	agent.Fails("PLATFORM_ERROR", "wb_search", args{"query": "咖啡"})
	w.fail("expired")
	agent.Fails("AUTH_REQUIRED", "wb_comment", args{"id": postID, "text": "好"})
	w.expectWrites(0)
}

func TestWritesAreSentOnce(t *testing.T) {
	w, agent := signedIn(t)
	illustrated := args{"text": "两张图 & 一行\n又一行", "images": []string{w.picture("a"), w.picture("b")}}
	testkit.Contains(t, agent.Call("wb_publish", illustrated), `{"status":"published","id":"5100"}`)
	testkit.Contains(t, agent.Call("wb_comment", args{"id": postWord, "text": "好"}), `"id":"5101"`)
	w.Run("daemon", "stop")
	testkit.Contains(t, agent.Call("wb_publish", illustrated), `"id":"5100","repeated":true`)
	testkit.Contains(t, w.Run("wb", "comment", postID, "好"), `"repeated": true`)
	w.Run("wb", "comment", postID, "好", "--allow-duplicate")
	w.Run("wb", "comment", postID, "好", "--reply-to", "3")
	testkit.Contains(t, agent.Call("wb_like", args{"id": postID}), `"liked":true,"changed":true`)
	testkit.Contains(t, agent.Call("wb_like", args{"id": postID}), `"liked":true,"changed":false`)
	agent.Call("wb_like", args{"id": postID, "unlike": true})
	w.Write("text.png", "no picture")
	agent.Fails("INVALID_ARGUMENT", "wb_publish", args{"text": "图", "images": []string{"text.png"}})
	agent.Fails("INVALID_ARGUMENT", "wb_publish", args{"text": strings.Repeat("长", 2001)})
	comment := "comment=好&id=" + postID
	w.expectWrites(6,
		"statuses/update content=两张图 & 一行\n又一行"+`&pic_id=[{"type":"image/png","pid":"a"},{"type":"image/png","pid":"b"}]&visible=0`,
		"comments/create "+comment, "comments/create "+comment, "comments/reply cid=3&"+comment,
		"statuses/setLike id="+postID, "statuses/cancelLike id="+postID)
}

func TestWritesAreJudgedByTheAnswer(t *testing.T) {
	w, agent := signedIn(t)
	w.fail("upload_lost")
	illustrated := args{"text": "图", "images": []string{w.picture("a")}}
	testkit.Contains(t, agent.Fails("PLATFORM_ERROR", "wb_publish", illustrated), "0 of the 1 images", "Nothing was published")
	w.fail("refused")
	testkit.Contains(t, agent.Fails("PLATFORM_ERROR", "wb_publish", illustrated), "内容违规")
	w.fail("hurried")
	agent.Fails("RATE_LIMITED", "wb_publish", args{"text": "一"})
	w.fail("answer_lost")
	testkit.Contains(t, agent.Call("wb_publish", args{"text": "一"}), `"id":"5100"`, "answer was lost")
	testkit.Contains(t, agent.Call("wb_comment", args{"id": postID, "text": "a<b"}), `"id":"5101"`, "answer was lost")
	w.fail("dropped")
	// The earlier post of the same text proves nothing.
	agent.Fails("OUTCOME_UNKNOWN", "wb_publish", args{"text": "一", "allow_duplicate": true})
	w.fail("")
	testkit.Contains(t, agent.Fails("OUTCOME_UNKNOWN", "wb_publish", args{"text": "一"}), "an earlier call")
	w.expectWrites(5, "statuses/update content=一&visible=0", "comments/create comment=a<b&id="+postID)
}

// answer waits for the one question that is open, which must name what it is about.
func (w world) answer(about, answer string) {
	w.T.Helper()
	var open string
	testkit.Eventually(w.T, "a question about "+about, func() bool {
		open = w.Run("live", "requests")
		return strings.Contains(open, about)
	})
	w.Run("live", "answer", strings.Fields(open)[0], answer)
}

func TestWritesObeyTheSetting(t *testing.T) {
	w, _ := signedIn(t)
	denied, picture := w.Agent("--tools", "wb", "--writes", "deny"), w.picture("a")
	testkit.Contains(t, denied.Call("wb_post", args{"id": postID}), "开头和结尾")
	testkit.Contains(t, denied.Call("wb_search", args{"query": "咖啡"}), "咖啡的开头")
	denied.Fails("SECURITY_DENY", "wb_publish", args{"text": "图", "images": []string{picture}})
	denied.Fails("SECURITY_DENY", "wb_comment", args{"id": postID, "text": "好"})
	denied.Fails("SECURITY_DENY", "wb_like", args{"id": postID})
	w.expectWrites(0)

	asked := func(answer string, words ...string) string {
		ended := make(chan testkit.Outcome)
		go func() { ended <- w.Try(append([]string{"--writes", "ask", "wb"}, words...)...) }()
		w.answer("wb "+words[0], answer)
		outcome := <-ended
		return outcome.Out + outcome.Err
	}
	testkit.Contains(t, asked("no", "comment", postID, "好"), "SECURITY_DENY", "nothing was sent")
	w.expectWrites(0)
	testkit.Contains(t, asked("yes", "comment", postID, "好"), `"id": "5100"`)
	testkit.Contains(t, asked("yes", "publish", "图", "--images", picture), `"id": "5101"`)
	w.expectWrites(2, "comments/create comment=好&id="+postID, `statuses/update content=图&pic_id=[{"type":"image/png","pid":"a"}]&visible=0`)
}

func TestPace(t *testing.T) {
	const gap = 2 * time.Second
	w, agent := signedIn(t, "DECKHAND_WB_WRITE_GAP="+gap.String(), "DECKHAND_WB_READ_GAP=1ms")
	agent.Call("wb_like", args{"id": postID})
	agent.Call("wb_comment", args{"id": postID, "text": "好"})
	w.with(func() {
		if between := w.writes[1].At.Sub(w.writes[0].At); between < gap {
			t.Errorf("the writes came %s apart", between)
		}
	})
	w.fail("blocked")
	agent.Fails("VERIFICATION_REQUIRED", "wb_hot", nil)
	w.fail("")
	testkit.Contains(t, agent.Fails("VERIFICATION_REQUIRED", "wb_hot", nil), "the site was not contacted")
	agent.Call("wb_status", nil)
	agent.Call("wb_hot", nil)
}
