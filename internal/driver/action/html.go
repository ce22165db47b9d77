package action

import (
	"html"
	"regexp"
	"strings"

	"github.com/microcosm-cc/bluemonday"
)

var blockEnd = regexp.MustCompile(`(?i)<br\s*/?>|</(p|div|li|h[1-6]|tr|blockquote|pre)>`)

// cleanHTML drops scripts and handlers, which a browser's own paste would drop too, and gives the plain text as well.
func cleanHTML(source string) (markup, text string) {
	markup = bluemonday.UGCPolicy().RequireNoFollowOnLinks(false).Sanitize(source)
	text = bluemonday.StrictPolicy().Sanitize(blockEnd.ReplaceAllString(markup, "$0\n"))
	return markup, strings.TrimSpace(html.UnescapeString(text))
}
