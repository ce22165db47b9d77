package locator

import (
	"context"
	"maps"
	"slices"
	"strconv"
	"time"

	"github.com/deckhand/deckhand/internal/driver/page"
)

// A Log collects what the targets of one call turned out to be.
type Log struct {
	// Described is by selector, or by "@" and the ref.
	Described map[string]Described

	healed     map[string]Healed
	elements   map[string]page.Element
	firstTried map[string]time.Time
}

type logKey struct{}

// WithLog has the targets that are resolved under the returned context described.
func WithLog(ctx context.Context) (context.Context, *Log) {
	log := newLog()
	return context.WithValue(ctx, logKey{}, log), log
}

func newLog() *Log {
	return &Log{
		Described: map[string]Described{}, healed: map[string]Healed{},
		elements: map[string]page.Element{}, firstTried: map[string]time.Time{},
	}
}

// LogOf returns the context's log, or else a new one that nobody reads.
func LogOf(ctx context.Context) (log *Log, isLogged bool) {
	if log, ok := ctx.Value(logKey{}).(*Log); ok {
		return log, true
	}
	return newLog(), false
}

// HealedTargets lists the described elements that were found although they have changed.
func (l *Log) HealedTargets() (list []Healed) {
	for _, selector := range slices.Sorted(maps.Keys(l.healed)) {
		list = append(list, l.healed[selector])
	}
	return list
}

func (l *Log) describe(ctx context.Context, target Target, element page.Element) {
	key := target.Selector
	if target.Ref != nil {
		key = "@" + strconv.Itoa(*target.Ref)
	}
	if key == "" || l.elements[key] == element {
		return
	}
	if described, err := describeElement(ctx, element); err == nil { // otherwise the action meets the same failure
		l.Described[key], l.elements[key] = described, element
	}
}

func describeElement(ctx context.Context, element page.Element) (Described, error) {
	var sighting Sighting
	if err := element.Call(ctx, &sighting, "sighting"); err != nil {
		return Described{}, err
	}
	return sighting.Describe(element.Doc.Frame.Path()), nil
}

func isConcealed(ctx context.Context, element page.Element) bool {
	var field struct{ Concealed bool }
	return element.Call(ctx, &field, "field") != nil || field.Concealed
}
