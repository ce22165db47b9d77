package live

import (
	"context"
	"time"

	"github.com/deckhand/deckhand/internal/command"
	"github.com/deckhand/deckhand/internal/driver"
	"github.com/deckhand/deckhand/internal/session"
)

const (
	titleTimeout = time.Second
	// A title may follow its address by this long. Asking for ever would keep a person's background tabs awake.
	titleSettles = 5 * time.Second
)

// An Identity is what tells a session from the others.
type Identity struct {
	ID   string `json:"id"`
	Name string `json:"name,omitempty"`
	// Number counts the sessions that have no name. Folder is the last part of its client's working folder.
	Number  int    `json:"number,omitempty"`
	Folder  string `json:"folder,omitempty"`
	Profile string `json:"profile,omitempty"`
	IsSites bool   `json:"is_sites,omitempty"`
}

func identityOf(s *session.Session) Identity {
	return Identity{ID: s.ID, Name: s.Name, Number: s.Number, Folder: s.Agent().Folder, Profile: s.Profile, IsSites: s.IsScratch()}
}

// Find returns the open session with a name or an id, or nil.
func Find(sessions *session.Manager, wanted string) *session.Session {
	for _, s := range sessions.All() {
		if s.ID == wanted || s.Name == wanted && wanted != "" {
			return s
		}
	}
	return nil
}

// A Session is how one stands now.
type Session struct {
	Identity
	Front command.Front `json:"front"`
	// Browser is headless, window, attached or extension.
	Browser string `json:"browser"`
	Paused  bool   `json:"paused,omitempty"`
	// Reason is why its agent is waiting for a person.
	Reason    string `json:"reason,omitempty"`
	Recording bool   `json:"recording,omitempty"`
	Gestures  int    `json:"gestures,omitempty"`
	Tabs      []Tab  `json:"tabs"`
}

// A Tab is one that a session drives.
type Tab struct {
	session.TabInfo
	Dialog *Dialog `json:"dialog,omitempty"`
	// Challenged is set while its page asks for HTTP authentication.
	Challenged bool `json:"challenged,omitempty"`
}

// A Dialog is an alert, confirm or prompt, which no picture shows.
type Dialog struct {
	Type    string `json:"type"`
	Message string `json:"message"`
	Default string `json:"default,omitempty"`
}

// A Monitor polls the sessions, without waiting in their queues. It is for one goroutine.
type Monitor struct {
	Sessions *session.Manager

	titles map[*driver.Tab]title
}

type title struct {
	text, url string
	since     time.Time
}

// List lists the sessions that have a tab or are paused, oldest first.
func (o *Monitor) List(ctx context.Context) []Session {
	all, titles := []Session{}, map[*driver.Tab]title{}
	for _, s := range o.Sessions.All() {
		began, gestures := s.Recorder().Status()
		seen := Session{
			Identity: identityOf(s), Front: s.Front(), Browser: browserOf(s),
			Paused: s.Takeover.IsPaused(), Recording: !began.IsZero(), Gestures: len(gestures), Tabs: []Tab{},
			Reason: s.Redactor().Text(s.Takeover.Reason()),
		}
		for _, driven := range s.DrivenTabs() {
			titles[driven.Page] = o.titleOf(ctx, driven.Page)
			mask := s.Redactor().Text
			tab := Tab{Challenged: session.IsChallenged(driven.Page), TabInfo: session.TabInfo{
				Index: driven.Number, Active: driven.Page == s.Current(), Title: mask(titles[driven.Page].text),
				URL: mask(driven.Page.URL()),
			}}
			if dialog := driven.Page.Dialog(); dialog != nil {
				tab.Dialog = &Dialog{dialog.Type, mask(dialog.Message), mask(dialog.DefaultPrompt)}
			}
			seen.Tabs = append(seen.Tabs, tab)
		}
		if len(seen.Tabs) > 0 || seen.Paused {
			all = append(all, seen)
		}
	}
	o.titles = titles
	return all
}

func (o *Monitor) titleOf(ctx context.Context, tab *driver.Tab) title {
	known := o.titles[tab]
	if known.url != tab.URL() || known.since.IsZero() || tab.IsLoading() {
		known.url, known.since = tab.URL(), time.Now()
	}
	if time.Since(known.since) < titleSettles {
		ctx, cancel := context.WithTimeout(ctx, titleTimeout)
		defer cancel()
		if text, err := tab.Title(ctx); err == nil {
			known.text = text
		}
	}
	return known
}

func browserOf(s *session.Session) string {
	switch settings := s.Settings(); {
	case session.UsesExtension(settings):
		return "extension"
	case settings.CDP != "":
		return "attached"
	case settings.Headed:
		return "window"
	}
	return "headless"
}
