// Package derive writes a plugin's source from what a session did: a command for each JSON answer that held text which
// the session read, and otherwise commands that repeat its steps.
package derive

import (
	"slices"
	"strings"

	"github.com/deckhand/deckhand/internal/base/errcode"
	"github.com/deckhand/deckhand/internal/base/urlmatch"
	"github.com/deckhand/deckhand/internal/driver/browser"
	"github.com/deckhand/deckhand/internal/driver/network"
	"github.com/deckhand/deckhand/internal/feature/plugin/recording"
	"github.com/deckhand/deckhand/internal/session"
)

const maxCommands = 10

// A Session is what is known of one.
type Session struct {
	// Site is an address on the site that the plugin is for. Pages of other sites are left out.
	Site     string
	Entries  []session.HistoryEntry
	Readings []session.Reading
	Requests []network.Request
	Answers  []network.Answer
	Cookies  []browser.Cookie
	// Storage is the local storage of Site's origin.
	Storage map[string]string
	// AddedHeaders names, in lower case, those that come from the user's settings and not from the page.
	AddedHeaders []string
	// Source returns the HTML that a page was loaded from, or "".
	Source func(page network.Request) string
	// Masker learns the session's credentials in [From], and keeps them out of the plugin.
	Masker *recording.Masker
}

// A Plugin is ready to be written.
type Plugin struct {
	Source   string
	Commands []Command
	// Hosts are those that the commands ask. They need the session's login.
	Hosts []string
	// Queries are the requests other than GET that only read, each as its method and its address without the query.
	Queries []string

	name, origin string
	drafts       []*draft
	masker       *recording.Masker
}

// Without is the plugin less the commands that have these examples.
func (p Plugin) Without(examples []string) Plugin {
	isLeftOut := func(d *draft) bool { return slices.Contains(examples, d.Example) }
	return assemble(p.name, p.origin, p.masker, slices.DeleteFunc(slices.Clone(p.drafts), isLeftOut))
}

// A Command is one of a plugin's.
type Command struct {
	Name string `json:"name"`
	// From says what it was made from.
	From    string `json:"from"`
	Example string `json:"example"`
	Writes  bool   `json:"writes,omitempty"`
}

// A draft is a command whose name may yet change.
type draft struct {
	Command
	description string
	params      params
	// result is the source of its schema, and body that of its handler, in which resultName stands for the schema.
	result string
	body   []string
	// addresses are those that it asks, and resources those that its pages load.
	addresses, resources []string
	queries              []string
}

// From writes the plugin of a name.
func From(s Session, name string) (Plugin, error) {
	s.learnCredentials()
	jobs := s.jobs()
	var drafts []*draft
	for _, found := range s.findings() {
		if d := s.fromAnswer(found, jobs); d != nil {
			drafts = append(drafts, d)
		}
	}
	fromAnswers := slices.Clone(drafts)
	for _, j := range jobs {
		isCovered := func(d *draft) bool { return len(j.typed()) == 0 || slices.ContainsFunc(j.typed(), d.params.has) }
		d := s.fromSteps(j)
		isSame := func(other *draft) bool { return slices.Equal(other.body, d.body) }
		if !slices.ContainsFunc(fromAnswers, isCovered) && !slices.ContainsFunc(drafts, isSame) {
			drafts = append(drafts, d)
		}
	}
	if len(drafts) == 0 {
		return Plugin{}, errcode.Errorf(errcode.NotFound,
			"the session has read nothing on %s that a command could return; do the job once, and read its result", urlmatch.Host(s.Site))
	}
	// What takes a typed text comes first, and so gets the plain name and a place within the limit.
	slices.SortStableFunc(drafts, func(a, b *draft) int { return min(b.params.typed(), 1) - min(a.params.typed(), 1) })
	return assemble(name, urlmatch.Origin(s.Site), s.Masker, drafts[:min(len(drafts), maxCommands)]), nil
}

func (s Session) isOnSite(address string) bool {
	return strings.HasPrefix(address, "http") && urlmatch.SameSite(address, s.Site)
}

// endpointOf is an address without its query.
func endpointOf(address string) string {
	endpoint, _, _ := strings.Cut(address, "?")
	endpoint, _, _ = strings.Cut(endpoint, "#")
	return endpoint
}

// QueryKey is a request as [Plugin.Queries] has it.
func QueryKey(method, address string) string { return method + " " + endpointOf(address) }

// relative shortens an address on the site's own origin to its path, so that the plugin's url alone says where the site is.
func (s Session) relative(address string) string {
	if path, is := strings.CutPrefix(address, urlmatch.Origin(s.Site)+"/"); is && !strings.HasPrefix(path, "/") {
		return "/" + path
	}
	return address
}
