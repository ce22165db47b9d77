package xiaohongshu

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/deckhand/deckhand/internal/base/errcode"
	"github.com/deckhand/deckhand/internal/driver/action"
	"github.com/deckhand/deckhand/internal/driver/locator"
	"github.com/deckhand/deckhand/internal/driver/network"
)

type filters struct {
	SortBy      string `json:"sort_by" hint:"relevance|latest|most_liked|most_commented|most_favorited" help:"relevance, latest, most_liked, most_commented or most_favorited"`
	NoteType    string `json:"note_type" hint:"all|video|image" help:"all, video or image"`
	PublishTime string `json:"publish_time" hint:"all|day|week|half_year" help:"all, day, week or half_year"`
	SearchScope string `json:"search_scope" hint:"all|seen|unseen|following" help:"all, seen, unseen or following"`
	Location    string `json:"location" hint:"all|same_city|nearby" help:"all, same_city or nearby"`
}

func (f filters) values() []string {
	return []string{f.SortBy, f.NoteType, f.PublishTime, f.SearchScope, f.Location}
}

// filterFlags spare the command line a JSON object.
type filterFlags struct {
	SortBy      string `json:"sort_by" is:"unlisted" help:"relevance, latest, most_liked, most_commented or most_favorited"`
	NoteType    string `json:"note_type" is:"unlisted" help:"all, video or image"`
	PublishTime string `json:"publish_time" is:"unlisted" help:"all, day, week or half_year"`
	SearchScope string `json:"search_scope" is:"unlisted" help:"all, seen, unseen or following"`
	Location    string `json:"location" is:"unlisted" help:"all, same_city or nearby"`
}

type searchParams struct {
	Keyword string  `json:"keyword" is:"required" help:"what to search for"`
	Filters filters `json:"filters" help:"the filters below, as one object"`
	filterFlags
}

// A filter is an option to click, by the labels of its group and itself.
type filter struct{ group, option string }

// wanted leaves out the defaults, which a new search has already.
func (p searchParams) wanted() (wanted []filter, err error) {
	nested, flat := p.Filters.values(), filters(p.filterFlags).values()
	for i, c := range filterChoices() {
		if nested[i] != "" && flat[i] != "" {
			return nil, fmt.Errorf("%s is given twice", c.param)
		}
		option, err := c.pick(cmp.Or(nested[i], flat[i]))
		if err != nil {
			return nil, err
		}
		if option != c.options[0][0] {
			wanted = append(wanted, filter{c.label, option})
		}
	}
	return wanted, nil
}

func (p searchParams) Validate() error {
	if strings.TrimSpace(p.Keyword) == "" {
		return errors.New("keyword is empty")
	}
	_, err := p.wanted()
	return err
}

func (t *tab) search(ctx context.Context, p searchParams) (Feeds, error) {
	wanted, err := p.wanted()
	if err != nil {
		return Feeds{}, err
	}
	mark, err := t.openResults(ctx, strings.Join(strings.Fields(p.Keyword), " "))
	if err != nil {
		return Feeds{}, err
	}
	cards, err := t.awaitResults(ctx, "read the search results", mark, func([]Card) bool { return true })
	for _, f := range wanted {
		if err == nil && len(cards) > 0 { // no filter finds more
			cards, err = t.applyFilter(ctx, f, cards)
		}
	}
	found := Feeds{Feeds: append([]Card{}, cards...), Count: len(cards)}
	if len(cards) == 0 {
		found.Note = "the site found nothing; it answers the same when it restricts an account"
	}
	return found, err
}

