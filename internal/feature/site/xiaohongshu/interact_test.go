package xiaohongshu_test

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/deckhand/deckhand/internal/feature/site/xiaohongshu"
	"github.com/deckhand/deckhand/internal/testkit"
)

func TestTogglesClickOnlyWhenTheNoteDiffers(t *testing.T) {
	w, agent := signedIn(t)
	plain, liked := w.Notes["plain"], w.Notes["liked"]
	expect(t, "like", agent.Call("xhs_like", plain.with()), `{"feed_id":"`+plain.ID+`","liked":true,"changed":true}`)
	expect(t, "like again", agent.Call("xhs_like", plain.with()), `{"feed_id":"`+plain.ID+`","liked":true,"changed":false}`)
	agent.Call("xhs_favorite", plain.with())
	agent.Call("xhs_like", liked.with("unlike", true))
	expect(t, "unfavorite", agent.Call("xhs_favorite", liked.with("unfavorite", true)),
		`{"feed_id":"`+liked.ID+`","favorited":false,"changed":true}`)
	r := w.record()
	expect(t, "the site's state", []any{r.Liked, r.Favorited, len(r.Toggles)}, []any{[]string{plain.ID}, []string{plain.ID}, 4})

	audit, _ := os.ReadFile(filepath.Join(w.Home, "audit.jsonl"))
	testkit.Contains(t, string(audit), `"tool":"xhs_like","result":"ok"`)
	testkit.Lacks(t, string(audit), plain.Token)
}

func TestCommentIsSentOnceAndAsWritten(t *testing.T) {
	w, agent := signedIn(t)
	note, text := w.Notes["plain"], "第一行 <b>&amp;</b> 😀\n\n\"second\" line"
	posted := parse[xiaohongshu.Commented](t, agent.Call("xhs_post_comment", note.with("content", text)))
	w.Run("daemon", "stop")
	testkit.Contains(t, agent.Call("xhs_post_comment", note.with("content", text)), posted.CommentID, `"repeated":true`)
	expect(t, "comments", w.record().Comments, []storedComment{{ID: posted.CommentID, Content: text, NoteID: note.ID}})
	agent.Call("xhs_post_comment", note.with("content", text, "allow_duplicate", true))
	expect(t, "comments after asking for another", len(w.record().Comments), 2)
}

func TestReplyFindsItsComment(t *testing.T) {
	w, agent := signedIn(t)
	busy := w.Notes["busy"]
	root, deep, late := busy.Comments[1], busy.Comments[1].Replies[7], busy.Comments[22]
	agent.Call("xhs_reply_comment", busy.with("content", "楼主", "comment_id", root.ID))
	testkit.Contains(t, agent.Call("xhs_reply_comment", busy.with("content", "深处", "comment_id", deep.ID)), deep.Content)
	agent.Call("xhs_reply_comment", busy.with("content", "靠后", "user_id", late.UserID))
	testkit.Contains(t, agent.Fails("NOT_FOUND", "xhs_reply_comment", busy.with("content", "无", "comment_id", busy.ID)), "all were read")
	agent.Fails("INVALID_ARGUMENT", "xhs_reply_comment", busy.with("content", "错", "comment_id", root.ID, "user_id", late.UserID))
	var targets []string
	for _, comment := range w.record().Comments {
		targets = append(targets, comment.Target)
	}
	expect(t, "what was answered", targets, []string{root.ID, deep.ID, late.ID})
}

func TestRejectedInteractionsFail(t *testing.T) {
	w, agent := signedIn(t)
	note := w.Notes["plain"]
	w.lastErr("interaction_rejected", true)
	// An older comment has these words too.
	comment := note.with("content", note.Comments[0].Content)
	for tool, given := range map[string]args{"xhs_like": note.with(), "xhs_favorite": note.with(), "xhs_post_comment": comment} {
		testkit.Contains(t, agent.Fails("PLATFORM_ERROR", tool, given), `"操作频繁，请稍后再试"`)
	}
	if r := w.record(); len(r.Comments) > 0 || slices.Contains(r.Liked, note.ID) {
		t.Errorf("the site recorded %+v", r)
	}
	w.lastErr("interaction_rejected", false)
	testkit.Lacks(t, agent.Call("xhs_post_comment", comment), "repeated")
}

func TestCommentWithALostAnswerIsFoundAndNotRepeated(t *testing.T) {
	w, agent := signedIn(t)
	w.lastErr("comment_reply_lost", true)
	comment := w.Notes["plain"].with("content", "只发一次")
	testkit.Contains(t, agent.Fails("OUTCOME_UNKNOWN", "xhs_post_comment", comment), "may have been posted", "HTTP 504")
	again := agent.Call("xhs_post_comment", comment)
	stored := w.record().Comments
	expect(t, "comments", len(stored), 1)
	testkit.Contains(t, again, stored[0].ID, `"repeated":true`)
}

func TestWritesWaitForTheGapAcrossARestart(t *testing.T) {
	w, _ := signedIn(t, "DECKHAND_XHS_WRITE_GAP=1h", "DECKHAND_XHS_READ_GAP=1ms")
	note := w.Notes["plain"]
	w.Run("xhs", "like", note.ID, note.Token)
	w.Run("daemon", "stop")
	agent := w.progressAgent()
	ctx, cancel := context.WithCancel(t.Context())
	call := agent.start(ctx, "xhs_favorite", note.with())
	agent.awaitProgress("waiting 59m")
	cancel()
	<-call
	testkit.Contains(t, agent.Call("xhs_get_feed_detail", note.with()), `"liked":true`)
	expect(t, "toggles", len(w.record().Toggles), 1)
}
