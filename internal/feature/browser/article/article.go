// Package article turns a page into Markdown: its main article where it has one, with what the page says about it.
package article

import (
	"cmp"
	"net/url"
	"strings"

	readability "codeberg.org/readeck/go-readability/v2"
	"github.com/JohannesKaufmann/html-to-markdown/v2/converter"
	"github.com/JohannesKaufmann/html-to-markdown/v2/plugin/base"
	"github.com/JohannesKaufmann/html-to-markdown/v2/plugin/commonmark"
	"github.com/JohannesKaufmann/html-to-markdown/v2/plugin/strikethrough"
	"github.com/JohannesKaufmann/html-to-markdown/v2/plugin/table"
	"golang.org/x/net/html"
)

// An Article is a page's content, with what is known of it.
type Article struct {
	Title, Byline, Excerpt, SiteName, Time, Image string
	Markdown                                      string
}

// Read converts a page, given as the elements of its head and its visible body. With extract, it
// keeps only the main article if there is one.
func Read(address, head, body string, extract bool) (Article, error) {
	document, err := html.Parse(strings.NewReader("<!doctype html><head>" + head + "</head><body>" + body))
	if err != nil {
		return Article{}, err
	}
	location, err := url.Parse(address)
	if err != nil {
		location = &url.URL{}
	}
	var article Article
	content := document
	if extract {
		article = metadataOf(document, location)
		if article.isDeclared(document) || readability.CheckDocument(document) {
			if found, err := readability.FromDocument(document, location); err == nil && found.Node != nil {
				content = found.Node
				article.Title, article.Byline = cmp.Or(article.Title, tidy(found.Title())), cmp.Or(article.Byline, tidy(found.Byline()))
			}
		}
		article.Title = cmp.Or(article.Title, titleOf(document))
	}
	markdown, err := converter.NewConverter(converter.WithPlugins(
		base.NewBasePlugin(), commonmark.NewCommonmarkPlugin(), strikethrough.NewStrikethroughPlugin(),
		table.NewTablePlugin(table.WithCellPaddingBehavior(table.CellPaddingBehaviorMinimal),
			table.WithNewlineBehavior(table.NewlineBehaviorPreserve)),
	)).ConvertNode(content)
	article.Markdown = strings.TrimSpace(string(markdown))
	return article, err
}

// isDeclared reports whether the page marks one article itself, which may be too short to be detected.
func (a Article) isDeclared(document *html.Node) bool {
	count := 0
	for node := range document.Descendants() {
		if node.Type == html.ElementNode && node.Data == "article" {
			count++
		}
	}
	return count == 1 && (a.Byline != "" || a.Time != "")
}

func (a Article) String() string {
	var lines []string
	if a.Title != "" {
		lines = append(lines, "# "+a.Title)
	}
	facts := [][2]string{{"By", a.Byline}, {"Site", a.SiteName}, {"Published", a.Time}, {"Excerpt", a.Excerpt}, {"Image", a.Image}}
	for _, fact := range facts {
		if fact[1] != "" {
			lines = append(lines, fact[0]+": "+fact[1])
		}
	}
	body := a.Markdown
	if first, rest, _ := strings.Cut(body, "\n"); strings.HasPrefix(first, "#") && strings.TrimLeft(first, "# ") == a.Title {
		body = strings.TrimSpace(rest)
	}
	return strings.TrimSpace(strings.Join(lines, "\n") + "\n\n" + body)
}
