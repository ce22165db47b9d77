package xiaohongshu

import (
	"fmt"
	"slices"
	"strings"
)

// What `xhs doctor` expects of each page. The state paths are those that js/state.js reads.

// A part is a selector, or a path into the site's stores in which * is any key or item.
type part struct {
	name, query string
	isState     bool
}

func selector(name, query string) part { return part{name: name, query: query} }

// statePaths lists the paths below a store's, which are given with spaces between them.
func statePaths(base, leaves string) (parts []part) {
	for leaf := range strings.FieldsSeq(leaves) {
		parts = append(parts, part{"the state path", base + "." + leaf, true})
	}
	return parts
}

func cardParts(list string) []part {
	return statePaths(list+".*", "id xsecToken noteCard.displayTitle noteCard.type noteCard.user.userId noteCard.interactInfo")
}

func homeParts() []part {
	return slices.Concat(
		[]part{
			selector("the page's content", selContent), selector("the sign of a login", selSignedIn),
			selector("the search box", selSearchBox),
		},
		statePaths("user.userInfo", "nickname"), statePaths("notification.notificationCount", "unreadCount"), cardParts("feed.feeds"))
}

func filterParts() []part {
	parts := []part{selector("the filter panel", selFilterPanel)}
	for _, c := range filterChoices() {
		parts = append(parts, selector("the filter "+c.param, fmt.Sprintf(selFilterOptions, c.label)))
	}
	return parts
}

func noteParts(isVideo bool) []part {
	leaves := "noteId title desc type time user.userId interactInfo.liked interactInfo.collected imageList.*.urlDefault"
	if isVideo {
		leaves += " video.media.stream.*.*.masterUrl"
	}
	return slices.Concat([]part{
		selector("the comments' scroller", selCommentScroller), selector("the comment box", selCommentOpener),
		selector("the comment field", selCommentInput), selector("the comment's send button", selCommentSubmit),
		selector("the like button", selLike), selector("the favorite button", selFavorite),
	}, statePaths("note.noteDetailMap.*.note", leaves), statePaths("note.noteDetailMap.*.comments", "list hasMore"))
}

func commentParts() []part {
	reply := strings.Replace(selReplyButton, "#comment-%s", selAnyComment, 1)
	return append(statePaths("note.noteDetailMap.*.comments.list.*", "id content userInfo.userId createTime"),
		selector("a comment's reply button", reply))
}

func profileParts() []part {
	return slices.Concat(statePaths("user.userPageData", "basicInfo.nickname basicInfo.redId interactions.*.count"),
		statePaths("user", "activeTab.index notes.*.*.noteCard.displayTitle"))
}

func formParts() []part {
	return []part{
		selector("the upload area", selUploadArea), selector("the tabs", selCreatorTab), selector("the file input", selFirstUpload),
	}
}

func managerParts() []part {
	return []part{
		selector("a note's row", selManagedNote), selector("its title", selManagedTitle), selector("its time", selManagedTime),
	}
}
