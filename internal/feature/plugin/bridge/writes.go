package bridge

import (
	"encoding/json"
	"time"

	"github.com/deckhand/deckhand/internal/base/clock"
	"github.com/deckhand/deckhand/internal/base/errcode"
	"github.com/deckhand/deckhand/internal/base/textfmt"
	"github.com/deckhand/deckhand/internal/feature/site"
)

// maxRemembered is the longest that a write stays in the journal.
const maxRemembered = 30 * 24 * time.Hour

// journal is what ctx.writeOnce asks of the account's journal.
func (b *Bridge) journal(op string, raw json.RawMessage) (any, error) {
	args, err := decode[struct {
		Key, ID  string
		Remember float64
		Entry    site.Entry
	}]("writeOnce", raw)
	if err != nil {
		return nil, err
	}
	journal := b.Operation.Account().Journal
	switch op {
	case "find":
		return journal.Find(site.Key(args.Key))
	case "begin":
		if args.Remember < 0 || args.Remember > float64(maxRemembered.Milliseconds()) {
			return nil, errcode.Invalid("a write is remembered for up to 30 days, which are given in milliseconds")
		}
		if err := b.Operation.Writing(); err != nil {
			return nil, err
		}
		entry, err := journal.Begin(site.Key(args.Key), clock.Millis(args.Remember))
		if err == nil {
			b.Writes++
		}
		return entry, err
	case "ids":
		entries, err := journal.Entries()
		var ids []string
		for _, entry := range entries {
			if entry.ID != "" && entry.Key == args.Entry.Key {
				ids = append(ids, entry.ID)
			}
		}
		return ids, err
	case "accept":
		err = journal.Accept(args.Entry, textfmt.Shorten(args.ID, 200))
	default:
		b.Writes--
		err = journal.Withdraw(args.Entry)
	}
	if err != nil { // which must not hide the outcome
		b.Operation.Note("warning: the outcome was not recorded: " + errcode.From(err).Message)
	}
	return nil, nil
}
