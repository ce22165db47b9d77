package remote

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/deckhand/deckhand/internal/base/errcode"
	"github.com/deckhand/deckhand/internal/feature/ssh/policy"
	"github.com/deckhand/deckhand/internal/feature/ssh/shell"
)

// sshd hands a command to the login shell, and no quoting is exact in all of them. So the login
// shell sees only a line that starts /bin/sh, and /bin/sh runs the wrapper written here. The
// wrapper checks paths, reports on one line what it will do, and then runs the command.

// What the wrapper reports, each followed by a number.
const (
	reportStarted        = "started"         // the process id of the wrapper, which leads the process group
	reportDirOutside     = "dir-outside"     // 0
	reportFileOutside    = "file-outside"    // the index of the file
	reportWrittenOutside = "written-outside" // likewise
	reportNoDir          = "no-dir"          // 0
)

// Paths end with "/." so that a final newline in a name survives, and prefixes are whole elements.
// A file that does not exist is judged by the nearest folder that does, and by the names that gzip would try in its place.
const pathFunctions = `dh_real() { command -p readlink -f -- "$1" && echo /.; }
dh_inside() {
	dh_path=$1; shift
	case $dh_path in /*) ;; *) dh_path=$PWD/$dh_path;; esac
	until [ -e "$dh_path" ] || [ -L "$dh_path" ]; do dh_path=${dh_path%/*}; dh_path=${dh_path:-/}; done
	dh_path=$(dh_real "$dh_path") || return 1
	case $dh_path in */` + askpassPrefix + `*) return 1;; esac
	for dh_root do
		[ -n "$dh_root" ] || continue
		dh_root=${dh_root%?/.}
		case ${dh_path%?/.}/ in "${dh_root%/}"/*) return 0;; esac
	done
	return 1
}
dh_opens() {
	dh_name=$1; shift
	[ -e "$dh_name" ] || for dh_suffix in .gz .z -z _z -gz .Z; do
		[ ! -L "$dh_name$dh_suffix" ] || dh_inside "$dh_name$dh_suffix" "$@" || return 1
	done
	dh_inside "$dh_name" "$@"
}
`

// killTree ends a process group, and first those of its descendants that have left it.
func killTree(leader, group string) string {
	const strays = `{ up[$1] = $2; group[$1] = $3 } END { for (p in up) if (group[p] != g) ` +
		`for (q = up[p]; q > 1 && (q in up); q = up[q]) if (group[q] == g) { print p; break } }`
	return "kill -s KILL $(command -p ps -A -o pid= -o ppid= -o pgid= | command -p awk -v g=" + leader + " '" + strays + "'); " +
		"kill -s KILL -- " + group
}

// wrapper is one compound command, so that nothing runs unless all of it arrived.
func (c *Command) wrapper(token string) string {
	var w strings.Builder
	// The shell's own remarks, such as "Killed", are not the command's output.
	w.WriteString("{ exec 4>&2 2>/dev/null\n")
	c.writeChecks(&w, token)
	started := report(token, reportStarted, "$$") + "\n"
	if c.Script != "" || len(c.Stages) == 0 {
		// A script is brief, and must not be cut off when our end closes, since it may have started a job.
		w.WriteString("exec </dev/null\n" + started + c.Script + "\nexit\n}\n")
		return w.String()
	}
	run := "exec 2>&4 3<&- 4>&-; "
	if c.MergeStderr {
		run = "exec 2>&1 3<&- 4>&-; "
	}
	setUp, pipeline, cleanUp := c.pipeline()
	if c.PTY {
		w.WriteString(started + run + pipeline + "\n}\n")
		return w.String()
	}
	w.WriteString(setUp)
	if c.Stdin == nil {
		// The watcher acts when our end of standard input closes: on a time-out, and also if we die.
		w.WriteString("exec 3<&0 </dev/null\n{ read -r dh_line <&3; " + cleanUp + killTree("$$", "0") + "; } >/dev/null 4>&- &\n")
	} else {
		// Standard input is the command's, so the watcher polls our sshd process, which ends with the connection.
		w.WriteString("{ kill -0 $PPID || exit; while kill -0 $PPID; do command -p sleep 1; done; " +
			cleanUp + killTree("$$", "0") + "; } </dev/null >/dev/null 4>&- &\n")
	}
	w.WriteString(started + "(" + run + pipeline + ")\ndh_status=$?; kill -s KILL $!; " + cleanUp + "wait; exit $dh_status\n}\n")
	return w.String()
}

