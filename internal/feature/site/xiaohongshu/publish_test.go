package xiaohongshu_test

import (
	"context"
	"crypto/sha256"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/deckhand/deckhand/internal/feature/site/xiaohongshu"
	"github.com/deckhand/deckhand/internal/testkit"
)

func digest(content string) string { return fmt.Sprintf("%x", sha256.Sum256([]byte(content))) }

// only returns the one note that the site was sent.
func (w *world) only() storedNote {
	w.T.Helper()
	r := w.record()
	if len(r.Published) != 1 || r.PublishRequests != 1 {
		w.T.Fatalf("%d requests stored %+v, want one of each", r.PublishRequests, r.Published)
	}
	return r.Published[0]
}

func mediaServer(t *testing.T) string {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch r.URL.Path {
		case "/moved":
			http.Redirect(w, r, "/picture", http.StatusFound)
		case "/picture":
			fmt.Fprint(w, picture(3))
		case "/endless":
			for _, err := fmt.Fprint(w, picture(3)); err == nil; {
				_, err = w.Write(make([]byte, 1<<20))
			}
		default:
			http.NotFound(w, r)
		}
	}))
	t.Cleanup(server.Close)
	return server.URL
}

func TestImageNoteGetsEverySetting(t *testing.T) {
	w, agent := signedIn(t, "DECKHAND_ALLOW_PRIVATE_MEDIA=true", "TZ=America/New_York")
	w.lastErr("feature_guide", true)
	w.Write("misnamed.txt", picture(2))
	at := time.Now().Add(26 * time.Hour).UTC().Truncate(time.Minute).Format(time.RFC3339)
	title, content := strings.Repeat("咖", 17)+"😀<b", "第一段 <i>&lt;</i>\n\n第二段 😀 #不是话题"
	published := parse[xiaohongshu.Published](t, agent.Call("xhs_publish_image", w.note(title,
		"content", content, "images", []string{"first.png", "misnamed.txt", mediaServer(t) + "/moved"}, "tags", []string{"#露营", "Coffee"},
		"schedule_at", at, "visibility", "friends", "is_original", true, "ai_generated", true)))
	note := w.only()
	expect(t, "reply", []string{published.Status, published.NoteID}, []string{"scheduled", note.ID})
	expect(t, "text", []string{note.Title, note.Desc}, []string{title, content + " #露营[话题]# #Coffee[话题]#"})
	expect(t, "topics", note.Topics, []string{"露营", "Coffee"})
	expect(t, "settings", []any{note.ScheduleAt, note.Visibility, note.Original, note.AI}, []any{at, "仅互关好友可见", true, true})
	expect(t, "files", len(note.Files), 3)
	for i, file := range note.Files {
		expect(t, "a file", file.SHA256, digest(picture(i+1)))
	}
}

func TestSlowVideoIsAwaitedWithProgressAndSentOnce(t *testing.T) {
	w, _ := signedIn(t)
	w.lastErr("slow_upload_ms", 2000)
	agent := w.progressAgent()
	given := args{"title": "露营一天", "content": "", "video": w.Write("day.mp4", film), "visibility": "仅自己可见", "tags": []string{"露营"}}
	// A client that has given up on one call makes the next while the first still runs.
	firstCall := agent.start(t.Context(), "xhs_publish_video", given)
	agent.awaitProgress("uploading")
	secondCall := agent.start(t.Context(), "xhs_publish_video", given)
	agent.awaitProgress("submitting")
	testkit.Contains(t, <-firstCall, `"status":"published"`)
	note := w.only()
	expect(t, "note", []any{note.Type, note.Visibility, note.Topics, note.Files[0].SHA256},
		[]any{"video", "仅自己可见", []string{"露营"}, digest(film)})
	testkit.Contains(t, <-secondCall, note.ID, `"repeated":true`)
}

func TestCancelledCallPublishesNothing(t *testing.T) {
	w, _ := signedIn(t)
	w.lastErr("slow_upload_ms", 3_600_000)
	agent := w.progressAgent()
	ctx, cancel := context.WithCancel(t.Context())
	call := agent.start(ctx, "xhs_publish_image", w.note("标题"))
	agent.awaitProgress("uploading")
	cancel()
	<-call
	w.lastErr("slow_upload_ms", 0)
	testkit.Lacks(t, agent.Call("xhs_publish_image", w.note("标题")), "repeated")
	w.only()
}

