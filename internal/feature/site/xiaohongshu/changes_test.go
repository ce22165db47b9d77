package xiaohongshu_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/deckhand/deckhand/internal/testkit"
)

func TestHeadlessRefusalIsNamed(t *testing.T) {
	w := newWorld(t, "DECKHAND_XHS_WRITE_GAP=1ms", "DECKHAND_XHS_READ_GAP=1ms")
	w.Env = slices.DeleteFunc(w.Env, func(variable string) bool { return strings.HasPrefix(variable, "DISPLAY=") })
	agent := w.Agent("--tools", "xhs")
	message := agent.Fails("AUTH_REQUIRED", "xhs_get_login_qrcode", nil)
	testkit.Contains(t, message, "300012", "headless", "no display", "--cdp extension")
	testkit.Lacks(t, message, "network")
	testkit.Contains(t, agent.Call("xhs_check_login", nil), `"logged_in":false`, "headless")
}

func TestVideoNoteHasItsVideo(t *testing.T) {
	w, agent := signedIn(t)
	link := "看看 https://xhslink.cn/a/x" + w.Notes["video"].ID + "，打开App"
	testkit.Contains(t, agent.Call("xhs_get_feed_detail", args{"feed_id": link}), `.mp4","seconds":12`)
}

func TestDraftIsSavedAndNotPublished(t *testing.T) {
	w, agent := signedIn(t)
	testkit.Contains(t, agent.Call("xhs_publish_image", w.note("草稿", "draft", true)), `"status":"draft"`, `"draft_id":"`, "not in the app")
	w.lastErr("draft_lost", true)
	agent.Fails("OUTCOME_UNKNOWN", "xhs_publish_image", w.note("草稿", "draft", true))
	agent.Fails("INVALID_ARGUMENT", "xhs_publish_image", w.note("草稿", "draft", true, "dry_run", true))
	expect(t, "publish requests", w.record().PublishRequests, 0)
}

func TestNotifications(t *testing.T) {
	w, agent := signedIn(t)
	note := w.Notes["plain"]
	expect(t, "counts", agent.Call("xhs_count_unread", nil), `{"unread":2,"mentions":2,"likes":0,"connections":0}`)
	testkit.Contains(t, agent.Call("xhs_list_notifications", nil), `"did":"评论了你的笔记"`, `"comment_id":"`+note.Comments[0].ID,
		`"feed_id":"`+note.ID, `"removed":true`, `"complete":true`)
	testkit.Contains(t, w.Run("xhs", "notifications", "likes"), "赞了你的笔记", `"complete":false`)
	testkit.Contains(t, w.Run("xhs", "notifications", "新增关注"), `"notifications":[]`)
	testkit.Contains(t, agent.Call("xhs_count_unread", nil), `"unread":0`)
}
