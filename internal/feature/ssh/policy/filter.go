package policy

import (
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/deckhand/deckhand/internal/base/errcode"
	"github.com/deckhand/deckhand/internal/command"
)

// A Refusal names the rule that stops a command, and what is allowed instead.
type Refusal struct{ Rule, Reason string }

func refuse(rule, format string, args ...any) *Refusal {
	return &Refusal{Rule: rule, Reason: fmt.Sprintf(format, args...)}
}

// Err is the refusal as a caller sees it.
func (r *Refusal) Err() error {
	return errcode.Errorf(errcode.SecurityDeny, "refused by %s: %s", r.Rule, r.Reason)
}

// A Verdict is the filter's answer: a refusal, or the rule that allows and what the host must still check.
type Verdict struct {
	Refusal   *Refusal
	AllowedBy string
	Confinement
}

// Judge applies the rules in their order to a request whose shape was checked.
func (g *Group) Judge(r Request) Verdict {
	verdict := Verdict{AllowedBy: "allow_shell_for"}
	if !r.Shell {
		verdict.AllowedBy = g.allowedBy(r.Command)
	}
	for _, step := range []func() *Refusal{
		func() *Refusal { return g.denied(r.Command) },
		func() *Refusal { return g.deniedArgument(r.Args) },
		func() *Refusal { return climbing(r.Command, r.Dir) },
		func() *Refusal { return g.deniedPTY(r.PTY) },
		func() *Refusal { return g.deniedShell(r) },
		func() *Refusal { return g.unlisted(r) },
		func() *Refusal { return verdict.confineDir(g, r.Dir) },
		func() *Refusal { return verdict.confineFiles(g, r) },
		func() *Refusal { return g.deniedVariable(r.Env) },
	} {
		if refusal := step(); refusal != nil {
			// The host will not be asked, so an earlier rule is judged by spelling.
			if earlier := verdict.BySpelling(); earlier != nil {
				refusal = earlier
			}
			refusal.Reason += g.Advice(r)
			return Verdict{Refusal: refusal}
		}
	}
	return verdict
}

// Advice names the way to do what a refused caller seems to have meant.
func (g *Group) Advice(r Request) string {
	switch {
	case path.Base(r.Command) == "sudo" && g.Sudo.Enabled:
		return ". Leave sudo out: it is put in front of " + list(slices.Concat(g.Sudo.Commands, g.Sudo.CommandRegex.Strings()))
	case path.Base(r.Command) == "sudo":
		return ". Leave sudo out: it is put in front of the commands that a person lists under sudo.commands"
	case r.Command == "cd":
		return ". In place of cd, give working_dir"
	case slices.ContainsFunc(r.Args, func(arg string) bool { return arg == "|" || arg == "&&" || r.Shell && strings.Contains(arg, "|") }):
		return ". " + pipelineAdvice()
	}
	return ""
}

func pipelineAdvice() string {
	return "For |, && or globs, give the whole line to " + command.Mention("ssh run")
}

// JudgeScript applies the rules that hold for a script too. Its text is the owner's, so it needs
// no place on the allow-list; the values are the caller's.
func (g *Group) JudgeScript(program string, values []string, pty bool) *Refusal {
	if refusal := g.denied(program); program != "" && refusal != nil {
		return refusal
	}
	if refusal := g.deniedArgument(values); refusal != nil {
		return refusal
	}
	return g.deniedPTY(pty)
}

func (g *Group) denied(name string) *Refusal {
	if slices.Contains(g.DenyExact, name) || slices.Contains(g.DenyExact, path.Base(name)) {
		return refuse("denylist_exact", "%s is denied; %s", name, g.allowed())
	}
	for _, spelling := range []string{name, path.Base(name)} {
		if pattern := g.DenyRegex.Match(spelling); pattern != nil {
			return refuse("denylist_regex", "%s matches `%s`; %s", name, pattern, g.allowed())
		}
	}
	return nil
}

func (g *Group) deniedArgument(args []string) *Refusal {
	for _, arg := range args {
		if pattern := g.ArgDenyRegex.Match(arg); pattern != nil {
			return refuse("arg_deny_regex", "the argument %.80q matches `%s`; leave it out", arg, pattern)
		}
	}
	return climbing(args...)
}

// climbing also finds the ".." that starts an option's value, as in --file=../x and -f../x.
func climbing(words ...string) *Refusal {
	for _, word := range words {
		elements := strings.FieldsFunc(word, func(r rune) bool { return r == '/' || r == '=' })
		attached := strings.HasPrefix(word, "-") && strings.TrimLeft(elements[0][1:], letters) == ".."
		if attached || slices.Contains(elements, "..") {
			return refuse("the rule against `..`", "%.80q has a `..` path element; give the absolute path instead", word)
		}
	}
	return nil
}

func (g *Group) deniedPTY(wanted bool) *Refusal {
	if wanted && !g.EnablePTY {
		return refuse("enable_pty", "this host gives no terminal; run the command without one")
	}
	return nil
}

func (g *Group) deniedShell(r Request) *Refusal {
	switch listed := slices.Contains(g.AllowShellFor, r.Command); {
	case r.Shell && !listed:
		return refuse("allow_shell_for", "use_shell is not allowed for %s, only for: %s", r.Command, list(g.AllowShellFor))
	case listed && !r.Shell:
		return refuse("allow_shell_for", "%s runs only with use_shell", r.Command)
	case !r.Shell:
		return nil
	}
	for _, arg := range r.Args {
		if strings.ContainsAny(arg, ";&|<>`\n") || strings.Contains(arg, "$(") {
			return refuse("allow_shell_for",
				"the argument %.80q holds a shell operator (; & | < > $( ` or a newline); run one simple command a call", arg)
		}
	}
	return nil
}

func (g *Group) allowedBy(name string) string {
	if slices.Contains(g.AllowExact, name) {
		return "allowlist_exact"
	}
	if pattern := g.AllowRegex.Match(name); pattern != nil {
		return "allowlist_regex `" + pattern.String() + "`"
	}
	return ""
}

func (g *Group) unlisted(r Request) *Refusal {
	if !r.Shell && g.allowedBy(r.Command) == "" {
		return refuse("allowlist_exact and allowlist_regex", "%s is on neither; %s", r.Command, g.allowed())
	}
	if program, ruled := g.program(r.Command); ruled {
		if err := program.check(r.Args); err != nil {
			return refuse("programs."+path.Base(r.Command), "%v", err)
		}
	}
	return nil
}

func (g *Group) allowed() string {
	names := slices.Clone(g.AllowExact)
	for _, pattern := range g.AllowRegex.Strings() {
		names = append(names, "`"+pattern+"`")
	}
	return "allowed: " + list(names)
}

func (g *Group) deniedVariable(env map[string]string) *Refusal {
	for _, key := range slices.Sorted(maps.Keys(env)) {
		if !slices.Contains(g.EnvAllowKeys, key) {
			return refuse("env_allow_keys", "the variable %.80q may not be set; allowed: %s", key, list(g.EnvAllowKeys))
		}
	}
	return nil
}