func TestVerificationInMidPublishStopsIt(t *testing.T) {
	w, agent := signedIn(t)
	w.lastErr("verification_on_publish", true)
	testkit.Contains(t, agent.Fails("VERIFICATION_REQUIRED", "xhs_publish_image", w.note("标题")), "Nothing was published")
	expect(t, "requests", w.record().PublishRequests, 1)
}

func TestSlowImagesAreAwaited(t *testing.T) {
	w, agent := signedIn(t)
	w.lastErr("slow_upload_ms", 2500)
	agent.Call("xhs_publish_image", w.note("慢"))
	w.only()
	w.lastErr("silent_upload", true)
	agent.Call("xhs_publish_image", w.note("无迹象"))
	r := w.record()
	expect(t, "requests and notes", []int{r.PublishRequests, len(r.Published)}, []int{2, 2})
}

func TestDryRunSubmitsNothing(t *testing.T) {
	w, agent := signedIn(t)
	result, text := agent.Try("xhs_publish_image", w.note("草稿", "dry_run", true))
	testkit.Contains(t, text, `"status":"dry_run"`)
	expect(t, "picture", result.Content[1].(*sdk.ImageContent).MIMEType, "image/png")
	saved := parse[xiaohongshu.Published](t, w.Run("xhs", "publish-image", "草稿", "正文", "first.png", "--dry-run")).Screenshot
	if _, err := os.Stat(saved); err != nil {
		t.Error(err)
	}
	expect(t, "requests", w.record().PublishRequests, 0)
	testkit.Lacks(t, agent.Call("xhs_publish_image", w.note("草稿")), "repeated")
}

func TestCreatorLoginIsVisitedWhenUploadsAreRefused(t *testing.T) {
	w, agent := signedIn(t)
	w.lastErr("creator_signed_out", true)
	testkit.Contains(t, agent.Call("xhs_publish_image", w.note("标题")), w.only().ID)
}

func TestRefusedNoteIsNoSuccessAndMayBeSentAgain(t *testing.T) {
	w, agent := signedIn(t)
	w.lastErr("publish_rejected", true)
	testkit.Contains(t, agent.Fails("PLATFORM_ERROR", "xhs_publish_image", w.note("标题")),
		`"因违反社区规范禁止发笔记"`, "-9136", "Nothing was published")
	w.lastErr("publish_rejected", false)
	w.lastErr("expire_on_publish", true)
	testkit.Contains(t, agent.Fails("AUTH_REQUIRED", "xhs_publish_image", w.note("标题")), "Nothing was published")
	r := w.record()
	expect(t, "requests and notes", []int{r.PublishRequests, len(r.Published)}, []int{2, 0})
}

func TestLostAnswerIsSettledInTheNoteManager(t *testing.T) {
	w, agent := signedIn(t)
	w.lastErr("publish_reply_lost", true)
	testkit.Contains(t, agent.Call("xhs_publish_image", w.note("标题")), `"status":"published"`, w.only().ID)
	testkit.Contains(t, agent.Call("xhs_publish_image", w.note("标题")), `"repeated":true`, w.only().ID)
}

func TestUnknownOutcomeIsNeverSentAgainUnasked(t *testing.T) {
	w, agent := signedIn(t, "DECKHAND_ACTION_TIMEOUT=2s")
	agent.Call("xhs_publish_image", w.note("同名", "content", "an older note, which proves nothing"))
	w.lastErr("publish_dropped", true)
	testkit.Contains(t, agent.Fails("OUTCOME_UNKNOWN", "xhs_publish_image", w.note("同名")), "may have been published")
	w.lastErr("publish_dropped", false)
	w.Run("daemon", "stop")
	agent.Fails("OUTCOME_UNKNOWN", "xhs_publish_image", w.note("同名"))
	expect(t, "requests", w.record().PublishRequests, 2)
	agent.Call("xhs_publish_image", w.note("同名", "allow_duplicate", true))
	expect(t, "notes", len(w.record().Published), 2)
}

