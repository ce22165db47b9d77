package xiaohongshu

import (
	"context"
	"strings"
	"time"

	"github.com/deckhand/deckhand/internal/base/errcode"
	"github.com/deckhand/deckhand/internal/command"
	"github.com/deckhand/deckhand/internal/feature/site"
)

// responseTimeout is how long the server gets to answer a like or a comment.
const responseTimeout = 10 * time.Second

type likeParams struct {
	noteParams
	Unlike bool `json:"unlike" help:"take the like back"`
}

type favoriteParams struct {
	noteParams
	Unfavorite bool `json:"unfavorite" help:"take it out of the favorites"`
}

// Toggled is how a note stands after a like or a favorite. Changed is false if it stood so before.
type Toggled struct {
	FeedID    string `json:"feed_id"`
	Liked     *bool  `json:"liked,omitempty"`
	Favorited *bool  `json:"favorited,omitempty"`
	Changed   bool   `json:"changed"`
}

// A toggle is a button that the same click turns on or off.
type toggle struct {
	noun, button, on, off string
	isOn                  func(*Note) bool
}

func (s *service) toggleCommands() []site.Command {
	like := toggle{"like", selLike, apiLike, apiUnlike, func(n *Note) bool { return n.Liked }}
	favorite := toggle{"favorite", selFavorite, apiFavorite, apiUnfavorite, func(n *Note) bool { return n.Favorited }}
	spec := func(verb, summary string) site.Spec {
		return site.Spec{Spec: command.Spec{
			Name: verb, Tool: verb, Route: "POST /" + verb, Args: "feed_id [xsec_token]",
			Effect: command.Write, Timeout: 15 * time.Second, Summary: summary,
			Examples: []string{"xhs " + verb + " 64f1a2b3c4d5e6f708192a3b TOKEN"},
		}}
	}
	setLiked := func(ctx context.Context, op *site.Operation, p likeParams) (Toggled, error) {
		result, err := s.set(ctx, op, p.noteParams, like, !p.Unlike)
		result.Liked = new(!p.Unlike)
		return result, err
	}
	setFavorited := func(ctx context.Context, op *site.Operation, p favoriteParams) (Toggled, error) {
		result, err := s.set(ctx, op, p.noteParams, favorite, !p.Unfavorite)
		result.Favorited = new(!p.Unfavorite)
		return result, err
	}
	return []site.Command{
		site.Define(spec("like", "Like a Xiaohongshu note, or take the like back."), setLiked),
		site.Define(spec("favorite", "Add a Xiaohongshu note to the favorites, or take it out."), setFavorited),
	}
}

// set goes by the server's response alone: the page flips the button before it has one.
func (s *service) set(ctx context.Context, op *site.Operation, p noteParams, button toggle, on bool) (Toggled, error) {
	return visit(ctx, s, op, site.ToWrite, func(ctx context.Context, t *tab) (Toggled, error) {
		note, err := t.openNote(ctx, p)
		if err != nil {
			return Toggled{}, err
		}
		result := Toggled{FeedID: note.FeedID, Changed: button.isOn(note) != on}
		if !result.Changed {
			return result, nil
		}
		d, err := t.submit(ctx, write{
			what: "the " + button.noun, step: "press the " + button.noun + " button", button: button.button,
			calls: []string{button.on, button.off}, timeout: responseTimeout,
		})
		switch {
		case err != nil:
			return result, err
		case !d.accepted():
			return result, errcode.Errorf(errcode.OutcomeUnknown,
				"the %s may have changed: %s. Calling again is safe, since the note is read first", button.noun, d.unknownReason())
		case strings.HasSuffix(pathOf(*d.request), button.on) != on:
			return result, errcode.Errorf(errcode.PlatformError,
				"the page showed the %s wrongly, so the click did the opposite; call again", button.noun)
		}
		return result, nil
	})
}
