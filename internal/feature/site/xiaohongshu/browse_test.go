package xiaohongshu_test

import (
	"net/url"
	"testing"

	"github.com/deckhand/deckhand/internal/feature/site/xiaohongshu"
	"github.com/deckhand/deckhand/internal/testkit"
)

func idsOf(t *testing.T, reply string) []string {
	ids := []string{}
	for _, card := range parse[xiaohongshu.Feeds](t, reply).Feeds {
		ids = append(ids, card.FeedID)
	}
	return ids
}

func TestAListLeadsToTheNoteAndItsAuthor(t *testing.T) {
	w, agent := signedIn(t)
	feeds := parse[xiaohongshu.Feeds](t, agent.Call("xhs_list_feeds", nil))
	expect(t, "notes, without the live room", feeds.Count, 22)
	card := feeds.Feeds[2]
	testkit.Contains(t, agent.Call("xhs_get_feed_detail", args{"feed_id": card.FeedID, "xsec_token": card.Token}),
		`"title":"咖啡手记 第3篇","type":"video"`, `"likes":"1.5万"`, `"content":"关于咖啡的第3篇示例正文。\n#咖啡"`,
		`.mp4","seconds":12`, `"comments_complete":true`)
	profile := parse[xiaohongshu.Profile](t, agent.Call("xhs_get_user_profile", args{"user_id": card.UserID, "xsec_token": card.Token}))
	expect(t, "author", profile.Person, card.Person)
	expect(t, "followers", profile.Followers, "1305")
	expect(t, "their notes", len(profile.Feeds), 7)
	testkit.Contains(t, agent.Call("xhs_get_user_profile", args{"user_id": w.Me.ID, "xsec_token": w.Me.Token}), `"feeds":[]`)
	testkit.Contains(t, agent.Call("xhs_get_feed_detail", w.Notes["quiet"].with("load_all_comments", true)),
		`"comments":[],"comments_complete":true`)
}

func TestCommentsLoadToTheEndOrTheBound(t *testing.T) {
	w, agent := signedIn(t)
	busy := w.Notes["busy"]
	some := parse[xiaohongshu.Detail](t, agent.Call("xhs_get_feed_detail", busy.with()))
	expect(t, "without scrolling", []any{len(some.Comments), some.Complete}, []any{10, false})
	all := parse[xiaohongshu.Detail](t, agent.Call("xhs_get_feed_detail", busy.with("load_all_comments", true)))
	expect(t, "with it", []any{len(all.Comments), len(all.Comments[1].Replies), all.Complete}, []any{25, 8, true})
	testkit.Contains(t, w.Run("xhs", "note", busy.ID, busy.Token, "--all", "--xhs-max-comments", "12"),
		`"comments_complete":false`, "xhs_max_comments is 12")
}

func TestShareLinksStandForAnIDAndToken(t *testing.T) {
	w, agent := signedIn(t)
	note := w.Notes["plain"]
	for _, link := range []string{
		"https://www.xiaohongshu.com/discovery/item/" + note.ID + "?source=webshare&xsec_token=" + url.QueryEscape(note.Token),
		"www.xiaohongshu.com/user/profile/" + note.Author.ID + "/" + note.ID + "?xsec_token=" + note.Token,
		"12 【咖啡手记】 😆 http://xhslink.com/a/x" + note.ID + "，复制本条信息，打开【小红书】App查看",
	} {
		testkit.Contains(t, agent.Call("xhs_get_feed_detail", args{"feed_id": link}), `"feed_id":"`+note.ID+`","xsec_token":"`+note.Token)
	}
	link := "https://www.xiaohongshu.com/user/profile/" + note.Author.ID + "?xsec_token=" + note.Author.Token
	testkit.Contains(t, agent.Call("xhs_get_user_profile", args{"user_id": link}), note.Author.Nickname)
}

func TestUnavailablePagesAreQuoted(t *testing.T) {
	w, agent := signedIn(t)
	testkit.Contains(t, agent.Fails("PLATFORM_ERROR", "xhs_get_feed_detail", w.Notes["deleted"].with()), `"该笔记已被删除"`)
	testkit.Contains(t, agent.Fails("PLATFORM_ERROR", "xhs_like", w.Notes["private"].with()), "仅作者可见")
	message := agent.Fails("PLATFORM_ERROR", "xhs_get_feed_detail", w.Notes["plain"].with("xsec_token", "stale-token"))
	testkit.Contains(t, message, "当前笔记暂时无法浏览")
	testkit.Lacks(t, message, "stale-token", "http")
}

