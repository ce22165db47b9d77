package action

import (
	"net/url"
	"slices"
	"strings"

	"golang.org/x/net/html"
)

// The tags that pasted HTML keeps. A sanitising library would add its thousands of patterns to the start of every command.
const (
	blockTags  = " p div br hr h1 h2 h3 h4 h5 h6 ul ol li blockquote pre table thead tbody tr th td figure figcaption "
	inlineTags = " a b strong i em u s del mark code sub sup span img "
)

// cleanHTML drops scripts and handlers, as a browser's own paste would, and gives the plain text as well.
func cleanHTML(source string) (markup, text string) {
	var kept, plain strings.Builder
	tokens, isCode := html.NewTokenizer(strings.NewReader(source)), false
	for tokens.Next() != html.ErrorToken {
		token := tokens.Token()
		isBlock := strings.Contains(blockTags, " "+token.Data+" ")
		switch {
		case token.Type == html.TextToken && !isCode:
			kept.WriteString(token.String())
			plain.WriteString(token.Data)
		case token.Type == html.TextToken, token.Type == html.CommentToken, token.Type == html.DoctypeToken:
		case isBlock || strings.Contains(inlineTags, " "+token.Data+" "):
			token.Attr = slices.DeleteFunc(token.Attr, func(attribute html.Attribute) bool { return !isHarmless(attribute) })
			kept.WriteString(token.String())
			if isBlock && !strings.HasSuffix(plain.String(), "\n") {
				plain.WriteString("\n")
			}
		}
		isCode = token.Type == html.StartTagToken && slices.Contains([]string{"script", "style", "title"}, token.Data)
	}
	return kept.String(), strings.TrimSpace(plain.String())
}

func isHarmless(attribute html.Attribute) bool {
	if attribute.Key != "href" && attribute.Key != "src" {
		return slices.Contains([]string{"alt", "title", "colspan", "rowspan", "start"}, attribute.Key)
	}
	address, err := url.Parse(strings.TrimSpace(attribute.Val))
	return err == nil && slices.Contains([]string{"", "http", "https", "mailto", "tel"}, address.Scheme)
}
