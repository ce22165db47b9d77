package session

import (
	"context"
	"encoding/json"
	"net/url"
	"slices"
	"sync"
	"time"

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
	Began   time.Time
	// Seen describes its targets, by selector or by "@" and the number.
	Seen map[string]locator.Described
	// Failed is set on a fill that stopped after Filled fields, and with Unsure on a call that failed after the page had had
	// its input. Other failures are not kept.
	Failed, Unsure bool
	Filled         int
	// Chosen are the values that it picked from lists.
	Chosen []string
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
	// Notices are the short texts that it brought.
	Notices []string
	// Effects came while it ran, and Ambient are the writes that the pages sent by themselves since the entry before.
	Effects
	Ambient []Write
	// Sent is set if it sent a message over a socket, and Pending if the answer to anything was still to come.
	Sent, Pending bool
	// Asked is set if it set off any request for data.
	Asked bool
	// Loaded is set if it brought a new document.
	Loaded bool
	// Readdressed is set if the page took another address in place of its own, with no new entry in the tab's history.
	Readdressed bool
	// After names what parts it from the entry before, such as "a close". Replayed is set on a step of a flow run.
	After    string
	Replayed bool
}

// A History is a session's entries, and the flow run that last used it. The zero value is ready to use.
type History struct {
	mu      sync.Mutex
	entries []HistoryEntry
	dropped int
	lastRun string
	running bool
	after   string    // for the next entry
	ended   time.Time // of the last entry

	readings      []Reading
	readingsBytes int
}

func (h *History) add(entry HistoryEntry) {
	h.mu.Lock()
	defer h.mu.Unlock()
	entry.After, entry.Replayed = h.after, h.running
	h.entries, h.after, h.ended = append(h.entries, entry), "", time.Now()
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
	h.entries, h.dropped, h.readings, h.readingsBytes = nil, 0, nil, 0
}

// LastRun is the id that BeginRun was last given, or "".
func (h *History) LastRun() string {
	h.mu.Lock()
	defer h.mu.Unlock()
	return h.lastRun
}

// BeginRun records that a flow run has the session, until end is called.
func (h *History) BeginRun(id string) (end func()) {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.lastRun, h.running = id, true
	return func() {
		h.mu.Lock()
		defer h.mu.Unlock()
		h.running, h.after = false, "a flow run"
	}
}

// Mark notes that what follows may be another job, since something such as "a close" came between.
func (h *History) Mark(what string) {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.after = what
}

func (h *History) lastEnded() time.Time {
	h.mu.Lock()
	defer h.mu.Unlock()
	return h.ended
}

// Remember is the stage after [Manager.Stage] that writes a session's history.
func (m *Manager) Remember(next command.Handler) command.Handler {
	return func(ctx context.Context, call *command.Call) (any, error) {
		s := m.Serving(call)
		if s == nil || !belongsInHistory(call.Command) {
			return next(ctx, call)
		}
		entry := HistoryEntry{Command: call.Command, Args: call.Args, From: currentURL(s), FromTab: s.CurrentNumber()}
		entry.Ambient = s.EffectsSince(s.History.lastEnded()).Writes
		entry.Began = time.Now()
		ctx, log := locator.WithLog(ctx)
		result, err := next(ctx, call)
		var acted action.Result
		if outcome, ok := result.(Acted); ok {
			acted = outcome.Outcome().Result
		}
		entry.Failed, entry.Unsure = err != nil, acted.FailedAfterInput() != nil && call.Command.Replay != command.Navigates
		if entry.Failed && !entry.Unsure && acted.Filled == 0 {
			return result, err
		}
		if call.Command.Replay == command.Clicks && err == nil && acted.Dialog == nil && acted.Navigation == nil {
			log.NoteToggles(ctx)
		}
		entry.Seen, entry.To, entry.Tab, entry.Effects = log.Described, currentURL(s), s.CurrentNumber(), s.EffectsSince(entry.Began)
		entry.noteResult(acted)
		entry.Readdressed = !entry.Loaded && entry.Tab == entry.FromTab && entry.To != entry.From && !cameFrom(ctx, s, entry.From)
		s.History.add(entry)
		return result, err
	}
}

func (e *HistoryEntry) noteResult(acted action.Result) {
	e.Filled, e.Concealed = acted.Filled, acted.Concealed
	if failed := acted.FailedAfterInput(); failed != nil && failed.Kind == action.Fill {
		e.Filled++
	}
	for _, step := range acted.Steps {
		if step.Kind == action.Select {
			e.Chosen = append(e.Chosen, step.Values...)
		}
	}
	e.Message, e.Notices = textfmt.Shorten(acted.Message, 2000), acted.Notices
	e.OpensDialog, e.Refused, e.Loaded = acted.OpensDialog(), acted.Rejection() != nil, acted.Navigation != nil
	e.Sent, e.Pending = acted.Delivery.Sent, acted.Delivery.Unanswered || acted.Delivery.Working
	for _, request := range acted.Requests {
		if address, err := url.Parse(request.URL); err == nil && request.Background {
			e.Ambient = append(e.Ambient, Write{Method: request.Method, Path: EndpointOf(address)})
		}
		e.Asked = e.Asked || !request.Background
		e.Pending = e.Pending || !request.Background && request.Status == 0 && !request.Ended
	}
	if len(acted.Steps) > 0 {
		e.Answered = acted.Steps[0].Dialog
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

// cameFrom reports whether the current tab's previous history entry has that address.
func cameFrom(ctx context.Context, s *Session, address string) bool {
	current := s.Current()
	if current == nil {
		return false
	}
	history, err := current.History(ctx)
	previous, exists := history.At(-1)
	return err == nil && exists && previous.URL == address
}
