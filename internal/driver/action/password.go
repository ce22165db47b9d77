package action

import (
	"context"
	"time"

	"github.com/deckhand/deckhand/internal/base/redact"
	"github.com/deckhand/deckhand/internal/driver/page"
)

const passwordProbeTimeout = 500 * time.Millisecond

const focusedPassword = `function () {
	let field = document.activeElement;
	while (field?.shadowRoot?.activeElement) field = field.shadowRoot.activeElement;
	const isPassword = field instanceof HTMLInputElement && (field.type === 'password' || field.autocomplete.endsWith('password'));
	return {value: isPassword ? field.value : '', inFrame: !!field && 'contentWindow' in field};
}`

// Passwords tells a redactor, if there is one, what goes into password fields.
type Passwords struct{ Redactor *redact.Redactor }

// NoteFocused follows input that has no target.
func (w Passwords) NoteFocused(ctx context.Context, p *page.Page) {
	if w.Redactor == nil {
		return
	}
	ctx, cancel := context.WithTimeout(ctx, passwordProbeTimeout)
	defer cancel()
	for _, frame := range p.Frames() {
		var focused struct {
			Value   string
			InFrame bool
		}
		_ = frame.Document().Probe(ctx, page.Isolated, focusedPassword, &focused) // a document that is gone has no field
		w.Redactor.ExtendPassword(focused.Value)
		if frame.IsMain() && !focused.InFrame {
			return
		}
	}
}

func (w Passwords) noteValue(f field, value string) {
	if f.Concealed && w.Redactor != nil {
		w.Redactor.AddPassword(value)
	}
}
