//go:build slow

package xiaohongshu_test

import (
	"testing"

	"github.com/deckhand/deckhand/internal/testkit"
)

func TestRedesignNamesTheStep(t *testing.T) {
	w, agent := signedIn(t, "DECKHAND_ACTION_TIMEOUT=1s")
	w.lastErr("layout_changed", true)
	note := w.Notes["plain"]
	for _, c := range []struct {
		tool  string
		given args
		step  string
	}{
		{"xhs_like", note.with(), "press the like button"},
		{"xhs_post_comment", note.with("content", "好"), "open the comment box"},
		{"xhs_search", args{"keyword": "咖啡", "filters": args{"sort_by": "最新"}}, "choose the filter 排序依据 最新"},
		{"xhs_publish_image", w.note("标题"), "open the publish form"},
	} {
		testkit.Contains(t, agent.Fails("SELECTOR_NOT_FOUND", c.tool, c.given), c.step)
	}
	r := w.record()
	expect(t, "writes", len(r.Toggles)+len(r.Comments)+r.PublishRequests, 0)
}
