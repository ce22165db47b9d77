package remote

import (
	"strings"
	"sync"
	"unicode/utf8"
)

// output collects both streams up to one limit, in whole characters, and drops the rest.
type output struct {
	mu        sync.Mutex
	room      int
	truncated bool
	raw       bool
	replaced  bool
	secrets   []string
	report    func(text string, isStderr bool)
	stdout    stream
	stderr    stream
}

type stream struct {
	*output
	kept    strings.Builder
	pending string // the start of a character or of a secret, whose rest may follow
}

func newOutput(c *Command) *output {
	o := &output{room: c.MaxOutput, raw: c.Raw, secrets: c.Secrets, report: c.Report}
	o.stdout.output, o.stderr.output = o, o
	return o
}

// Write never fails, because a stream that is not drained stalls the command.
func (s *stream) Write(chunk []byte) (int, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if !s.truncated {
		text := s.pending + string(chunk)
		end := s.cut(text, len(text))
		s.pending = text[end:]
		s.keep(text[:end])
	}
	return len(chunk), nil
}

func (s *stream) keep(text string) {
	// Replaced before they are counted, or binary output would triple on its way into JSON.
	if !s.raw && !utf8.ValidString(text) {
		text, s.replaced = strings.ToValidUTF8(text, "\ufffd"), true
	}
	if len(text) > s.room {
		text, s.truncated = text[:s.cut(text, s.room)], true
	}
	s.room -= len(text)
	s.kept.WriteString(text)
	if s.report != nil && text != "" {
		s.report(text, s == &s.stderr)
	}
}

// cut returns the last place up to end that splits no character, and no secret: half of one would
// not be recognised, and so not masked.
func (o *output) cut(text string, end int) int {
	for start := end - 1; start >= max(0, end-utf8.UTFMax); start-- {
		if utf8.RuneStart(text[start]) {
			if !utf8.FullRuneInString(text[start:end]) {
				end = start
			}
			break
		}
	}
	for _, secret := range o.secrets {
		for length := min(len(secret)-1, end); length > 0; length-- {
			rest := text[end-length:]
			if strings.HasPrefix(rest, secret) || strings.HasPrefix(secret, rest) {
				return o.cut(text, end-length)
			}
		}
	}
	return end
}

// finish returns what was kept. Whatever comes later is dropped.
func (o *output) finish() Result {
	o.mu.Lock()
	defer o.mu.Unlock()
	for _, s := range []*stream{&o.stdout, &o.stderr} {
		if !o.truncated {
			s.keep(s.pending)
		}
	}
	result := Result{Stdout: o.stdout.kept.String(), Stderr: o.stderr.kept.String(), Truncated: o.truncated, Replaced: o.replaced}
	o.truncated = true
	return result
}