// openResults searches through the home page's box, since a results page that is opened directly can meet a verification.
// Only a page that has no box is passed by. It returns the watcher's mark from before the search.
func (t *tab) openResults(ctx context.Context, keyword string) (mark int, err error) {
	const step = "type in the search box"
	if err := t.open(ctx, t.www(pathHome)); err != nil {
		return 0, err
	}
	v, err := t.await(ctx, step, dataTimeout, []string{selSearchBox, selContent}, func(v *view) (bool, error) {
		return v.Loaded && v.signedIn() && (v.shows(selSearchBox) || v.shows(selContent) && t.isQuiet()), nil
	})
	if err != nil {
		return 0, err
	}
	if !v.shows(selSearchBox) {
		escaped := strings.ReplaceAll(url.QueryEscape(keyword), "+", "%20")
		err := t.open(ctx, t.www(pathSearch+"?keyword="+escaped+"&source=web_explore_feed"))
		return t.opened, err
	}
	if err := t.fill(ctx, step, selSearchBox, keyword); err != nil {
		return 0, err
	}
	mark = t.watcher.Mark()
	err = t.act(ctx, step, func(ctx context.Context, a *action.Action) error {
		return a.Press(ctx, locator.Target{}, "Enter", action.PressOptions{})
	})
	if err == nil {
		v, err = t.await(ctx, "go to the search results", dataTimeout, nil, func(v *view) (bool, error) { return v.isAt(pathSearch), nil })
	}
	if err != nil {
		return 0, err
	}
	// The site encodes the keyword twice, and an empty box searches for its placeholder.
	searched := v.address.Query().Get("keyword")
	if twice, _ := url.PathUnescape(searched); searched != "" && searched != keyword && twice != keyword {
		return 0, errcode.Errorf(errcode.PlatformError, "the page searched for %s instead", quote(cmp.Or(twice, searched)))
	}
	return mark, nil
}

// awaitResults waits for a list, or the sign of an empty one, that isNew accepts. cards is nil while the list is being refilled.
func (t *tab) awaitResults(ctx context.Context, step string, mark int, isNew func(cards []Card) bool) (cards []Card, err error) {
	_, err = t.await(ctx, step, dataTimeout, nil, func(v *view) (bool, error) {
		if err := t.state(ctx, &cards, "feeds", "search"); err != nil {
			return false, err
		}
		fresh := isNew(cards)
		for _, call := range t.queriesSince(mark) {
			refusal := responseOf(call).refusal("the search")
			if cards == nil && refusal != nil && strings.Contains(pathOf(call), "search") {
				return false, refusal
			}
		}
		return fresh && v.signedIn() && (cards != nil || v.shows(selNoResults)), nil
	})
	return cards, err
}

// queriesSince lists what the page has posted to the site's API, of which a search is one.
func (t *tab) queriesSince(mark int) []network.Watched {
	return slices.DeleteFunc(t.watcher.Since(mark), func(call network.Watched) bool {
		return call.Method != http.MethodPost || !strings.Contains(call.URL, apiMainSite)
	})
}

func (t *tab) applyFilter(ctx context.Context, f filter, before []Card) ([]Card, error) {
	step, options := "choose the filter "+f.group+" "+f.option, fmt.Sprintf(selFilterOptions, f.group)
	v, err := t.check(ctx, step, selFilterPanel)
	if err == nil && !v.shows(selFilterPanel) {
		hover := func(ctx context.Context, a *action.Action) error {
			return a.Hover(ctx, first(selFilterButton), nil, nil)
		}
		err = t.act(ctx, "open the filters", hover)
	}
	if err != nil {
		return nil, err
	}
	mark := t.watcher.Mark()
	if err := t.clickText(ctx, step, options, f.option); err != nil {
		return nil, err
	}
	// The refill may equal the old list, and the moment in which the list is empty may be missed.
	emptied := false
	cards, err := t.awaitResults(ctx, step, mark, func(cards []Card) bool {
		calls := t.queriesSince(mark)
		answered := len(calls) > 0 && !slices.ContainsFunc(calls, func(call network.Watched) bool { return !call.Ended })
		emptied = emptied || cards == nil
		return emptied || answered || !slices.Equal(cards, before)
	})
	if err == nil {
		v, err = t.check(ctx, step, options)
	}
	if err != nil {
		return nil, err
	}
	isActive := func(el element) bool { return slices.Contains(strings.Fields(el.Attributes["class"]), "active") }
	if active := v.choose(options, isActive); active != nil && active.Text != f.option {
		return nil, errcode.Errorf(errcode.PlatformError, "at the step %q, the page chose %s instead", step, quote(active.Text))
	}
	return cards, nil
}

// clickText clicks the match of a selector that has exactly that text.
func (t *tab) clickText(ctx context.Context, step, selector, text string) error {
	var chosen *element
	_, err := t.await(ctx, step, t.timeout, []string{selector}, func(v *view) (bool, error) {
		chosen = v.choose(selector, hasText(text))
		return chosen != nil, nil
	})
	if err != nil {
		return err
	}
	return t.click(ctx, step, nth(selector, chosen))
}
