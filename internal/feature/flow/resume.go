package flow

import (
	"context"
	"strings"
	"time"

	"github.com/deckhand/deckhand/internal/base/errcode"
	"github.com/deckhand/deckhand/internal/base/redact"
	"github.com/deckhand/deckhand/internal/command"
	"github.com/deckhand/deckhand/internal/session/secret"
)

// A Resumption says what to do with the step at which a run stopped.
type Resumption int

// The ways to resume.
const (
	AsItStands Resumption = iota // do what is known not to be done
	Repeat
	Skip
)

// Resume goes on with a run that stopped. secrets gives again the values that its record does not hold.
func (h Host) Resume(ctx context.Context, program *Program, record *Record, secrets map[string]any, how Resumption) error {
	switch {
	case record.Status == Running:
		return errcode.Errorf(errcode.Busy, "the run %s is still going", record.ID)
	case len(record.Places) == 0:
		return errcode.Invalid("the run %s has no step left to resume at", record.ID)
	}
	if err := program.checkResumable(record, how); err != nil {
		return err
	}
	if h.Mend != nil && how != Repeat && record.Places[len(record.Places)-1].Stage != Unsent {
		return errcode.Invalid("the step at which the run stopped was sent already; to do it on another element too, add %s",
			command.Option("repeat"))
	}
	for _, place := range record.Places {
		for name, value := range place.Values {
			if strings.Contains(Text(value), redact.Mask) && !program.hasSecret(name) {
				return errcode.Errorf(errcode.Unsupported, "${%s} held a secret, which was not stored, so the run cannot be resumed", name)
			}
		}
	}
	given := map[string]any{}
	for name, value := range secrets {
		if variable := program.Variable(name); variable == nil || variable.Type != Secret {
			return errcode.Invalid("a run resumes with the values that it had; only a secret can be given again, and %q is none", name)
		}
		given[name] = value
	}
	for _, variable := range program.Variables {
		stored := record.Places[0].Values[variable.Name]
		if given[variable.Name] == nil && (variable.Type != Secret || strings.HasPrefix(Text(stored), secret.Prefix)) {
			given[variable.Name] = stored
		}
	}
	values, err := program.Bind(given)
	if err != nil {
		return err
	}
	record.Error, record.Screenshot, record.Finished = nil, "", time.Time{}
	return (&runner{Host: h, program: program, record: record, ahead: record.Places, resuming: how}).run(ctx, values)
}

func (p *Program) hasSecret(name string) bool {
	for _, f := range p.Flows {
		if variable := f.Variable(name); variable != nil && variable.Type == Secret {
			return true
		}
	}
	return false
}
