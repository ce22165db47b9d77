package policy

import (
	"path"
	"slices"
	"strings"
)

// The rules see a command's arguments and never its standard input, which a shell or an interpreter
// would run. So input goes only to a program that cannot do more with it than the rules already allow.

const (
	// These never read standard input.
	inputIgnorers = `uname uptime whoami id df free ps ls stat du systemctl journalctl echo printf printenv hostname pwd
		true false sleep mkdir touch ss`
	// These treat it as data.
	dataFilters = `cat tee head tail grep wc sort uniq cut tr base64 md5sum sha1sum sha256sum sha512sum cmp diff
		egrep fgrep zgrep zegrep zfgrep tac nl gzip gunzip zcat bzip2 xz zstd`
	// These run it as code or commands, or start any program with it. A version after the name is ignored.
	interpreters = `sh ash bash dash ksh mksh zsh csh tcsh fish rbash pwsh busybox python pypy ipython perl ruby irb node nodejs deno bun
		php lua luajit tclsh expect guile r rscript julia jshell awk gawk mawk sed ed ex vi vim nvim emacs make gdb
		psql mysql mariadb sqlite redis-cli mongo mongosh ftp sftp ssh at batch crontab
		xargs parallel env sudo doas su runuser nice ionice nohup setsid stdbuf time timeout flock chroot nsenter unshare
		script find docker podman kubectl systemd-run`
)

func isAmong(names, command string) bool {
	name := strings.ToLower(path.Base(command))
	known := strings.Fields(names)
	return slices.Contains(known, name) || slices.Contains(known, strings.TrimRight(name, "0123456789."))
}

// IgnoresStdin reports whether the command is known not to read standard input, which can then be
// left to the caller, as a `while read` loop needs.
func (g *Group) IgnoresStdin(r Request) bool {
	if slices.Contains(g.StdinAllow, r.Command) || slices.ContainsFunc(r.Args, mayNameStdin) {
		return false
	}
	if isAmong(inputIgnorers, r.Command) {
		return true
	}
	name := path.Base(r.Command)
	files, _, _ := filesOpened(name, r.Args) // none if the options are unknown
	if isGrep(name) && slices.ContainsFunc(r.Args, mayBeFileOption) {
		return false // the files may be those of its patterns
	}
	return len(files) > 0 && !slices.Equal(files, []string{"."})
}

func mayNameStdin(arg string) bool {
	return strings.HasSuffix(arg, "-") && arg != "--" || strings.Contains(arg, "stdin") || strings.Contains(arg, "/fd/")
}

func mayBeFileOption(arg string) bool {
	return strings.HasPrefix(arg, "-") && strings.Contains(arg, "f")
}

// JudgeStdin refuses standard input to a command that the other rules allow, unless it is safe to give.
func (g *Group) JudgeStdin(r Request) *Refusal {
	const remedy = "a person can list it under stdin_allow"
	_, hasRules := g.program(r.Command)
	switch {
	case r.PTY:
		return refuse("enable_pty", "a terminal would echo and edit standard input; run the command without one")
	case slices.Contains(g.StdinAllow, r.Command):
		return nil
	case r.Shell || isAmong(interpreters, r.Command):
		return refuse("stdin_allow", "%s could run its standard input, which no rule sees; %s", r.Command, remedy)
	case hasRules && !isAmong(dataFilters, r.Command):
		return refuse("stdin_allow", "`programs` limits the arguments of %s, and cannot limit its standard input; %s", r.Command, remedy)
	}
	return nil
}
