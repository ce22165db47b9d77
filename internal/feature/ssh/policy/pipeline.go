package policy

import (
	"path"
	"slices"
	"strings"
)

// A Stage is one command of a pipeline, with its globs expanded.
type Stage struct {
	Request
	Matches []string // what its globs matched
	IsFed   bool     // it reads the output of the stage before
}

// JudgeStage is [Group.Judge], and the rules that keep a pipe or a glob from doing what the stages alone could not.
func (g *Group) JudgeStage(s Stage) Verdict {
	verdict := g.Judge(s.Request)
	if verdict.Refusal != nil {
		return verdict
	}
	if refusal := g.deniedPipe(s); refusal != nil {
		return Verdict{Refusal: refusal}
	}
	for _, match := range s.Matches {
		if !slices.Contains(verdict.Files.Paths, match) {
			verdict.Files.Paths = append(verdict.Files.Paths, match)
		}
	}
	if path.Base(s.Command) == "tee" {
		// Every word that could be a file counts, since BSD's tee takes no option after one.
		first := slices.IndexFunc(s.Args, func(arg string) bool { return !slices.Contains([]string{"-a", "-i", "-p", "--append"}, arg) })
		if first >= 0 {
			verdict.Written.Paths = s.Args[first:]
		}
	}
	if refusal := verdict.withoutRoots(); refusal != nil {
		return Verdict{Refusal: refusal}
	}
	return verdict
}

// JudgeJob holds a job to the rules of a first stage, so that `tee FILE` cannot empty a file outside write_allow.
func (g *Group) JudgeJob(r Request) Verdict { return g.JudgeStage(Stage{Request: r}) }

// deniedPipe is stricter than the rule for a person's input, because here an agent chooses the data,
// and an unknown program may store it or run it.
func (g *Group) deniedPipe(s Stage) *Refusal {
	if !s.IsFed {
		return nil
	}
	if refusal := g.JudgeStdin(s.Request); refusal != nil {
		return refusal
	}
	_, isReader := readerNamed(path.Base(s.Command))
	isHarmless := slices.Contains(strings.Fields(pipeFilters), path.Base(s.Command))
	if !isReader && !isHarmless && !slices.Contains(g.StdinAllow, s.Command) {
		return refuse("stdin_allow", "%s is not known to treat what is piped to it as mere data; a person can list it under stdin_allow",
			s.Command)
	}
	return nil
}

// pipeFilters are those, beside the readers, that neither run their input nor write it to an unchecked file.
const pipeFilters = `tee tr rev md5sum sha1sum sha256sum sha512sum cksum cmp diff comm paste column fold od hexdump strings jq
	gzip gunzip bzip2 true false echo`
