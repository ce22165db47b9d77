package xiaohongshu

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/deckhand/deckhand/internal/base/errcode"
	"github.com/deckhand/deckhand/internal/command"
	"github.com/deckhand/deckhand/internal/feature/site"
)

const (
	commentTimeout = 20 * time.Second
	// searchTimeout is for finding the comment to reply to.
	searchTimeout       = time.Minute
	commentDedupeWindow = time.Hour
	// clockSlack is how far the site's clock may be from ours.
	clockSlack = 30 * time.Second
)

type commentParams struct {
	noteParams
	Content string `json:"content" is:"required" help:"what to write"`
	repetition
}

func (p commentParams) Validate() error {
	if strings.TrimSpace(p.Content) == "" {
		return errors.New("content is empty")
	}
	if err := checkCharacters("content", p.Content); err != nil {
		return err
	}
	return p.noteParams.Validate()
}

type replyParams struct {
	commentParams
	CommentID string `json:"comment_id" help:"the comment to answer"`
	UserID    string `json:"user_id" hint:"without comment_id: their first comment" help:"without comment_id, answer this user's first comment"`
}

func (p replyParams) Validate() error {
	switch {
	case p.CommentID == "" && p.UserID == "":
		return errors.New("give comment_id or user_id, to say which comment to answer")
	case p.CommentID != "" && !isID(p.CommentID), p.UserID != "" && !isID(p.UserID):
		return errors.New("comment_id and user_id are 24 hex digits, as a note's comments list them")
	}
	return p.commentParams.Validate()
}

// Commented is a comment that the site has accepted.
type Commented struct {
	FeedID    string   `json:"feed_id,omitempty"`
	CommentID string   `json:"comment_id,omitempty"`
	RepliedTo *Comment `json:"replied_to,omitempty"`
	// Repeated is set if an earlier call posted it.
	Repeated bool   `json:"repeated,omitempty"`
	Note     string `json:"note,omitempty"`
}

func (s *service) commentCommands() []site.Command {
	const details = "The same text for the same place is sent once in an hour, however often it is asked for."
	return []site.Command{
		site.Define(site.Spec{Spec: command.Spec{
			Name: "comment", Tool: "post_comment", Route: "POST /comment", Args: "feed_id [xsec_token] content",
			Effect: command.Write, Timeout: commentTimeout,
			Summary: "Comment on a Xiaohongshu note.", Details: details,
			Examples: []string{"xhs comment 64f1a2b3c4d5e6f708192a3b TOKEN '拍得真好'"},
		}}, func(ctx context.Context, op *site.Operation, p commentParams) (Commented, error) {
			return s.comment(ctx, op, replyParams{commentParams: p})
		}),
		site.Define(site.Spec{Spec: command.Spec{
			Name: "reply", Tool: "reply_comment", Route: "POST /comment/reply", Args: "feed_id [xsec_token] content",
			Effect: command.Write, Timeout: commentTimeout + searchTimeout,
			Summary: "Reply to a comment on a Xiaohongshu note.", Details: details,
			Examples: []string{"xhs reply 64f1a2b3c4d5e6f708192a3b TOKEN '谢谢' --comment-id 65a0b1c2d3e4f5061728394a"},
		}}, s.comment),
	}
}

func (s *service) comment(ctx context.Context, op *site.Operation, p replyParams) (Commented, error) {
	p.Content = plainText(p.Content)
	r, err := p.ref()
	if err != nil {
		return Commented{}, err
	}
	key := site.Key("comment", r.key(), cmp.Or(p.CommentID, p.UserID), p.Content)
	earlier, err := p.earlier(op, key)
	switch {
	case err != nil:
		return Commented{}, err
	case earlier != nil && earlier.Accepted:
		return Commented{FeedID: r.id, CommentID: earlier.ID, Repeated: true, Note: alreadySent(earlier)}, nil
	case earlier != nil:
		return visit(ctx, s, op, site.ToRead, func(ctx context.Context, t *tab) (Commented, error) {
			return t.recoverComment(ctx, p, earlier)
		})
	}
	return visit(ctx, s, op, site.ToWrite, func(ctx context.Context, t *tab) (Commented, error) { return t.postComment(ctx, p, key) })
}

