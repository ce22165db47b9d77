package flow

import (
	"cmp"
	"strings"
	"testing"

	"github.com/deckhand/deckhand/internal/driver/locator"
	"github.com/deckhand/deckhand/internal/session"
)

func TestFromHistory(t *testing.T) {
	const home = "http://shop.test/"
	registry := testRegistry(t)
	elements := map[string]locator.Described{
		"Name":     {Description: locator.Description{Name: "Name"}},
		"Password": {Description: locator.Description{Name: "Password"}, Concealed: true},
		"Send":     {Description: locator.Description{Name: "Send"}},
		"Gift":     {Description: locator.Description{Name: "Gift"}, Checked: new(true)},
	}
	did := func(name, args string, entry session.HistoryEntry) session.HistoryEntry {
		entry.Command, entry.Args, entry.Seen = registry.Named(name), []byte(args), elements
		entry.From, entry.To, entry.Filled = home, cmp.Or(entry.To, home), 1
		return entry
	}
	fill := func(field, value string) session.HistoryEntry {
		return did("fill", Text(map[string]any{"selector": field, "value": value}), session.HistoryEntry{})
	}
	send := func(entry session.HistoryEntry) session.HistoryEntry {
		return did("click", `{"selector": "Send"}`, entry)
	}
	const filledAnn, sent = `fill {"target":{"name":"Name"},"value":"Ann"}`, `click {"target":{"name":"Send"}}`
	for name, c := range map[string]struct {
		entries []session.HistoryEntry
		// want is the steps after the goto that every flow begins with.
		want, err string
	}{
		"a correction": {entries: []session.HistoryEntry{fill("Name", "Anne"), fill("Name", "Ann")}, want: filledAnn},
		"a refused try": {
			entries: []session.HistoryEntry{fill("Name", "A"), send(session.HistoryEntry{Message: "Invalid name"}), fill("Name", "Ann")},
			want:    filledAnn,
		},
		"a form used twice": {
			entries: []session.HistoryEntry{fill("Name", "Ann"), send(session.HistoryEntry{}), fill("Name", "Ann")},
			want:    filledAnn + "; " + sent + "; " + filledAnn,
		},
		"a message": {entries: []session.HistoryEntry{send(session.HistoryEntry{Message: "Order 17"})},
			want: sent + ` {"message":"Order"}`},
		"a passing message": {entries: []session.HistoryEntry{send(session.HistoryEntry{Message: "Saving"})}, want: sent},
		"a new page": {entries: []session.HistoryEntry{send(session.HistoryEntry{To: home + "o/17"})},
			want: sent + ` {"path":"/o/#"}`},
		"a password": {
			entries: []session.HistoryEntry{fill("Password", "made-up")}, want: `fill {"target":{"name":"Password"},"value":"${password}"}`,
		},
		"typed braces": {entries: []session.HistoryEntry{fill("Name", "${a}")}, want: `fill {"target":{"name":"Name"},"value":"$${a}"}`},
		"a checkbox": {
			entries: []session.HistoryEntry{did("click", `{"selector": "Gift"}`, session.HistoryEntry{})},
			want:    `uncheck {"target":{"name":"Gift"}}`,
		},
		"a lost ref": {entries: []session.HistoryEntry{did("click", `{"index": 7}`, session.HistoryEntry{})}, err: "left the page"},
		"nothing":    {err: "nothing that a flow could repeat"},
	} {
		t.Run(name, func(t *testing.T) {
			f, _, err := FromHistory(c.entries, nil, func(text string) string { return text })
			checkError(t, err, c.err)
			if err != nil {
				return
			}
			var steps []string
			for _, step := range f.Steps {
				steps = append(steps, strings.TrimSpace(step.Command+" "+Text(step.Args)+" "+Text(step.Expect.generic())))
			}
			if got, want := strings.Join(steps, "; "), `goto {"url":"${site}/"}; `+c.want; got != want {
				t.Errorf("got  %s\nwant %s", got, want)
			}
		})
	}
}
