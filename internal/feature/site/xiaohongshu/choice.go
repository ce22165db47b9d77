package xiaohongshu

import (
	"fmt"
	"slices"
	"strings"

	"github.com/deckhand/deckhand/internal/base/spelling"
)

// A choice is one of the site's menus. Each option is its label and then its English names; the first option is the default.
type choice struct {
	param, label string
	options      [][]string
}

// pick returns the label of the option that a value names, in either language.
func (c choice) pick(value string) (string, error) {
	var known []string
	wanted := spelling.Fold(strings.Join(strings.Fields(value), "_"))
	for _, names := range c.options {
		if value == "" || slices.ContainsFunc(names, func(name string) bool { return spelling.Fold(name) == wanted }) {
			return names[0], nil
		}
		known = append(known, names[1]+" ("+names[0]+")")
	}
	return "", fmt.Errorf("%s: expected one of %s, got %.40q", c.param, strings.Join(known, ", "), value)
}

// english is the name of the option with that label.
func (c choice) english(label string) string {
	return c.options[slices.IndexFunc(c.options, func(names []string) bool { return names[0] == label })][1]
}

// filterChoices are in the order of the fields of [filters].
func filterChoices() []choice {
	anything := []string{"不限", "all", "any"}
	return []choice{
		{"sort_by", "排序依据", [][]string{
			{"综合", "relevance", "general", "comprehensive", "default"}, {"最新", "latest", "newest"}, {"最多点赞", "most_liked", "most_likes"},
			{"最多评论", "most_commented", "most_comments"}, {"最多收藏", "most_favorited", "most_favorites", "most_collected", "most_saved"},
		}},
		{"note_type", "笔记类型", [][]string{anything, {"视频", "video"}, {"图文", "image"}}},
		{"publish_time", "发布时间", [][]string{
			anything, {"一天内", "day", "past_day"}, {"一周内", "week", "past_week"}, {"半年内", "half_year", "six_months"},
		}},
		{"search_scope", "搜索范围", [][]string{
			anything, {"已看过", "seen", "viewed"}, {"未看过", "unseen", "unviewed"}, {"已关注", "following", "followed"},
		}},
		{"location", "位置距离", [][]string{anything, {"同城", "same_city", "city"}, {"附近", "nearby"}}},
	}
}

func visibilityChoice() choice {
	return choice{param: "visibility", options: [][]string{
		{"公开可见", "public", "公开"}, {"仅自己可见", "private", "only_me"}, {"仅互关好友可见", "friends", "mutual_friends", "friends_only"},
	}}
}