func TestSearchAppliesEachFilterOnAPageThatNeverSettles(t *testing.T) {
	w, agent := signedIn(t)
	w.lastErr("never_settles", true)
	for _, c := range []struct {
		keyword string
		given   args
		applied map[string]string
	}{
		{"咖啡", nil, map[string]string{}},
		{"咖啡", args{"sort_by": "most_liked", "note_type": "图文", "publish_time": "half year", "search_scope": "unseen", "location": "同城"},
			map[string]string{"排序依据": "最多点赞", "笔记类型": "图文", "发布时间": "半年内", "搜索范围": "未看过", "位置距离": "同城"}},
		{"第3篇", args{"sort_by": "latest", "note_type": "all"}, map[string]string{"排序依据": "最新"}}, // the same list again
		{"第3篇", args{"note_type": "image"}, map[string]string{"笔记类型": "图文"}},                    // filtered to nothing
		{`a&b=c #d+"e" 100%`, nil, map[string]string{}},
	} {
		found := idsOf(t, agent.Call("xhs_search", args{"keyword": c.keyword, "filters": c.given}))
		searches := w.record().Searches
		last := searches[len(searches)-1]
		expect(t, "what the site was asked", []any{last.Keyword, last.Filters}, []any{c.keyword, c.applied})
		expect(t, "results", found, last.Results)
	}
}

func TestBadArgumentsOpenNoPage(t *testing.T) {
	w := newWorld(t)
	agent, note := w.Agent("--tools", "xhs"), w.Notes["plain"]
	for _, c := range []struct {
		tool  string
		given args
		says  string
	}{
		{"xhs_search", args{"keyword": " "}, "keyword is empty"},
		{"xhs_search", args{"keyword": "a", "filters": args{"sort_by": "best"}}, "latest (最新)"},
		{"xhs_search", args{"keyword": "a", "filters": args{"sort": "latest"}}, "sort_by"},
		{"xhs_like", args{"feed_id": note.ID}, "xsec_token is required"},
		{"xhs_like", note.with("feed_id", "../../404"), "24 hex digits"},
		{"xhs_like", note.with("feed_id", "https://xiaohongshu.com.shop.test/explore/"+note.ID), "24 hex digits"},
		{"xhs_like", note.with("feed_id", "https://www.xiaohongshu.com/user/profile/"+note.Author.ID), "another kind of page"},
		{"xhs_post_comment", note.with("content", "\n"), "content is empty"},
		{"xhs_post_comment", note.with("content", "a\x1bb"), "U+001B"},
		{"xhs_reply_comment", note.with("content", "好"), "comment_id or user_id"},
		{"xhs_reply_comment", note.with("content", "好", "comment_id", `x"] , body`), "24 hex digits"},
	} {
		testkit.Contains(t, agent.Fails("INVALID_ARGUMENT", c.tool, c.given), c.says)
	}
	w.Agent().Fails("SECURITY_DENY", "xhs_list_feeds", nil)
	testkit.Contains(t, w.Try("xhs", "feeds", "--isolated").Err, "cannot be isolated")
	testkit.Contains(t, w.Try("xhs", "feeds", "--xhs-domain", "shop.test").Err, "must be xiaohongshu.com or rednote.com")
	expect(t, "pages loaded", w.record().PageViews, []string{})
}

func TestUnreachableSiteKeepsTheTokenOutOfTheError(t *testing.T) {
	w := newWorld(t, "DECKHAND_XHS_DOMAIN=rednote.com") // which the stand-in's browser cannot resolve
	message := w.Agent("--tools", "xhs").Fails("NETWORK", "xhs_get_feed_detail", w.Notes["plain"].with())
	testkit.Lacks(t, message, "http", w.Notes["plain"].Token[:20])
}

func TestSiteCommandsAreStepsOfAFlow(t *testing.T) {
	w, _ := signedIn(t)
	w.Write("third.yaml", `version: 1
outputs: {note: "${note}"}
steps:
  - {xhs feeds: {}, save: list}
  - {xhs note: ["${list.feeds[2].feed_id}", "${list.feeds[2].xsec_token}"], save: note}
`)
	testkit.Contains(t, w.Run("flow", "run", "third.yaml"), "third.yaml succeeded", `"title":"咖啡手记 第3篇"`)
}
