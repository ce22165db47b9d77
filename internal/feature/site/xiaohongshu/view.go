package xiaohongshu

import (
	"context"
	"net/url"
	"slices"
	"strings"
)

// A view is the page at one moment.
type view struct {
	URL, Title string
	Loaded     bool
	// Toasts holds all that the document has shown, oldest first.
	Toasts []string
	// Notice is the text of a page that has nothing else.
	Notice string
	Found  map[string][]element

	address *url.URL
	user    visitor
}

// An element is what a selector matched.
type element struct {
	Index                   int
	Visible, OnTop, Checked bool
	Text, Value             string
	Attributes              map[string]string
}

// A visitor is who the page takes us for.
type visitor struct {
	Person
	Guest bool
}

// readView matches the given selectors, and always those that show a login, a notice or an empty search.
func (t *tab) readView(ctx context.Context, selectors ...string) (*view, error) {
	v := &view{}
	selectors = append([]string{selSignedIn, selLoginDialog, selNotice, selNoResults}, selectors...)
	if err := t.dom(ctx, v, "readView", selectors, selToast, selContent); err != nil {
		return nil, err
	}
	v.address, _ = url.Parse(v.URL)
	if v.address == nil {
		v.address = &url.URL{}
	}
	if v.onCreatorSite() {
		return v, nil
	}
	return v, t.state(ctx, &v.user, "user")
}

func (v *view) onCreatorSite() bool { return strings.HasPrefix(v.address.Host, "creator.") }

func (v *view) isAt(path string) bool { return strings.HasPrefix(v.address.Path, path) }

// signedIn takes either of two signs, since each is missing at times. Guests have a session cookie too.
func (v *view) signedIn() bool {
	return !v.user.Guest && (v.user.UserID != "" || len(v.Found[selSignedIn]) > 0)
}

func (v *view) visible(selector string) []element {
	return slices.DeleteFunc(slices.Clone(v.Found[selector]), func(el element) bool { return !el.Visible })
}

func (v *view) shows(selector string) bool { return len(v.visible(selector)) > 0 }

// text is that of a selector's first visible match that has any.
func (v *view) text(selector string) string {
	for _, el := range v.visible(selector) {
		if el.Text != "" {
			return el.Text
		}
	}
	return ""
}

// choose returns a visible match that fits, or nil. Of copies drawn in one spot, it is the one on top.
func (v *view) choose(selector string, fits func(element) bool) (chosen *element) {
	for _, el := range v.visible(selector) {
		if fits(el) && (chosen == nil || !chosen.OnTop && el.OnTop) {
			chosen = &el
		}
	}
	return chosen
}

func hasText(text string) func(element) bool {
	return func(el element) bool { return el.Text == text }
}

func containsAny(text string, parts ...string) bool {
	return slices.ContainsFunc(parts, func(part string) bool { return strings.Contains(text, part) })
}
