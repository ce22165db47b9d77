// Package openssh looks hosts up in ~/.ssh/config.
//
// It reads the file itself because the common library refuses a whole file for one Match line that
// it does not know, and follows Include from the account's home rather than the client's.
package openssh

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
)

const deepestInclude = 16

// Files gives the lookup its view of the disk and the environment.
type Files interface {
	Read(path string) (string, error)
	Glob(pattern string) []string
	Variable(name string) string
}

// An Entry is what the file says about one alias.
type Entry struct {
	// Named is whether a Host line other than `Host *` applies.
	Named bool
	// Skipped lists the Match lines whose conditions cannot be judged without running ssh.
	Skipped []string

	alias  string
	values map[string][]string
}

// All returns the values of a keyword, given in lower case.
func (e *Entry) All(keyword string) []string { return e.values[keyword] }

// Get returns the first value of a keyword, given in lower case.
func (e *Entry) Get(keyword string) string {
	if values := e.values[keyword]; len(values) > 0 {
		return values[0]
	}
	return ""
}

// HostName is the name or address to dial.
func (e *Entry) HostName() string {
	return strings.ReplaceAll(cmp.Or(e.Get("hostname"), e.alias), "%h", e.alias)
}

// SetsLogin reports whether the file says anything about reaching the host or logging in to it.
func (e *Entry) SetsLogin() bool {
	keywords := strings.Fields("user port identityfile identityagent certificatefile proxyjump proxycommand userknownhostsfile")
	return e.Named || slices.ContainsFunc(keywords, func(keyword string) bool { return e.Get(keyword) != "" })
}

// Lookup reads the config in the user's home, and then the system's. As in OpenSSH, the first value of a keyword wins.
func Lookup(files Files, home, alias string) (*Entry, error) {
	l := lookup{files: files, home: home, dir: filepath.Join(home, ".ssh"), entry: &Entry{alias: alias, values: map[string][]string{}}}
	if err := l.read(filepath.Join(l.dir, "config"), 0); err != nil {
		return l.entry, err
	}
	l.dir = SystemDir()
	skipped := l.entry.Skipped
	_ = l.read(filepath.Join(l.dir, "ssh_config"), 0) // the user could not mend it
	l.entry.Skipped = skipped
	return l.entry, nil
}

// SystemDir holds the system's ssh_config and known hosts.
func SystemDir() string {
	if runtime.GOOS == "windows" {
		return filepath.Join(cmp.Or(os.Getenv("ProgramData"), `C:\ProgramData`), "ssh")
	}
	return "/etc/ssh"
}

// ExpandVariables replaces each ${NAME}.
func ExpandVariables(text string, files Files) string {
	return regexp.MustCompile(`\$\{\w+\}`).ReplaceAllStringFunc(text, func(reference string) string {
		return files.Variable(reference[2 : len(reference)-1])
	})
}

type lookup struct {
	files Files
	home  string
	dir   string // where relative Include paths start
	entry *Entry
}

func (l lookup) read(file string, depth int) error {
	if depth > deepestInclude {
		return errors.New("its Include lines form a loop")
	}
	text, err := l.files.Read(file)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	if err != nil {
		return fmt.Errorf("%s: %w", filepath.Base(file), err)
	}
	applies := true
	for line := range strings.Lines(text) {
		keyword, args := split(line)
		switch {
		case len(args) == 0:
		case keyword == "host":
			applies = matches(args, l.entry.alias)
			l.entry.Named = l.entry.Named || applies && !slices.Contains(args, "*")
		case keyword == "match":
			applies = l.match(args)
		case !applies:
		case keyword == "include":
			if err := l.include(args, depth); err != nil {
				return err
			}
		case keyword == "identityfile" || keyword == "certificatefile":
			l.entry.values[keyword] = append(l.entry.values[keyword], args[0])
		case (keyword == "proxyjump" || keyword == "proxycommand") && (l.entry.Get("proxyjump") != "" || l.entry.Get("proxycommand") != ""):
			// Of ProxyJump and ProxyCommand, the first wins too.
		case l.entry.values[keyword] == nil:
			l.entry.values[keyword] = args
		}
	}
	return nil
}

func (l lookup) include(patterns []string, depth int) error {
	for _, pattern := range patterns {
		pattern = ExpandVariables(pattern, l.files)
		if rest, fromHome := strings.CutPrefix(pattern, "~/"); fromHome {
			pattern = filepath.Join(l.home, rest)
		} else if !filepath.IsAbs(pattern) {
			pattern = filepath.Join(l.dir, pattern)
		}
		for _, file := range l.files.Glob(pattern) {
			if err := l.read(file, depth+1); err != nil {
				return err
			}
		}
	}
	return nil
}

func (l lookup) match(criteria []string) bool {
	if len(criteria) == 1 && strings.EqualFold(criteria[0], "all") {
		return true
	}
	judged := true
	for pair := range slices.Chunk(criteria, 2) {
		subject, known := map[string]string{"host": l.entry.HostName(), "originalhost": l.entry.alias}[strings.ToLower(pair[0])]
		if !known || len(pair) < 2 {
			judged = false
		} else if !matches(strings.Split(pair[1], ","), subject) {
			return false
		}
	}
	if !judged {
		l.entry.Skipped = append(l.entry.Skipped, "Match "+strings.Join(criteria, " "))
	}
	return judged
}

func matches(patterns []string, name string) bool {
	found := false
	for _, pattern := range patterns {
		pattern, negated := strings.CutPrefix(pattern, "!")
		if matched, _ := path.Match(strings.ReplaceAll(pattern, "[", `\[`), name); matched {
			if negated {
				return false
			}
			found = true
		}
	}
	return found
}

// split reads `Keyword a "b c"` or `Keyword=a`, up to any comment.
func split(line string) (keyword string, args []string) {
	line = strings.TrimSpace(line)
	end := strings.IndexAny(line, " \t=")
	if end < 0 || line[0] == '#' {
		return "", nil
	}
	rest := strings.TrimLeft(line[end:], " \t=")
	keyword = strings.ToLower(line[:end])
	if keyword == "proxycommand" && rest != "" {
		return keyword, []string{rest} // which is for a shell to read
	}
	for rest != "" && rest[0] != '#' {
		var arg string
		arg, rest = cutWord(rest)
		args, rest = append(args, arg), strings.TrimLeft(rest, " \t")
	}
	return keyword, args
}

// cutWord reads a word as OpenSSH does: a backslash escapes only a quote, itself, or an unquoted space.
func cutWord(text string) (word, rest string) {
	var out strings.Builder
	var quote byte
	for i := 0; i < len(text); i++ {
		switch c := text[i]; {
		case c == '\\' && i+1 < len(text) && (strings.IndexByte(`'"\`, text[i+1]) >= 0 || quote == 0 && text[i+1] == ' '):
			i++
			out.WriteByte(text[i])
		case quote == 0 && (c == ' ' || c == '\t'):
			return out.String(), text[i:]
		case quote == 0 && (c == '"' || c == '\''):
			quote = c
		case quote != 0 && c == quote:
			quote = 0
		default:
			out.WriteByte(c)
		}
	}
	return out.String(), ""
}
