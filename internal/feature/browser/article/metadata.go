package article

import (
	"cmp"
	"encoding/json"
	"maps"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/net/html"
)

var articleType = regexp.MustCompile(`Article|Posting|Report|Review|Recipe`)

func tidy(text string) string { return strings.Join(strings.Fields(text), " ") }

func attribute(node *html.Node, name string) string {
	if at := slices.IndexFunc(node.Attr, func(a html.Attribute) bool { return a.Key == name }); at >= 0 {
		return node.Attr[at].Val
	}
	return ""
}

func titleOf(document *html.Node) string {
	for node := range document.Descendants() {
		if node.Type == html.ElementNode && node.Data == "title" && node.FirstChild != nil {
			return tidy(node.FirstChild.Data)
		}
	}
	return ""
}

// metadataOf takes each fact from the first source that has it: JSON-LD, Open Graph, Twitter, Dublin Core, plain HTML.
func metadataOf(document *html.Node, location *url.URL) Article {
	meta := map[string]string{}
	graph := linkedData{byID: map[string]map[string]any{}}
	for node := range document.Descendants() {
		switch {
		case node.Type != html.ElementNode:
		case node.Data == "meta":
			name := strings.ToLower(cmp.Or(attribute(node, "property"), attribute(node, "name"), attribute(node, "itemprop")))
			name = strings.Replace(strings.Replace(name, "dcterms", "dc", 1), "dc:", "dc.", 1)
			meta[name] = cmp.Or(meta[name], tidy(attribute(node, "content")))
		case node.Data == "script" && node.FirstChild != nil:
			var data any
			if json.Unmarshal([]byte(node.FirstChild.Data), &data) == nil {
				graph.add(data)
			}
		}
	}
	if strings.HasPrefix(meta["article:author"], "http") {
		delete(meta, "article:author") // the address of a profile is no byline
	}
	first := func(linked string, names ...string) string {
		for _, name := range names {
			linked = cmp.Or(linked, meta[name])
		}
		return linked
	}
	main := graph.article
	article := Article{
		Title:    first(cmp.Or(graph.text(main["headline"], ""), graph.text(main["name"], "")), "og:title", "twitter:title", "dc.title"),
		Byline:   first(graph.text(main["author"], "name"), "article:author", "twitter:creator", "dc.creator", "author"),
		Excerpt:  first(graph.text(main["description"], ""), "og:description", "twitter:description", "dc.description", "description"),
		SiteName: first(graph.text(main["publisher"], "name"), "og:site_name", "twitter:site", "dc.publisher"),
		Time: first(graph.text(main["datePublished"], ""),
			"article:published_time", "dc.date", "dc.issued", "dc.created", "dc.date.issued", "datepublished"),
		Image: first(graph.text(main["image"], "url"), "og:image", "og:image:url", "twitter:image", "twitter:image:src"),
	}
	if image, err := location.Parse(article.Image); err == nil && article.Image != "" {
		article.Image = image.String()
	}
	return article
}

type linkedData struct {
	article map[string]any
	byID    map[string]map[string]any
}

func (g *linkedData) add(data any) {
	switch value := data.(type) {
	case []any:
		for _, item := range value {
			g.add(item)
		}
	case map[string]any:
		if id, has := value["@id"].(string); has && len(value) > len(g.byID[id]) {
			g.byID[id] = value
		}
		if g.article == nil && articleType.MatchString(g.text(value["@type"], "")) {
			g.article = value
		}
		for _, name := range slices.Sorted(maps.Keys(value)) {
			g.add(value[name])
		}
	}
}

// text reads a value that may be a string, an object with that member, a reference to one, or a list of those.
func (g *linkedData) text(data any, member string) string {
	switch value := data.(type) {
	case string:
		return tidy(html.UnescapeString(value))
	case map[string]any:
		id, _ := value["@id"].(string)
		own, _ := value[member].(string)
		referred, _ := g.byID[id][member].(string)
		return g.text(cmp.Or(own, referred), "")
	case []any:
		var parts []string
		for _, item := range value {
			if text := g.text(item, member); text != "" && (member != "url" || parts == nil) {
				parts = append(parts, text)
			}
		}
		return strings.Join(parts, ", ")
	}
	return ""
}