// pipeline writes the stages, and what sudo's password needs before and after them.
func (c *Command) pipeline() (setUp, pipeline, cleanUp string) {
	for _, key := range slices.Sorted(maps.Keys(c.Env)) {
		pipeline += "export " + shell.Quote(key+"="+c.Env[key]) + "; "
	}
	password := askpass{password: c.Sudo.Password}
	var stages []string
	for _, stage := range c.Stages {
		stages = append(stages, password.exec(stage))
	}
	if len(stages) == 1 {
		return password.setUp(), pipeline + stages[0], password.cleanUp()
	}
	return password.setUp(), pipeline + "(" + strings.Join(stages, ") | (") + ")", password.cleanUp()
}

func report(token, what string, number any) string {
	return fmt.Sprintf(`echo "%s %s %v"`, token, what, number)
}

// writeChecks enters the working directory, and exits with a report if a path lies outside its folders.
func (c *Command) writeChecks(w *strings.Builder, token string) {
	refuse := func(what string, number any) string { return "{ " + report(token, what, number) + "; exit; }\n" }
	confined := c.Confined
	if confined.Dir.Paths != nil || confined.Files.Paths != nil || confined.Written.Paths != nil {
		w.WriteString(pathFunctions)
	}
	dirRoots, fileRoots := resolveRoots(w, "dh_dir", confined.Dir), resolveRoots(w, "dh_file", confined.Files)
	writtenRoots := resolveRoots(w, "dh_written", confined.Written)
	if dir := shell.Quote(c.Dir); confined.Dir.Paths != nil {
		// Checked from inside, a link cannot be swapped between the check and the use.
		w.WriteString("if cd -P -- " + dir + "; then dh_inside ." + dirRoots + " || " + refuse(reportDirOutside, 0))
		w.WriteString("else dh_inside " + dir + dirRoots + " || " + refuse(reportDirOutside, 0) + refuse(reportNoDir, 0) + "fi\n")
	} else if c.Dir != "" {
		w.WriteString("cd -P -- " + fromHome(c.Dir) + " || " + refuse(reportNoDir, 0))
	}
	check := func(files []string, roots, outside string) {
		if files != nil {
			w.WriteString("dh_index=0; for dh_file in " + shell.QuoteAll(files) + "; do\n")
			w.WriteString(`dh_opens "$dh_file"` + roots + " || " + refuse(outside, "$dh_index"))
			w.WriteString("dh_index=$((dh_index + 1)); done\n")
		}
	}
	check(confined.Files.Paths, fileRoots, reportFileOutside)
	check(confined.Written.Paths, writtenRoots, reportWrittenOutside)
}

// resolveRoots writes assignments, and returns the words that expand to the resolved folders.
func resolveRoots(w *strings.Builder, prefix string, rule policy.PathRule) (words string) {
	if rule.Paths == nil {
		return ""
	}
	for i, root := range rule.Roots {
		fmt.Fprintf(w, "%s%d=$(dh_real %s)\n", prefix, i, fromHome(root))
		words += fmt.Sprintf(` "$%s%d"`, prefix, i)
	}
	return words
}

// fromHome quotes a path of the owner's, in which ~ is the login directory on the host.
func fromHome(path string) string {
	if path == "~" || strings.HasPrefix(path, "~/") {
		return `"$HOME"` + shell.Quote(path[1:])
	}
	return shell.Quote(path)
}

// delivery returns the line for the login shell, and what to send on standard input.
func (c *Command) delivery(token string) (line, input string, err error) {
	switch {
	case c.Verbatim != "":
		return c.Verbatim, "", nil
	case !c.PTY:
		return "exec /bin/sh", c.wrapper(token), nil
	case c.Sudo.Password != "" && c.isElevated():
		return "", "", errcode.Invalid("on a terminal, sudo's password would be on a command line; run the command without one")
	}
	// A terminal would echo and edit the wrapper, so it goes in the line.
	line = portableLine(c.wrapper(token))
	if len(line) > policy.MaxLineBytes {
		return "", "", errcode.Invalid("the command line is too long to run on a terminal; run it without one")
	}
	return line, "", nil
}

// portableLine runs script in /bin/sh, and holds no character that any login shell alters in single quotes.
func portableLine(script string) string {
	var encoded strings.Builder
	for _, c := range []byte(script) {
		if c == ' ' || c != '%' && c != '-' && c < 0x80 && shell.IsPlain(string(rune(c))) {
			encoded.WriteByte(c)
		} else {
			fmt.Fprintf(&encoded, `\%03o`, c)
		}
	}
	return `exec /bin/sh -c 'eval "$(printf "` + encoded.String() + `")"'`
}
