package fuzz_test

import (
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"go.yaml.in/yaml/v4"

	"github.com/deckhand/deckhand/internal/base/config"
	"github.com/deckhand/deckhand/internal/base/store"
	"github.com/deckhand/deckhand/internal/base/textfile"
	"github.com/deckhand/deckhand/internal/base/urlmatch"
	"github.com/deckhand/deckhand/internal/command/argv"
	"github.com/deckhand/deckhand/internal/driver/input"
	"github.com/deckhand/deckhand/internal/feature/setup/install"
	"github.com/deckhand/deckhand/internal/feature/ssh/inventory"
	"github.com/deckhand/deckhand/internal/feature/ssh/openssh"
	"github.com/deckhand/deckhand/internal/feature/ssh/policy"
	"github.com/deckhand/deckhand/internal/feature/ssh/script"
	"github.com/deckhand/deckhand/internal/feature/ssh/shell"
	"github.com/deckhand/deckhand/internal/session/profile"
)

func write(t *testing.T, path, text string) {
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
}

func FuzzArguments(f *testing.F) {
	registry := newRegistry(f)
	seed(f, "fill\n12\na\nb\nc\n--submit", "click\n--count=2\n--\n-x", "ssh\nexec\nweb\nls\n--env\n{\"a\":1}",
		"evaluate-fn\nf\n--args\n1\n[", "dialog\n--no-accept")
	f.Fuzz(func(t *testing.T, line string) {
		if cmd, rest := argv.Find(registry, argv.Words(strings.Split(line, "\n"))); cmd != nil {
			if args, err := argv.Bind(cmd, rest); err == nil && len(args) > 0 && !json.Valid(args) {
				t.Fatalf("the arguments are %s", args)
			}
		}
	})
}

func FuzzSettings(f *testing.F) {
	seed(f, "viewport: 900x700\r\ntools: [browser, xhs]\nbrowser_args: --a 'b c'\nidle_timeout: 5m\nproxy: socks5://a:b@c:1",
		"ssh_hosts: [{id: a, addr: 'b:22', user: c, password: d}]\nsecurity: [{allowlist_regex: ['^a']}]\n"+
			"scripts: [{name: s, template: 'echo {{.a}}'}]", "a: &a [*a]")
	home, nothing := store.Home(f.TempDir()), func(string) string { return "" }
	f.Fuzz(func(t *testing.T, text string) {
		if strings.Contains(text, "include") || strings.Contains(text, "file") || strings.Contains(text, "path") {
			return // it would read other files
		}
		write(t, home.Path("config.yaml"), text)
		_, _ = inventory.Load(home, "", inventory.NewSources(nothing)) // it may refuse, but not panic
		if _, err := config.Load(config.Sources{Home: home, Getenv: nothing, Sections: inventory.Sections()}); err != nil &&
			!strings.Contains(err.Error(), "config.yaml") && !strings.Contains(err.Error(), "exclude each other") {
			t.Fatalf("the error names no file: %v", err)
		}
	})
}

func FuzzTextFiles(f *testing.F) {
	seed(f, "\xff\xfea\x00\r\x00\n\x00", "\xef\xbb\xbfa\r\nb\r", "a\x00b\x00")
	f.Fuzz(func(t *testing.T, data string) {
		if text, err := textfile.Decode([]byte(data)); err == nil && (!utf8.ValidString(text) || strings.Contains(text, "\r")) {
			t.Fatalf("it became %q", text)
		}
	})
}

func FuzzSmallWords(f *testing.F) {
	seed(f, "Control+Shift++", "https://*.Shop.test:8443/",
		`[{"name":"a","value":"b","domain":"c"}]`, `{"cookies":[],"origins":[{"origin":"http://a"}]}`)
	f.Fuzz(func(t *testing.T, text string) {
		_, _ = input.ParseChord(text) // these may refuse, but not panic
		_, _ = profile.Parse(text)
		if host, err := urlmatch.Parse(text); err == nil && host == "" {
			t.Fatal("the domain is empty")
		}
	})
}

func FuzzShellWords(f *testing.F) {
	seed(f, `a 'b c' "d\"e" f\ g`, "$(a) `b`")
	f.Fuzz(func(t *testing.T, line string) {
		words, err := shell.Split(line)
		if err != nil || len(words) == 0 {
			return
		}
		if again, err := shell.Split(shell.QuoteAll(words)); err != nil || !slices.Equal(again, words) {
			t.Fatalf("%q, quoted and split again, is %q, %v", words, again, err)
		}
	})
}

