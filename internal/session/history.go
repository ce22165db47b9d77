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
	// Concealed is set if it typed into a field whose value is never shown.
	Concealed bool
	// Refused is set if the site answered it with an HTTP error.
	Refused bool
}

// A History is a session's entries, and the flow run that last used it. The zero value is ready to use.
type History struct {
	mu      sync.Mutex
	entries []HistoryEntry
	dropped int
	lastRun string
}

func (h *History) add(entry HistoryEntry) {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.entries = append(h.entries, entry)
	if len(h.entries) > maxHistory {
		h.entries = slices.Delete(h.entries, 0, 1)
		h.dropped++
	}
}

// Entries lists them, oldest first, and says how many before them were dropped.
func (h *History) Entries() (entries []HistoryEntry, dropped int) {
	h.mu.Lock()
	defer h.mu.Unlock()
	return slices.Clone(h.entries), h.dropped
}

// Clear forgets the entries so far.
func (h *History) Clear() {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.entries, h.dropped = nil, 0
}

// LastRun is the id that SetLastRun last gave, or "".
func (h *History) LastRun() string {
	h.mu.Lock()
	defer h.mu.Unlock()
	return h.lastRun
}

// SetLastRun records that a flow run has the session now.
func (h *History) SetLastRun(id string) {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.lastRun = id
}

// Remember is the stage after [Manager.Stage] that writes a session's history.
func (m *Manager) Remember(next command.Handler) command.Handler {
	return func(ctx context.Context, call *command.Call) (any, error) {
		s := m.Serving(call)
		if s == nil || !belongsInHistory(call.Command) {
			return next(ctx, call)
		}
		entry := HistoryEntry{Command: call.Command, Args: call.Args, From: currentURL(s), FromTab: s.CurrentNumber()}
		ctx, log := locator.WithLog(ctx)
		result, err := next(ctx, call)
		var acted action.Result
		if outcome, ok := result.(Acted); ok {
			acted = outcome.Outcome().Result
		}
		if err == nil || acted.Filled > 0 {
			entry.Seen, entry.Filled, entry.Failed = log.Described, acted.Filled, err != nil
			entry.To, entry.Tab = currentURL(s), s.CurrentNumber()
			entry.Message = textfmt.Shorten(acted.Message, 2000)
			entry.OpensDialog, entry.Refused = acted.OpensDialog(), acted.Rejection() != nil
			entry.Concealed = acted.Concealed
			if len(acted.Steps) > 0 {
				entry.Answered = acted.Steps[0].Dialog
			}
			s.History.add(entry)
		}
		return result, err
	}
}

func belongsInHistory(cmd *command.Command) bool {
	if cmd.History == command.HistoryByEffect {
		return cmd.Toolset != "" && cmd.Effect != command.Read
	}
	return cmd.History == command.AlwaysInHistory
}

func currentURL(s *Session) string {
	if current := s.Current(); current != nil {
		return current.URL()
	}
	return ""
}