func TestFormThatDiffersIsNotSubmitted(t *testing.T) {
	w, agent := signedIn(t, "DECKHAND_ACTION_TIMEOUT=2s")
	testkit.Contains(t, agent.Fails("PLATFORM_ERROR", "xhs_publish_image", w.note("标题", "tags", []string{"a.b"})), `no topic named "a.b"`)
	w.lastErr("visibility_stuck", true)
	testkit.Contains(t, agent.Fails("PLATFORM_ERROR", "xhs_publish_image", w.note("标题", "visibility", "private")),
		`the visibility is "公开可见"`)
	w.lastErr("upload_rejected", true)
	images := []string{"first.png", w.Write("second.png", picture(2))}
	testkit.Contains(t, agent.Fails("PLATFORM_ERROR", "xhs_publish_image", w.note("标题", "images", images)), "did not upload")
	expect(t, "requests", w.record().PublishRequests, 0)
}

func TestLimitsAreCheckedBeforeAPageOpens(t *testing.T) {
	w := newWorld(t)
	agent, server := w.Agent("--tools", "xhs"), mediaServer(t)
	ahead := func(lead time.Duration) string { return time.Now().Add(lead).Format(time.RFC3339) }
	sized := func(name, head string, size int64) string {
		if err := os.Truncate(w.Write(name, head), size); err != nil {
			t.Fatal(err)
		}
		return name
	}
	for _, c := range []struct {
		param      string
		value      any
		code, says string
	}{
		{"title", strings.Repeat("咖", 20) + "a", "INVALID_ARGUMENT", "counts 21"},
		{"title", strings.Repeat("😀", 11), "INVALID_ARGUMENT", "counts 22"},
		{"title", "a\nb", "INVALID_ARGUMENT", "one line"},
		{"content", strings.Repeat("字", 1001), "INVALID_ARGUMENT", "count 1001"},
		{"tags", []string{strings.Repeat("字", 997)}, "INVALID_ARGUMENT", "count 1001"},
		{"tags", strings.Split("abcdefghijk", ""), "INVALID_ARGUMENT", "at most 10 tags"},
		{"tags", []string{"two words"}, "INVALID_ARGUMENT", "one word"},
		{"schedule_at", ahead(50 * time.Minute), "INVALID_ARGUMENT", "1 hour to 14 days"},
		{"schedule_at", ahead(15 * 24 * time.Hour), "INVALID_ARGUMENT", "1 hour to 14 days"},
		{"schedule_at", "2030-01-01 10:00", "INVALID_ARGUMENT", "RFC 3339"},
		{"visibility", "secret", "INVALID_ARGUMENT", "private (仅自己可见)"},
		{"images", []string{}, "INVALID_ARGUMENT", "1 to 18"},
		{"images", slices.Repeat([]string{"first.png"}, 19), "INVALID_ARGUMENT", "1 to 18"},
		{"images", []string{"first.png", w.Write("fake.png", "GIF89a")}, "INVALID_ARGUMENT", "file 2"},
		{"images", []string{sized("big.png", picture(1), 20<<20+1)}, "INVALID_ARGUMENT", "20 MB"},
		{"images", []string{"missing.png"}, "NOT_FOUND", "missing.png"},
		{"images", []string{"sub/../first.png"}, "SECURITY_DENY", ".."},
		{"images", []string{testkit.Binary()}, "SECURITY_DENY", "outside the folders"},
		{"images", []string{"file:///first.png"}, "INVALID_ARGUMENT", "http or https"},
		{"images", []string{server + "/picture"}, "SECURITY_DENY", "private address"},
	} {
		testkit.Contains(t, agent.Fails(c.code, "xhs_publish_image", w.note("标题", c.param, c.value)), c.says)
	}
	for video, says := range map[string]string{"first.png": "MP4", sized("big.mp4", film, 500<<20+1): "500 MB"} {
		testkit.Contains(t, agent.Fails("INVALID_ARGUMENT", "xhs_publish_video", args{"title": "标题", "content": "", "video": video}), says)
	}
	allowed := w.Agent("--tools", "xhs", "--allow-private-media")
	endless := w.note("标题", "images", []string{server + "/endless"})
	testkit.Contains(t, allowed.Fails("INVALID_ARGUMENT", "xhs_publish_image", endless), "20 MB")
	message := allowed.Fails("NETWORK", "xhs_publish_image", w.note("标题", "images", []string{server + "/gone?sig=hidden"}))
	testkit.Contains(t, message, "HTTP 404")
	testkit.Lacks(t, message, "hidden")
	expect(t, "pages loaded", w.record().PageViews, []string{})
}
