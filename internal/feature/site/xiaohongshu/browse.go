package xiaohongshu

import (
	"context"
	"time"

	"github.com/deckhand/deckhand/internal/command"
	"github.com/deckhand/deckhand/internal/feature/site"
)

type detailParams struct {
	noteParams
	LoadAll bool `json:"load_all_comments" alias:"all" help:"scroll through the comments and open their threads, up to the setting xhs_max_comments"`
}

type profileParams struct {
	UserID string `json:"user_id" is:"required" hint:"or a share link" help:"the user's id, or a link to their profile"`
	Token  string `json:"xsec_token" is:"private" hint:"of one of their notes" help:"the token of one of the user's notes; a link has its own"`
}

func (p profileParams) ref() (ref, error) { return parseRef("user_id", p.UserID, p.Token, userIn) }

func (p profileParams) Validate() error {
	_, err := p.ref()
	return err
}

// reading makes a handler of work that needs only a page.
func reading[P, R any](s *service, work func(*tab, context.Context, P) (R, error)) func(context.Context, *site.Operation, P) (R, error) {
	return func(ctx context.Context, op *site.Operation, p P) (R, error) {
		return visit(ctx, s, op, site.ToRead, func(ctx context.Context, t *tab) (R, error) { return work(t, ctx, p) })
	}
}

func (s *service) browseCommands() []site.Command {
	return []site.Command{
		site.Define(site.Spec{Spec: command.Spec{
			Name: "feeds", Tool: "list_feeds", Route: "GET /feeds", Timeout: 30 * time.Second,
			Summary: "List the notes on the Xiaohongshu home page.",
		}}, reading(s, (*tab).listFeeds)),
		site.Define(site.Spec{Spec: command.Spec{
			Name: "search", Tool: "search", Route: "POST /search", Args: "keyword...", Timeout: 30 * time.Second,
			Summary:  "Search Xiaohongshu notes.",
			Details:  "A filter's value may be the site's own Chinese label, or its English name.",
			Examples: []string{"xhs search 咖啡", "xhs search 露营 --sort-by latest --note-type 视频"},
		}}, reading(s, (*tab).search)),
		site.Define(site.Spec{Spec: command.Spec{
			Name: "note", Tool: "get_feed_detail", Route: "POST /feeds/detail", Args: "feed_id [xsec_token]", Timeout: time.Minute,
			Summary:  "Read a Xiaohongshu note and its first comments.",
			Examples: []string{"xhs note 64f1a2b3c4d5e6f708192a3b TOKEN --all", "xhs note 'https://xhslink.cn/a/AbCdEf'"},
		}}, reading(s, (*tab).readNote)),
		site.Define(site.Spec{Spec: command.Spec{
			Name: "user", Tool: "get_user_profile", Route: "POST /user/profile", Args: "user_id [xsec_token]", Timeout: time.Minute,
			Summary: "Read a Xiaohongshu user's profile and latest notes.", Examples: []string{"xhs user 5e1f2a3b4c5d6e7f80910a2b TOKEN"},
		}}, reading(s, (*tab).readProfile)),
	}
}

func (t *tab) listFeeds(ctx context.Context, _ command.None) (Feeds, error) {
	if err := t.open(ctx, t.www(pathHome)); err != nil {
		return Feeds{}, err
	}
	var cards []Card
	_, err := t.await(ctx, "read the home page's notes", dataTimeout, nil, func(v *view) (bool, error) {
		err := t.state(ctx, &cards, "feeds", "feed")
		return cards != nil && v.signedIn(), err
	})
	return Feeds{Feeds: cards, Count: len(cards)}, err
}

func (t *tab) readNote(ctx context.Context, p detailParams) (Detail, error) {
	note, err := t.openNote(ctx, p.noteParams)
	if err != nil {
		return Detail{}, err
	}
	d := &discussion{tab: t, noteID: note.FeedID}
	err = d.start(ctx)
	if err == nil && p.LoadAll {
		err = d.loadUntil(ctx, func() bool { return false })
	}
	if err != nil {
		return Detail{}, err
	}
	return Detail{Note: *note, Comments: append([]Comment{}, d.List...), Complete: d.isComplete(), Remark: d.cutShort}, nil
}

func (t *tab) readProfile(ctx context.Context, p profileParams) (Profile, error) {
	r, err := p.ref()
	if err == nil {
		err = t.open(ctx, r.address(t.www(pathProfile), "pc_note"))
	}
	if err != nil {
		return Profile{}, err
	}
	var profile *Profile
	v, err := t.await(ctx, "read the profile", dataTimeout, nil, func(v *view) (bool, error) {
		err := t.state(ctx, &profile, "profile")
		// The notes may come after the rest, and nothing tells a list that is empty from one that is late.
		return profile != nil && v.signedIn() && (len(profile.Feeds) > 0 || v.Loaded && !t.hasPendingRequest()), err
	})
	if err != nil && (!isMissing(err) || profile == nil) {
		return Profile{}, err
	}
	profile.UserID = userIn(v.address.Path)
	for i := range profile.Feeds {
		profile.Feeds[i].Person = Person{}
	}
	return *profile, nil
}

// hasPendingRequest reports whether the page waits for an answer to a request of its own.
func (t *tab) hasPendingRequest() bool {
	for _, watched := range t.watcher.Since(t.opened) {
		if !watched.Ended {
			return true
		}
	}
	return false
}
