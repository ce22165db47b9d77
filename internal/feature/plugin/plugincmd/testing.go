package plugincmd

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/deckhand/deckhand/internal/base/errcode"
	"github.com/deckhand/deckhand/internal/base/textfmt"
	"github.com/deckhand/deckhand/internal/command"
	"github.com/deckhand/deckhand/internal/feature/plugin/recording"
)

const maxDifferences = 10

type testParams struct {
	Name   string `json:"name" is:"required" help:"the plugin, or its folder"`
	Live   bool   `json:"live" help:"run the examples against the site, and compare their fields with the recording's"`
	Record bool   `json:"record" help:"run the examples against the site, and make that the recording"`
	Yes    bool   `json:"yes" alias:"y" help:"let a plugin that is not installed use its site's logins"`
}

func (t *Toolset) test(ctx context.Context, call *command.Call, p testParams) (report, error) {
	subject, err := t.subjectOf(ctx, call, p.Name)
	if err != nil {
		return report{}, err
	}
	defer subject.forgetScratch()
	if (p.Live || p.Record) && !p.Yes {
		if err := subject.withholdLogins(); err != nil {
			return report{}, err
		}
	}
	if p.Record {
		always := func(recording.Request) bool { return true }
		return subject.record(ctx, origin{maySend: always, masker: recording.NewMasker(call.Redactor)})
	}
	recorded, err := recording.Read(subject.dir)
	switch {
	case errors.Is(err, fs.ErrNotExist) && p.Live:
		recorded = &recording.Recording{}
	case errors.Is(err, fs.ErrNotExist):
		return report{}, errcode.Errorf(errcode.NotFound, "%s has no %s; make one with `deckhand plugin test %[1]s --record`",
			p.Name, recording.File)
	case err != nil:
		return report{}, errcode.Invalid("the %s of %s cannot be read: %v; make it anew with --record", recording.File, p.Name, err)
	}
	if p.Live {
		return subject.runAll("against the site", func(e example) []string { return subject.compareLive(ctx, e, recorded) })
	}
	return subject.runAll("against the recording", func(e example) []string {
		data, problems := subject.replay(ctx, e, recorded)
		if before, has := recorded.Results[e.line]; !has {
			return []string{"it has not been recorded; add it with --record"}
		} else if len(problems) == 0 {
			return recording.ValueChanges(before, data)
		}
		return problems
	})
}

func (s *subject) compareLive(ctx context.Context, e example, recorded *recording.Recording) []string {
	got, err := s.run(ctx, e, nil)
	if err != nil {
		return []string{describe(err)}
	}
	problems := got.misfits
	if before, has := recorded.Results[e.line]; has {
		for _, change := range recording.FieldChanges(before, got.data) {
			if !slices.Contains(problems, change) {
				problems = append(problems, change)
			}
		}
	}
	return problems
}

func (s *subject) replay(ctx context.Context, e example, recorded *recording.Recording) (data json.RawMessage, problems []string) {
	player := &recording.Player{Known: recorded.Exchanges}
	got, err := s.run(ctx, e, player)
	if err == nil {
		return recording.NewMasker(s.call.Redactor).JSON(got.data), got.misfits
	}
	problems = []string{describe(err)}
	for _, missed := range player.Missed() {
		if !strings.Contains(problems[0], missed) {
			problems = append(problems, missed+" is not in the recording")
		}
	}
	return nil, problems
}

// An origin is where a new recording's traffic comes from: exchanges that have been seen already, and else the site.
type origin struct {
	known   []recording.Exchange
	maySend func(recording.Request) bool
	masker  *recording.Masker
}

// record replaces the recording if every example succeeds, first at the origin and then on the masked traffic.
// The results are those of the replay, so that a test finds them again.
func (s *subject) record(ctx context.Context, from origin) (report, error) {
	var exchanges []recording.Exchange
	ran, err := s.runAll("against the site", func(e example) []string {
		player := &recording.Player{Known: from.known, MaySend: from.maySend, Masker: from.masker}
		got, err := s.run(ctx, e, player)
		exchanges = append(exchanges, player.Used()...)
		if err != nil {
			return []string{describe(err)}
		}
		return got.misfits
	})
	if err != nil {
		return ran, err
	}
	made := &recording.Recording{Made: time.Now(), Exchanges: from.masker.Exchanges(exchanges), Results: map[string]json.RawMessage{}}
	defer s.forgetScratch()
	ran, err = s.runAll("against the new recording", func(e example) (problems []string) {
		made.Results[e.line], problems = s.replay(ctx, e, made)
		return problems
	})
	if err == nil {
		err = made.Write(s.dir)
		ran.recorded = filepath.Join(s.dir, recording.File)
	}
	return ran, err
}

func describe(err error) string {
	return fmt.Sprintf("%s: %s", errcode.Of(err), errcode.From(err).Message)
}

func (s *subject) runAll(against string, check func(example) []string) (report, error) {
	r := report{against: against, Examples: []verdict{}, Untested: s.untested}
	failed := 0
	for _, e := range s.examples {
		s.call.Report(command.Progress{Message: e.line})
		problems := check(e)
		if more := len(problems) - maxDifferences; more > 0 {
			problems = append(problems[:maxDifferences], fmt.Sprintf("and %d more", more))
		}
		r.Examples = append(r.Examples, verdict{e.line, len(problems) == 0, problems})
		failed += min(len(problems), 1)
	}
	switch {
	case len(s.examples) == 0:
		return r, errcode.Errorf(errcode.NotFound, "there is nothing to test; give a command `effect: 'read'` and `examples`")
	case failed > 0:
		return r, errcode.Errorf(errcode.CheckFailed, "%d of %s failed %s", failed, textfmt.Count(len(s.examples), "example"), against)
	}
	return r, nil
}

type verdict struct {
	Example     string   `json:"example"`
	OK          bool     `json:"ok"`
	Differences []string `json:"differences,omitempty"`
}

// A report is how a plugin's examples ended.
type report struct {
	Examples []verdict `json:"examples"`
	// Untested are the commands that write, or that have no example.
	Untested []string `json:"untested,omitempty"`

	against, recorded string
}

func (r report) GotSomewhere() bool { return len(r.Examples) > 0 }

func (r report) failed() (failed []verdict) {
	for _, v := range r.Examples {
		if !v.OK {
			failed = append(failed, v)
		}
	}
	return failed
}

func (r report) Text() string {
	var lines []string
	for _, v := range r.Examples {
		if v.OK {
			lines = append(lines, "ok    "+v.Example)
		} else {
			lines = append(lines, "FAIL  "+v.Example, indent(textfmt.ForTerminal(strings.Join(v.Differences, "\n"))))
		}
	}
	if r.Untested != nil {
		lines = append(lines, "not run, since they write or have no example: "+strings.Join(r.Untested, ", "))
	}
	if r.failed() == nil {
		lines = append(lines, fmt.Sprintf("%s passed %s", textfmt.Count(len(r.Examples), "example"), r.against))
	}
	if r.recorded != "" {
		lines = append(lines, "wrote "+r.recorded)
	}
	return strings.Join(lines, "\n")
}
