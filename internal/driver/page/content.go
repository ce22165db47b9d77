package page

import (
	"cmp"
	"context"
	"encoding/base64"
	"strconv"
	"strings"
	"time"

	"github.com/deckhand/deckhand/internal/base/textfmt"
	"github.com/deckhand/deckhand/internal/driver/cdp"
	"github.com/deckhand/deckhand/internal/driver/page/injected"
)

// content is what a person can see in scope, as "text" or "html", with each frame's content in its place.
// A look must come first, since that finds the closed shadow roots.
func (p *Page) content(ctx context.Context, scope element, format string) (string, error) {
	var text string
	if err := scope.call(ctx, &text, "content", format); err != nil {
		return "", err
	}
	parts := strings.Split(text, injected.FrameMarker)
	for i := 1; i < len(parts); i += 2 {
		id, _ := strconv.Atoi(parts[i])
		parts[i] = ""
		if f := p.frameShownBy(ctx, element{scope.doc, id}); f != nil {
			if d := locked(p, func() *document { return f.doc }); !d.unreachable {
				limited, cancel := context.WithTimeout(ctx, frameAnswerLimit)
				parts[i], _ = p.content(limited, element{doc: d}, format) // a snapshot tells of a frame that does not answer
				cancel()
			}
		}
	}
	return strings.Join(parts, ""), context.Cause(ctx)
}

// Text is the visible text of a target, or of the page.
func (p *Page) Text(ctx context.Context, target Target, patience Patience) (string, error) {
	return readTarget(ctx, p, target, patience, func(ctx context.Context, scope element) (string, error) {
		if _, err := p.look(ctx, scope); err != nil {
			return "", err
		}
		var f field
		var problem string
		if scope.id != 0 && scope.call(ctx, &f, "field") == nil && f.Kind == "code" && f.ID == scope.id && scope.call(ctx, &problem, "refocus", true) == nil && problem == "" {
			a := &Action{page: p}
			text, err := a.copyAll(ctx, scope, "Control+a")
			return text, cmp.Or(err, a.deliver(ctx, "ArrowRight", p.hit(ctx, "ArrowRight")...))
		}
		text, err := p.content(ctx, scope, "text")
		return strings.TrimSpace(text), err
	})
}

// A Document is a page's visible content as clean HTML.
type Document struct {
	URL string
	// Head holds the elements that say what the page is.
	Head, Body string
}

// Document reads a target, or the page, for conversion to another form.
func (p *Page) Document(ctx context.Context, target Target, patience Patience) (Document, error) {
	return readTarget(ctx, p, target, patience, func(ctx context.Context, scope element) (document Document, err error) {
		v, err := p.look(ctx, scope)
		if err != nil {
			return document, err
		}
		document.URL = v.url
		if document.Body, err = p.content(ctx, scope, "html"); err != nil {
			return document, err
		}
		return document, scope.doc.call(ctx, &document.Head, "metadataHTML")
	})
}

// HTML is the source of the document, or what is inside a target. clean drops scripts and styles.
func (p *Page) HTML(ctx context.Context, target Target, patience Patience, clean bool) (string, error) {
	return ask[string](ctx, p, target, patience, "source", clean)
}

// Property is a target's attribute or live property of that name, or null.
func (p *Page) Property(ctx context.Context, target Target, patience Patience, name string) (any, error) {
	return ask[any](ctx, p, target, patience, "property", name)
}

// An Outline is an element with its children.
type Outline struct {
	Tag      string    `json:"tag"`
	Role     string    `json:"role"`
	Text     string    `json:"text"`
	Children []Outline `json:"children"`
}

// Outline is the tree of elements under a target, or the body.
func (p *Page) Outline(ctx context.Context, target Target, patience Patience, depth int) (Outline, error) {
	return ask[Outline](ctx, p, target, patience, "outline", depth)
}

func ask[T any](ctx context.Context, p *Page, target Target, patience Patience, method string, args ...any) (T, error) {
	return readTarget(ctx, p, target, patience, func(ctx context.Context, scope element) (result T, err error) {
		err = scope.call(ctx, &result, method, args...)
		return result, err
	})
}

// A Link is a visible one, with its absolute address.
type Link struct {
	Text string `json:"text"`
	Href string `json:"href"`
}

// Links lists the links of every frame on show, each once.
func (p *Page) Links(ctx context.Context) ([]Link, error) {
	return readTarget(ctx, p, Target{}, Patience{}, func(ctx context.Context, scope element) ([]Link, error) {
		v, err := p.look(ctx, scope)
		if err != nil {
			return nil, err
		}
		links, listed := []Link{}, map[Link]bool{}
		for _, d := range v.documents() {
			var found []Link
			if err := d.call(ctx, &found, "links"); err != nil {
				return nil, err
			}
			for _, link := range found {
				if !listed[link] {
					links, listed[link] = append(links, link), true
				}
			}
		}
		return links, nil
	})
}

func (v *view) documents() []*document {
	documents, listed := []*document{v.doc}, map[*document]bool{v.doc: true}
	for _, l := range v.lines {
		if !listed[l.doc] {
			documents, listed[l.doc] = append(documents, l.doc), true
		}
	}
	return documents
}

// WebStorage runs "get", "set" or "clear" on the "local" or "session" storage of the page's origin,
// and returns what it then holds.
func (p *Page) WebStorage(ctx context.Context, area, operation, key, value string) (items map[string]string, err error) {
	return read(ctx, p, func(ctx context.Context) (map[string]string, error) {
		var answer struct {
			Items   map[string]string
			Problem string
		}
		if err := p.topDocument().call(ctx, &answer, "webStorage", area, operation, key, value); err != nil {
			return nil, err
		}
		if answer.Problem != "" {
			return nil, notActionable("the page's storage", "cannot be used: %s", textfmt.Quote(answer.Problem))
		}
		return answer.Items, nil
	})
}

// Fetched is the answer to a request sent from the page.
type Fetched struct {
	Status     int               `json:"status"`
	StatusText string            `json:"statusText"`
	URL        string            `json:"url"`
	Headers    map[string]string `json:"headers"`
	Body       string            `json:"body"`
	Binary     bool              `json:"binary,omitempty"` // the body is in base64
	Cut        bool              `json:"cut,omitempty"`
	Problem    string            `json:"problem,omitempty"`
}

// Fetch sends a request from the page, with its cookies and under its rules for other origins.
func (p *Page) Fetch(ctx context.Context, address, method string, headers map[string]string, body *string) (fetched Fetched, err error) {
	err = p.use(ctx, func(ctx context.Context) error {
		return p.topDocument().call(ctx, &fetched, "request", address, method, headers, body)
	})
	return fetched, err
}

// FetchBytes is [Page.Fetch] for a body of any kind, which may be nil, and a server that may take long.
func (p *Page) FetchBytes(ctx context.Context, address, method string, headers map[string]string, body []byte, patience time.Duration) (fetched Fetched, err error) {
	var encoded any
	if body != nil {
		encoded = base64.StdEncoding.EncodeToString(body)
	}
	err = p.use(ctx, func(ctx context.Context) error {
		d := p.topDocument()
		installed, err := d.install(ctx)
		if err != nil {
			return err
		}
		var answer evaluation
		params := installed.invocation("request", []any{address, method, headers, encoded, true, patience.Milliseconds()}, cdp.Params{"returnByValue": true})
		if err := d.session.Call(ctx, "Runtime.callFunctionOn", params, &answer); err != nil {
			return d.gone(ctx, err)
		}
		return cdp.Decode(answer.Result.Value, &fetched)
	})
	return fetched, err
}
