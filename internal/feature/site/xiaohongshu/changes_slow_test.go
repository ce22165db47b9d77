//go:build slow

package xiaohongshu_test

import (
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/deckhand/deckhand/internal/testkit"
)

func TestDoctorListsWhatNoLongerMatches(t *testing.T) {
	w, _ := signedIn(t, "DECKHAND_ACTION_TIMEOUT=3s")
	w.Run("xhs", "publish-image", "标题", "正文", w.Write("a.png", picture(1)))
	healthy := w.Run("xhs", "doctor")
	t.Log(healthy)
	testkit.Contains(t, healthy, "- note manager: 3 of 3 match\n")

	w.lastErr("layout_changed", true)
	outcome := w.Try("xhs", "doctor")
	t.Log(outcome.Out)
	expect(t, "exit code", outcome.Code, 1)
	testkit.Contains(t, outcome.Out, "no match: the like button, `.interact-container", "no match: the filter panel",
		"no match: the file input",
		"no match: the state path, `user.userPageData.basicInfo.redId`")
	testkit.Lacks(t, outcome.Out+outcome.Err, w.Me.ID, w.Me.Nickname, w.Notes["video"].ID, w.Notes["video"].Token)
	r := w.record()
	expect(t, "writes", []any{r.PublishRequests, len(r.Comments), len(r.Toggles), r.NotificationsRead}, []any{1, 0, 0, false})
}

func TestToolsWorkInThePersonsOwnBrowser(t *testing.T) {
	w := newWorld(t)
	w.Env = slices.DeleteFunc(w.Env, func(variable string) bool { return strings.HasPrefix(variable, "DISPLAY=") })
	w.Chrome("--ignore-certificate-errors", "--no-proxy-server", "--user-agent=Mozilla/5.0 Chrome",
		"--host-resolver-rules=MAP *.xiaohongshu.com "+w.site+", MAP * ~NOTFOUND, EXCLUDE 127.0.0.1")
	agent, note := w.Agent("--tools", "xhs", "--cdp", "extension"), w.Notes["plain"]
	codeFrom(agent)
	w.scan()
	awaitLogin(agent)
	testkit.Contains(t, agent.Call("xhs_search", args{"keyword": "咖啡", "note_type": "video"}), `"count":4`)
	agent.Call("xhs_like", note.with())
	agent.Call("xhs_post_comment", note.with("content", "好"))
	agent.Call("xhs_publish_image", w.note("标题", "tags", []string{"咖啡"}, "schedule_at", time.Now().Add(3*time.Hour).Format(time.RFC3339)))
	r := w.record()
	expect(t, "writes", []int{len(r.Toggles), len(r.Comments), len(r.Published)}, []int{1, 1, 1})
}

func TestOlderMarkupStillWorks(t *testing.T) {
	w, agent := signedIn(t)
	w.lastErr("older_markup", true)
	w.lastErr("publish_reply_lost", true)
	testkit.Contains(t, agent.Call("xhs_get_feed_detail", w.Notes["video"].with()), `.mp4","seconds":12`)
	testkit.Contains(t, agent.Call("xhs_search", args{"keyword": "咖啡"}), "咖啡手记")
	testkit.Contains(t, agent.Call("xhs_publish_image", w.note("标题", "tags", []string{"露营"})), "note manager shows")
}
