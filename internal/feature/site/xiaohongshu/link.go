package xiaohongshu

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"github.com/deckhand/deckhand/internal/base/urlmatch"
)

func shortLinks() []string { return []string{"xhslink.cn", "xhslink.com"} }

// A ref is a note or a user: an id with its token, or a short link that leads to them.
type ref struct{ id, token, short string }

func isID(text string) bool {
	return len(text) == 24 && strings.Trim(text, "0123456789abcdef") == ""
}

// noteIn returns the id of the note that a path opens, or "".
func noteIn(path string) string {
	return idAfter(`/(?:explore|discovery/item|search_result|note|user/profile/\w+)`, path)
}

func userIn(path string) string { return idAfter(`/user/profile`, path) }

func idAfter(prefix, path string) string {
	if found := regexp.MustCompile(`^` + prefix + `/([0-9a-f]{24})/?$`).FindStringSubmatch(path); found != nil {
		return found[1]
	}
	return ""
}

// parseRef reads an id, a link, or the app's whole share text. Its errors never repeat a token.
func parseRef(param, given, token string, idIn func(path string) string) (ref, error) {
	given, token = strings.TrimSpace(given), strings.TrimSpace(token)
	r := ref{id: strings.ToLower(given), token: token}
	if unescaped, err := url.PathUnescape(token); err == nil { // as copied from an address bar
		r.token = unescaped
	}
	if !isID(r.id) {
		link := regexp.MustCompile(`(?i)(https?://)?[\w.-]+\.(com|cn)/[\w/.~%?&=+-]*`).FindString(given)
		if !strings.Contains(link, "://") {
			link = "https://" + link
		}
		address, err := url.Parse(strings.TrimRight(link, "."))
		switch {
		case err != nil || !urlmatch.Covers(append(shortLinks(), mainland, overseas), address.Hostname()):
			return r, fmt.Errorf("%s must be an id of 24 hex digits, or a share link", param)
		case urlmatch.Covers(shortLinks(), address.Hostname()):
			return ref{short: "https://" + strings.ToLower(address.Host) + address.EscapedPath()}, nil
		case idIn(address.Path) == "":
			return r, fmt.Errorf("%s is a link to the site, but to another kind of page", param)
		}
		r.id = idIn(address.Path)
		if address.Query().Get("xsec_token") != "" {
			r.token = strings.ReplaceAll(address.Query().Get("xsec_token"), " ", "+")
		}
	}
	if r.token == "" {
		return r, errors.New("xsec_token is required, since the site opens nothing by its id alone; " +
			"it is beside the id in lists and searches, and in a share link")
	}
	return r, nil
}

// key is the same for two calls that name a thing in the same way.
func (r ref) key() string { return r.id + r.short }

func (r ref) address(base, source string) string {
	if r.short != "" {
		return r.short
	}
	return base + r.id + "?xsec_token=" + url.QueryEscape(r.token) + "&xsec_source=" + source
}

// noteParams name a note.
type noteParams struct {
	FeedID string `json:"feed_id" is:"required" hint:"or a share link" help:"the note's id, or a share link"`
	Token  string `json:"xsec_token" is:"private" help:"the token listed beside the id; a share link has its own"`
}

func (p noteParams) ref() (ref, error) { return parseRef("feed_id", p.FeedID, p.Token, noteIn) }

func (p noteParams) Validate() error {
	_, err := p.ref()
	return err
}

// openNote waits for the note's data, and for the scripts that make its controls work.
func (t *tab) openNote(ctx context.Context, p noteParams) (*Note, error) {
	r, err := p.ref()
	if err == nil {
		err = t.open(ctx, r.address(t.www(pathHome+"/"), "pc_feed"))
	}
	if err != nil {
		return nil, err
	}
	var note *Note
	v, err := t.await(ctx, "open the note", dataTimeout, nil, func(v *view) (bool, error) {
		if r.short != "" {
			r.id, r.token = noteIn(v.address.Path), v.address.Query().Get("xsec_token")
		}
		if r.id == "" || !v.signedIn() || !v.Loaded {
			return false, nil
		}
		err := t.state(ctx, &note, "note", r.id)
		return note != nil, err
	})
	if err != nil {
		return nil, err
	}
	if note.Token == "" {
		note.Token = r.token
	}
	note.Tags = slices.DeleteFunc(note.Tags, func(tag string) bool { return tag == "" })
	return note, t.journal.Own(v.user.UserID)
}
