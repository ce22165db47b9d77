package xiaohongshu_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/deckhand/deckhand/internal/testkit"
)

// expectAllWrites judges a tour of the writing commands by what the site recorded.
func (w *world) expectAllWrites() {
	t, r, note := w.T, w.record(), w.Notes["plain"]
	if len(r.Published) != 2 || len(r.Comments) != 2 {
		t.Fatalf("the site recorded %+v", r)
	}
	expect(t, "notes", []any{r.Published[0].Topics, r.Published[1].Type}, []any{[]string{"咖啡"}, "video"})
	expect(t, "the reply's target", r.Comments[1].Target, note.Comments[0].ID)
	expect(t, "liked and favorited", slices.Contains(r.Liked, note.ID) && slices.Contains(r.Favorited, note.ID), true)
	expect(t, "filters", r.Searches[len(r.Searches)-1].Filters, map[string]string{"笔记类型": "视频"})
}

func TestToolList(t *testing.T) {
	t.Parallel()
	listed, err := testkit.NewUser(t).Agent("--tools", "xhs").ListTools(t.Context(), nil)
	if err != nil {
		t.Fatal(err)
	}
	var names []string
	for _, tool := range listed.Tools {
		names = append(names, strings.TrimPrefix(tool.Name, "xhs_"))
	}
	expect(t, "tools", strings.Join(names, " "), "check_login count_unread delete_cookies favorite get_feed_detail "+
		"get_login_qrcode get_user_profile like list_feeds list_notifications post_comment "+
		"publish_image publish_video reply_comment search")
}
