package session

import (
	"context"
	"encoding/json"
	"slices"
	"sync"

	"github.com/deckhand/deckhand/internal/base/textfmt"
	"github.com/deckhand/deckhand/internal/command"
	"github.com/deckhand/deckhand/internal/driver/action"
	"github.com/deckhand/deckhand/internal/driver/locator"
	"github.com/deckhand/deckhand/internal/driver/page"
)

const maxHistory = 2000

// A HistoryEntry is a call that changed something, or waited for something. Entries are kept in memory only.
type HistoryEntry struct {
	Command *command.Command
	Args    json.RawMessage
	// Seen describes its targets, by selector or by "@" and the number.
	Seen map[string]locator.Described
	// Failed is set on a fill that stopped after Filled fields. Other failures are not kept.
	Failed bool
	Filled int
	// From and To are the current tab's address before and after, and FromTab and Tab its number.
	From, To     string
	FromTab, Tab int
	// Message is the first line of text that it added to the page.
	Message string
	// OpensDialog is set if it opened a dialog of any kind. Answered is the one that it answered.
	OpensDialog bool
	Answered    *page.Dialog
	// Refused is set if the site answered it with an HTTP error.
	Refused bool
}

type history struct {
	mu      sync.Mutex
	entries []HistoryEntry
	lost    int
	// run is the id of the flow run that last had the session.
	run string
}

func (h *history) add(entry HistoryEntry) {
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.entries = append(h.entries, entry); len(h.entries) > maxHistory {
		h.entries, h.lost = slices.Delete(h.entries, 0, 1), h.lost+1
	}
}

// History lists the session's entries, oldest first, and says how many before them are forgotten.
func (s *Session) History() (entries []HistoryEntry, lost int) {
	s.history.mu.Lock()
	defer s.history.mu.Unlock()
	return slices.Clone(s.history.entries), s.history.lost
}

// LastRun is the id that NoteRun last gave, or "".
func (s *Session) LastRun() string {
	s.history.mu.Lock()
	defer s.history.mu.Unlock()
	return s.history.run
}

// NoteRun says that a flow run has the session now.
func (s *Session) NoteRun(id string) {
	s.history.mu.Lock()
	defer s.history.mu.Unlock()
	s.history.run = id
}

// ClearHistory forgets the entries so far.
func (s *Session) ClearHistory() {
	s.history.mu.Lock()
	defer s.history.mu.Unlock()
	s.history.entries, s.history.lost = nil, 0
}

// Remember is the stage after [Manager.Stage] that writes a session's history.
func (m *Manager) Remember(next command.Handler) command.Handler {
	return func(ctx context.Context, call *command.Call) (any, error) {
		s := m.sessionOf(call)
		if s == nil || !belongsInHistory(call.Command) {
			return next(ctx, call)
		}
		entry := HistoryEntry{Command: call.Command, Args: call.Args, From: s.address(), FromTab: s.CurrentNumber()}
		ctx, log := locator.WithLog(ctx)
		result, err := next(ctx, call)
		var acted action.Result
		if outcome, ok := result.(Acted); ok {
			acted = outcome.Outcome().Result
		}
		if err == nil || acted.Filled > 0 {
			entry.Seen, entry.Filled, entry.Failed, entry.To, entry.Tab = log.Described, acted.Filled, err != nil, s.address(), s.CurrentNumber()
			entry.Message, entry.OpensDialog, entry.Refused = textfmt.Shorten(acted.Message, 2000), acted.OpensDialog(), acted.Rejection() != nil
			if len(acted.Steps) > 0 {
				entry.Answered = acted.Steps[0].Dialog
			}
			s.history.add(entry)
		}
		return result, err
	}
}

// belongsInHistory leaves out mere looks, and the commands whose steps are entries of their own.
func belongsInHistory(cmd *command.Command) bool {
	waits := slices.Contains([]string{"wait", "wait-for-timeout", "frame"}, cmd.Name)
	return !slices.Contains([]string{"", "flows", chromeToolset}, cmd.Toolset) && cmd.Name != "run" && (cmd.Effect != command.Read || waits)
}

// sessionOf opens none for a command that needs none.
func (m *Manager) sessionOf(call *command.Call) *Session {
	if turn, has := call.Session.(*Turn); has {
		return turn.Session
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.sessions[keyOf(NameOf(call.Client), call.Client.Conversation)]
}

func (s *Session) address() string {
	if current := s.Current(); current != nil {
		return current.URL()
	}
	return ""
}
