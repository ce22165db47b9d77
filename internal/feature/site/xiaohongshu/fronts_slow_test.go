//go:build slow

package xiaohongshu_test

import (
	"encoding/json"
	"net/http"
	"strings"
	"testing"

	"github.com/deckhand/deckhand/internal/testkit"
)

func TestAllThirteenAtTheCommandLine(t *testing.T) {
	w := newWorld(t)
	note := w.Notes["plain"]
	xhs := func(words ...string) string { return w.Run(append([]string{"xhs"}, words...)...) }
	testkit.Contains(t, xhs("login"), "may warn, mute or ban", "█ ▄▄▄▄▄ █", "`deckhand xhs status`", "xhs-login.png")
	w.scan()
	testkit.Eventually(t, "the scan is noticed", func() bool { return strings.Contains(xhs("status"), `"logged_in":true`) })
	testkit.Contains(t, xhs("feeds", "--json"), `"success": true`, note.ID)
	testkit.Contains(t, xhs("search", "咖啡", "--note-type", "video"), `"count":4`)
	testkit.Contains(t, xhs("note", note.ID, note.Token), note.Title)
	testkit.Contains(t, xhs("user", note.Author.ID, note.Token), note.Author.Nickname)
	xhs("publish-image", "标题", "正文", w.Write("a.png", picture(1)), "--tag", "咖啡")
	xhs("publish-video", "标题", "正文", w.Write("a.mp4", film))
	xhs("comment", "https://www.xiaohongshu.com/explore/"+note.ID+"?xsec_token="+note.Token, "好")
	xhs("reply", note.ID, note.Token, "谢谢", "--comment-id", note.Comments[0].ID)
	xhs("like", note.ID, note.Token)
	xhs("favorite", note.ID, note.Token)
	w.expectAllWrites()
	xhs("logout")
	outcome := w.Try("xhs", "feeds")
	expect(t, "exit code", outcome.Code, 1)
	testkit.Contains(t, outcome.Err, "AUTH_REQUIRED", "`deckhand xhs login`")
}

func TestAllThirteenOverREST(t *testing.T) {
	w := newWorld(t)
	server, note := w.Serve("--tools", "xhs"), w.Notes["plain"]
	send := func(status int, route string, given args) string {
		t.Helper()
		body, _ := json.Marshal(given)
		return server.Expect(status, strings.Replace(route, " ", " /api/xhs", 1), string(body)).Body
	}
	ok := func(route string, given args) string { return send(http.StatusOK, route, given) }
	testkit.Contains(t, ok("GET /login/qrcode", nil), `"mime":"image/png"`)
	w.scan()
	testkit.Eventually(t, "the scan is noticed", func() bool { return strings.Contains(ok("GET /login/status", nil), `"logged_in":true`) })
	testkit.Contains(t, ok("GET /feeds", nil), note.ID)
	testkit.Contains(t, ok("POST /search", args{"keyword": "咖啡", "filters": args{"note_type": "视频"}}), `"count":4`)
	testkit.Contains(t, ok("POST /feeds/detail", note.with()), note.Title)
	testkit.Contains(t, ok("POST /user/profile", args{"user_id": note.Author.ID, "xsec_token": note.Token}), note.Author.Nickname)
	ok("POST /publish/image", w.note("标题", "tags", []string{"咖啡"}))
	ok("POST /publish/video", args{"title": "标题", "content": "正文", "video": w.Write("a.mp4", film)})
	ok("POST /comment", note.with("content", "好"))
	ok("POST /comment/reply", note.with("content", "谢谢", "comment_id", note.Comments[0].ID))
	ok("POST /like", note.with())
	ok("POST /favorite", note.with())
	w.expectAllWrites()
	testkit.Contains(t, server.Send("GET /health", "").Body, `"sites":{"xhs":"ok"}`)
	send(http.StatusBadRequest, "POST /like", args{"feed_id": "1"})
	ok("DELETE /login/cookies", nil)
	testkit.Contains(t, send(http.StatusForbidden, "GET /feeds", nil), "AUTH_REQUIRED")
	testkit.Contains(t, server.Send("GET /health", "").Body, `"sites":{"xhs":"AUTH_REQUIRED"}`)
}