func (t *tab) postComment(ctx context.Context, p replyParams, key string) (Commented, error) {
	note, err := t.openNote(ctx, p.noteParams)
	if err != nil {
		return Commented{}, err
	}
	result, opener := Commented{FeedID: note.FeedID}, selCommentOpener
	if p.CommentID != "" || p.UserID != "" {
		result.RepliedTo, err = t.findComment(ctx, note.FeedID, p)
		if err != nil {
			return result, err
		}
		opener = fmt.Sprintf(selReplyButton, result.RepliedTo.CommentID)
	}
	if err := t.compose(ctx, opener, p.Content); err != nil {
		return result, err
	}
	d, entry, err := t.submitOnce(ctx, key, commentDedupeWindow, func() (delivery, error) {
		return t.submit(ctx, write{
			what: "the comment", step: "send the comment", button: selCommentSubmit,
			calls: []string{apiComment}, timeout: responseTimeout,
		})
	})
	if err != nil {
		return result, err
	}
	if !d.accepted() {
		return result, commentUnknown(d.unknownReason())
	}
	var data struct{ Comment struct{ ID string } }
	_ = json.Unmarshal(d.Data, &data) // it is accepted all the same
	result.CommentID = data.Comment.ID
	t.warnIf(t.journal.Accept(entry, result.CommentID))
	return result, nil
}

func commentUnknown(why string) error {
	return errcode.Errorf(errcode.OutcomeUnknown,
		"the comment may have been posted: %s. The same call again only looks for it; with allow_duplicate it is sent anew", why)
}

func (t *tab) compose(ctx context.Context, opener, content string) error {
	const step = "write the comment"
	if err := t.click(ctx, "open the comment box", first(opener)); err != nil {
		return err
	}
	if err := t.fill(ctx, step, selCommentInput, content); err != nil {
		return err
	}
	written, err := t.readEditor(ctx, selCommentInput)
	if err == nil && !sameText(written.Text, content) {
		return errcode.Errorf(errcode.PlatformError,
			"nothing was sent, because the comment box changed the text to %s", quote(written.Text))
	}
	return atStep(step, err)
}

func (t *tab) findComment(ctx context.Context, noteID string, p replyParams) (*Comment, error) {
	fits := func(c Comment) bool { return c.CommentID == p.CommentID || p.CommentID == "" && c.UserID == p.UserID }
	d := &discussion{tab: t, noteID: noteID}
	err := d.start(ctx)
	if err == nil {
		err = d.loadUntil(ctx, func() bool { return d.find(fits) != nil })
	}
	switch found := d.find(fits); {
	case err != nil:
		return nil, err
	case found == nil:
		return nil, errcode.Errorf(errcode.NotFound, "no such comment is among the note's %d (%s), so nothing was sent",
			len(d.all()), cmp.Or(d.cutShort, "all were read"))
	case p.UserID != "" && found.UserID != p.UserID:
		return nil, errcode.Invalid("that comment is by the user %s, and not by user_id, so nothing was sent", quote(found.UserID))
	case !isID(found.CommentID):
		return nil, missing("find the comment")
	default:
		return &Comment{CommentID: found.CommentID, Person: found.Person, Content: found.Content}, nil
	}
}

// recoverComment looks for one whose outcome was unknown. An older comment with the same words is not it.
func (t *tab) recoverComment(ctx context.Context, p replyParams, earlier *site.Entry) (Commented, error) {
	note, err := t.openNote(ctx, p.noteParams)
	if err != nil {
		return Commented{}, err
	}
	v, err := t.check(ctx, "look for the comment")
	if err != nil {
		return Commented{}, err
	}
	known, err := t.knownIDs()
	if err != nil {
		return Commented{}, err
	}
	fits := func(c Comment) bool {
		posted, _ := time.Parse(time.RFC3339, c.Time)
		isNew := posted.After(earlier.Sent.Add(-clockSlack)) && !known[c.CommentID]
		return isNew && c.UserID == v.user.UserID && sameText(c.Content, p.Content)
	}
	d := &discussion{tab: t, noteID: note.FeedID}
	err = d.start(ctx)
	if err == nil {
		err = d.loadUntil(ctx, func() bool { return d.find(fits) != nil })
	}
	found := d.find(fits)
	if err != nil {
		return Commented{}, err
	}
	if found == nil {
		return Commented{}, commentUnknown("an earlier call sent it and got no answer, and it is not among the comments that were read")
	}
	t.warnIf(t.journal.Accept(*earlier, found.CommentID))
	return Commented{FeedID: note.FeedID, CommentID: found.CommentID, Repeated: true, Note: alreadySent(earlier)}, nil
}

// knownIDs are those that belong to other writes.
func (t *tab) knownIDs() (map[string]bool, error) {
	entries, err := t.journal.Entries()
	known := map[string]bool{}
	for _, entry := range entries {
		known[entry.ID] = true
	}
	return known, err
}
