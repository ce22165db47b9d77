package page

import (
	"context"
	"slices"
	"time"
)

const passwordProbeTimeout = 500 * time.Millisecond

const focusedPassword = `function () {
	let field = document.activeElement;
	while (field?.shadowRoot?.activeElement) field = field.shadowRoot.activeElement;
	const isPassword = field instanceof HTMLInputElement && (field.type === 'password' || field.autocomplete.endsWith('password'));
	return {value: isPassword ? field.value : '', inFrame: !!field && 'contentWindow' in field};
}`

// maskFocusedPassword tells the redactor what the focused field holds, if it is a password field. It follows input that has no target.
func (p *Page) maskFocusedPassword(ctx context.Context) {
	if p.options.Redactor == nil || p.Dialog() != nil {
		return
	}
	ctx, cancel := context.WithTimeout(ctx, passwordProbeTimeout)
	defer cancel()
	main := p.mainDocument()
	inner := locked(p, func() (documents []*document) {
		for _, f := range p.main.below() {
			documents = append(documents, f.doc)
		}
		return slices.DeleteFunc(documents, func(d *document) bool { return d == main })
	})
	for _, d := range append([]*document{main}, inner...) {
		var focused struct {
			Value   string
			InFrame bool
		}
		_ = d.probe(ctx, Isolated, focusedPassword, &focused, nil) // a document that is gone has no field
		p.options.Redactor.ExtendPassword(focused.Value)
		if d == main && !focused.InFrame {
			return
		}
	}
}

// maskPassword tells the redactor what goes into a password field.
func (p *Page) maskPassword(f field, value string) {
	if f.Concealed && p.options.Redactor != nil {
		p.options.Redactor.AddPassword(value)
	}
}