// FuzzPipelines holds that the words read from a line are literal, and that no stage which the starter policy allows
// names a file outside its folders.
func FuzzPipelines(f *testing.F) {
	var starter struct{ Security []*policy.Group }
	if err := yaml.Unmarshal([]byte(policy.Starter), &starter); err != nil {
		f.Fatal(err)
	}
	seed(f, `grep -h "a b" /var/log/*.log | tail -n 5 && ls /var/log/\[a]`, "cat $(a) `b` >c; d", "sort -o /a|uniq - /b", "cat /etc/a",
		"grep -i a /etc/a | zgrep a /etc/a | sort -r /etc/a | uniq -c /etc/a | cut -f 1 /etc/a", "grep /etc/a b | sort -t /etc/a b")
	f.Fuzz(func(t *testing.T, line string) {
		shell.ReplaceArgs(line, func(_, arg string) string { return arg + "x" })
		steps, _ := shell.ParseLine(line)
		for _, step := range steps {
			for i, stage := range step {
				var words []string
				for _, word := range stage {
					words = append(words, word.Text)
					shell.Matcher(word.Glob)
				}
				again, err := shell.ParseLine(shell.QuoteAll(words))
				isLiteral := func(word shell.Word, text string) bool { return word == shell.Word{Text: text} }
				if len(shell.QuoteAll(words)) < 32<<10 && (err != nil || !slices.EqualFunc(again[0][0], words, isLiteral)) {
					t.Fatalf("%q, quoted and read again, is %q, %v", words, again, err)
				}
				request := policy.Request{Command: words[0], Args: words[1:], Dir: "/var/log"}
				if request.CheckShape() != nil {
					continue
				}
				verdict := starter.Security[0].JudgeStage(policy.Stage{Request: request, IsFed: i > 0})
				if verdict.Refusal != nil || verdict.BySpelling() != nil {
					continue
				}
				readsOutside := slices.Contains(certainFiles(words), "/etc/a")
				if readsOutside || verdict.Written.Paths != nil || !slices.Contains(starter.Security[0].AllowExact, words[0]) {
					t.Fatalf("%q is allowed", words)
				}
			}
		}
	})
}

// certainFiles lists the arguments that a reader takes for files beyond doubt, without the policy's own parser.
func certainFiles(words []string) (files []string) {
	if slices.Contains([]string{"cat", "zcat", "head", "tail", "wc", "uniq"}, words[0]) {
		return words[1:]
	}
	valueLetters, isReader := map[string]string{"grep": "emABC", "zgrep": "emABC", "sort": "kt", "cut": "bcdf"}[words[0]]
	for i, word := range words[1:] {
		previous := words[i]
		mayBeValue := strings.HasPrefix(previous, "--") || strings.HasPrefix(previous, "-") && strings.ContainsAny(previous, valueLetters)
		if isReader && !mayBeValue && !strings.HasPrefix(word, "-") {
			files = append(files, word)
		}
	}
	if strings.HasSuffix(words[0], "grep") && len(files) > 0 {
		return files[1:] // the first may be the pattern
	}
	return files
}

func FuzzScriptTemplates(f *testing.F) {
	const value = "x; $(y) 'z'"
	seed(f, `echo "{{.a}}" '{{.a}}' $(b {{.a}})`, "cat <<E\n{{.a}}\nE", "{{if .a}}b{{end}} # {{.a}}", "{{$}}")
	f.Fuzz(func(t *testing.T, template string) {
		s := script.Script{Name: "s", Template: template, Parameters: []script.Parameter{{Name: "a"}}}
		isExempt := strings.Contains(template, "range") || strings.Contains(template, "printf") || strings.Contains(template, "$(y)")
		if isExempt || s.Complete() != nil {
			return
		}
		words, _ := s.Render(map[string]any{"a": value})
		for _, word := range words {
			if strings.Contains(strings.ReplaceAll(word, value, ""), "$(y)") {
				t.Fatalf("the value did not stay whole in one word: %q", words)
			}
		}
	})
}

type oneFile string

func (f oneFile) Read(string) (string, error) { return string(f), nil }
func (oneFile) Glob(pattern string) []string  { return []string{pattern} }
func (oneFile) Variable(string) string        { return "" }

func FuzzOpenSSHConfig(f *testing.F) {
	seed(f, "Host web !db\n HostName=%h.test\n Port \"22\"\nMatch all\n ProxyJump a@b:1,c", "Include config")
	f.Fuzz(func(t *testing.T, text string) {
		if entry, err := openssh.Lookup(oneFile(text), "/home", "web"); err == nil && entry == nil {
			t.Fatal("there is neither an entry nor an error")
		}
	})
}

func FuzzAgentsSettings(f *testing.F) {
	seed(f, "{ // a\n \"mcpServers\": {\"b\": {},}\n}", "a = 1\n[mcp_servers.b]\ncommand = '''\n[c]'''\n")
	folder := f.TempDir()
	f.Fuzz(func(t *testing.T, text string) {
		for _, client := range install.Clients() {
			if client.Name != "cursor" && client.Name != "codex" {
				continue
			}
			path := filepath.Join(folder, filepath.Base(client.File(install.Machine{WorkDir: folder, Getenv: os.Getenv}, true)))
			write(t, path, text)
			edit, err := client.Open(path)
			launch := install.Launch{Program: "/bin/made-up", Args: []string{"mcp"}}
			if err == nil && edit.Add(launch) == nil && !strings.Contains(edit.After, "/bin/made-up") {
				t.Fatalf("it became:\n%s", edit.After)
			}
		}
	})
}
