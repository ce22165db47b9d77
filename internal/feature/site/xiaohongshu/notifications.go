package xiaohongshu

import (
	"context"
	"slices"
	"strings"
	"time"

	"github.com/deckhand/deckhand/internal/command"
	"github.com/deckhand/deckhand/internal/driver/network"
	"github.com/deckhand/deckhand/internal/feature/site"
)

type notificationParams struct {
	Kind string `json:"kind" hint:"mentions|likes|connections" help:"mentions (评论和@), likes (赞和收藏) or connections (新增关注); mentions by default"`
}

func notificationChoice() choice {
	return choice{param: "kind", options: [][]string{
		{"评论和@", "mentions", "comments"}, {"赞和收藏", "likes", "favorites"}, {"新增关注", "connections", "follows", "followers"},
	}}
}

func (p notificationParams) Validate() error {
	_, err := notificationChoice().pick(p.Kind)
	return err
}

// Unread counts the notifications that have not been looked at.
type Unread struct {
	Total       int `json:"unread"`
	Mentions    int `json:"mentions"`
	Likes       int `json:"likes"`
	Connections int `json:"connections"`
}

// Notifications are the newest of one kind.
type Notifications struct {
	Kind string         `json:"kind"`
	List []Notification `json:"notifications"`
	// Complete is false if there are older ones.
	Complete bool `json:"complete"`
}

// A Notification says what a person did. Its ids and token are those that a reply needs.
type Notification struct {
	Person
	Did       string `json:"did"`
	Time      string `json:"time,omitempty"`
	CommentID string `json:"comment_id,omitempty"`
	Content   string `json:"content,omitempty"`
	FeedID    string `json:"feed_id,omitempty"`
	Token     string `json:"xsec_token,omitempty"`
	Title     string `json:"title,omitempty"`
	// Removed is set if its comment or note is no longer shown.
	Removed bool `json:"removed,omitempty"`
}

func (s *service) notificationCommands() []site.Command {
	return []site.Command{
		site.Define(site.Spec{Spec: command.Spec{
			Name: "unread", Tool: "count_unread", Route: "GET /notifications/unread", Timeout: 30 * time.Second,
			Summary: "Count the unread Xiaohongshu notifications, and leave them unread.",
		}}, reading(s, (*tab).countUnread)),
		site.Define(site.Spec{Spec: command.Spec{
			Name: "notifications", Tool: "list_notifications", Route: "GET /notifications", Args: "[kind]", Timeout: 30 * time.Second,
			Summary:  "List the newest Xiaohongshu notifications of a kind. The site then counts them as read.",
			Examples: []string{"xhs notifications", "xhs notifications likes"},
		}}, reading(s, (*tab).listNotifications)),
	}
}

// countUnread stays on the home page, since the page of notifications clears their count.
func (t *tab) countUnread(ctx context.Context, _ command.None) (Unread, error) {
	if err := t.open(ctx, t.www(pathHome)); err != nil {
		return Unread{}, err
	}
	var unread *Unread
	_, err := t.await(ctx, "count the notifications", dataTimeout, nil, func(v *view) (bool, error) {
		// The counts are zeros until their request has been answered.
		isAnswered := v.Loaded && t.hasAnswered(t.opened, apiUnread)
		err := t.state(ctx, &unread, "unread")
		return unread != nil && v.signedIn() && (unread.Total > 0 || isAnswered && t.isQuiet()), err
	})
	if err != nil {
		return Unread{}, err
	}
	return *unread, nil
}

func (t *tab) listNotifications(ctx context.Context, p notificationParams) (Notifications, error) {
	const step = "read the notifications"
	kinds := notificationChoice()
	label, err := kinds.pick(p.Kind)
	if err == nil {
		err = t.open(ctx, t.www(pathNotifications))
	}
	if err == nil && label != kinds.options[0][0] {
		_, err = t.await(ctx, step, dataTimeout, nil, func(v *view) (bool, error) { return v.Loaded && v.signedIn(), nil })
		if err == nil {
			err = t.clickText(ctx, step, selNotificationTab, label)
		}
	}
	if err != nil {
		return Notifications{}, err
	}
	var found *Notifications
	kind := kinds.english(label)
	_, err = t.await(ctx, step, dataTimeout, nil, func(v *view) (bool, error) {
		isAnswered := v.Loaded && t.hasAnswered(t.opened, apiNotifications+kind)
		err := t.state(ctx, &found, "notifications", kind)
		return found != nil && v.signedIn() && (len(found.List) > 0 || isAnswered && found.Complete), err
	})
	if err != nil {
		return Notifications{}, err
	}
	found.Kind = kind
	return *found, nil
}

// hasAnswered reports whether the site has accepted a request since a mark whose path ends so.
func (t *tab) hasAnswered(mark int, end string) bool {
	return slices.ContainsFunc(t.watcher.Since(mark), func(call network.Watched) bool {
		return strings.HasSuffix(pathOf(call), end) && responseOf(call).accepted()
	})
}

// isQuiet reports whether the page has had the time to store the answers that it got.
func (t *tab) isQuiet() bool {
	return !t.hasPendingRequest() && time.Now().After(t.driver.Network.IdleAt())
}
