package policy_test

import (
	"cmp"
	"flag"
	"os"
	"path"
	"slices"
	"strings"
	"testing"

	"go.yaml.in/yaml/v4"
	"pgregory.net/rapid"

	"github.com/deckhand/deckhand/internal/feature/ssh/policy"
	"github.com/deckhand/deckhand/internal/feature/ssh/shell"
)

func TestMain(m *testing.M) {
	_ = flag.Set("rapid.seed", "1")
	os.Exit(m.Run())
}

func group(t *testing.T, text string) *policy.Group {
	t.Helper()
	var file struct{ Security []*policy.Group }
	if err := yaml.Unmarshal([]byte(text), &file); err != nil {
		t.Fatal(err)
	}
	if err := file.Security[0].Complete(); err != nil {
		t.Fatal(err)
	}
	return file.Security[0]
}

func request(t *testing.T, line string) policy.Request {
	t.Helper()
	words, err := shell.Split(line)
	if err != nil {
		t.Fatal(err)
	}
	return policy.Request{Command: words[0], Args: words[1:]}
}

// refusingRule is empty for a request that is allowed.
func refusingRule(g *policy.Group, r policy.Request) string {
	verdict := g.Judge(r)
	return cmp.Or(verdict.Refusal, verdict.BySpelling(), &policy.Refusal{}).Rule
}

func TestTheFirstRefusalWins(t *testing.T) {
	g := group(t, `security: [{denylist_exact: [bad], denylist_regex: [^ba], arg_deny_regex: [force], allow_shell_for: [sh],
  allowlist_exact: [cat], working_dir_allow: [/srv/a]}]`)
	r := policy.Request{
		Command: "bad", Args: []string{"--force", "../x", "/etc/passwd"}, PTY: true, Shell: true, Dir: "/srv/a-b",
		Env: map[string]string{"A": ""},
	}
	for _, step := range []struct {
		rule string
		mend func()
	}{
		{"denylist_exact", func() { r.Command = "baz" }},
		{"denylist_regex", func() { r.Command = "other" }},
		{"arg_deny_regex", func() { r.Args = r.Args[1:] }},
		{"the rule against `..`", func() { r.Args = r.Args[1:] }},
		{"enable_pty", func() { r.PTY = false }},
		{"allow_shell_for", func() { r.Shell = false }},
		{"allowlist_exact and allowlist_regex", func() { r.Command = "cat" }},
		{"working_dir_allow", func() { r.Dir = "/srv/a/b" }},
		{"path_allow", func() { r.Args = []string{"file"} }},
		{"env_allow_keys", func() { r.Env = nil }},
		{"", func() {}},
	} {
		if got := refusingRule(g, r); got != step.rule {
			t.Fatalf("%v is refused by %q, want %q", r, got, step.rule)
		}
		step.mend()
	}
}

func TestTheStarterPolicyOnlyReads(t *testing.T) {
	g := group(t, policy.Starter)
	if warnings := g.Warnings(); warnings != nil {
		t.Errorf("warnings: %q", warnings)
	}
	for line := range strings.SplitSeq(
		`uname -a; uptime; whoami; id -un; df -h /; free -m; ps; ps aux; ps -ef; ps -eo pid,%cpu,comm --sort=-%cpu;
		tail -n 20 /var/log/syslog; grep -rin error /var/log; grep -e-x /var/log/a; ls -la /var/log; du -sh /var/log; stat -c %s /var/log/a;
		tail -f /var/log/a; tail -2 /var/log/a; head -20 /var/log/a; zgrep -i x /var/log/a.gz; journalctl -fu ssh; sort -rn; uniq -c;
		systemctl status nginx.service --no-pager; systemctl list-units --failed; journalctl -u ssh -n20 --since '1 hour ago' --until=-1h`,
		";") {
		if rule := refusingRule(g, request(t, line)); rule != "" {
			t.Errorf("%s is refused by %s", line, rule)
		}
	}
	for line := range strings.SplitSeq(
		`rm x; /sbin/mkfs.ext4 x; sh -c id; env; ps e; ps auxe; ps -ex; ps -eo pid,environ; ps '-e --sort=pid';
		cat /etc/shadow; cat /var/log/../../etc/shadow; cat /var/log-old/a; grep -R x /var/log; grep -f /etc/shadow /var/log/a;
		wc --files0-from=/var/log/a; du -L /var/log; ls -RL /var/log; zgrep x /etc/shadow; df /dev/sda; uname x;
		systemctl; systemctl restart nginx; systemctl -H other status; systemctl -n status restart x; systemctl stat;
		journalctl --vacuum-size=1; journalctl --vac=1; journalctl -n --rotate; journalctl /bin/x;
		zgrep -f /etc/shadow /var/log/a; zgrep /var/log/a -e /etc/shadow; zcat /etc/a.gz; sort /etc/shadow; sort -o /var/log/a /var/log/b;
		sort --compress-program=sh; uniq /var/log/a /var/log/b; cut -c1- /etc/shadow; tail -5c /etc/shadow; tail -f /etc/shadow`, ";") {
		if refusingRule(g, request(t, line)) == "" {
			t.Errorf("%s is allowed", line)
		}
	}
}

func TestEveryFileThatAReaderOpensIsFound(t *testing.T) {
	g := group(t, `security: [{allowlist_regex: [''], path_allow: [/]}]`)
	for line, want := range map[string]string{
		"cat -n a - b": "a b", "/bin/cat -- -n": "-n", "head -n 5 a": "a", "head -5 a": "a", "head -5c a": "a", "tail a -n +2": "a",
		"grep p a": "a", "grep -e p a b": "a b", "grep a -ie p": "a", "grep -A 3 p a": "a", "grep --color p a": "a",
		"grep -nfx a": "a x", "grep --file=x a": "a x", "grep --exclude-from x p a": "a x", "grep -r p": ".", "grep -d recurse p": ".",
		"grep p": "", "ls": ".", "ls -": "-", "du -X x": ". x", "stat -c %s a": "a", "wc -l a": "a", "echo a": "",
	} {
		verdict := g.Judge(request(t, line))
		if got := strings.Join(verdict.Files.Paths, " "); got != want || verdict.Refusal != nil {
			t.Errorf("%s reads %q (%v), want %q", line, got, verdict.Refusal, want)
		}
	}
	for _, line := range []string{
		"grep -iR p a", "grep --deref p a", "grep --fil=x a", "wc --files0 x", "du --files0-from=x", "ls -lL a", "cat -n=x",
		"grep -r -D read p a", "grep -rDread p a", "grep -r --devices=read p a",
	} {
		if rule := refusingRule(g, request(t, line)); rule != "path_allow" {
			t.Errorf("%s is refused by %q", line, rule)
		}
	}
}

func anyRequest(t *rapid.T) policy.Request {
	word := rapid.OneOf(rapid.SampledFrom([]string{
		"..", "a/..", "../b", "-f../b", "--x=..", "a..b", "-", "--", "", "/etc/x", "/ok/x", "-n",
	}), rapid.String())
	return policy.Request{
		Command: rapid.OneOf(rapid.SampledFrom([]string{"rm", "/bin/rm", "./rm", "rm/", "cat", "sh", "echo"}),
			rapid.StringMatching(`[a-z/. ;$=-]{0,6}`)).Draw(t, "command"),
		Args:  rapid.SliceOfN(word, 0, 3).Draw(t, "args"),
		Shell: rapid.Bool().Draw(t, "shell"),
	}
}

func TestEmptyListsAllowNothing(t *testing.T) {
	g := group(t, `security: [{}]`)
	rapid.Check(t, func(t *rapid.T) {
		if r := anyRequest(t); refusingRule(g, r) == "" {
			t.Fatalf("%v is allowed", r)
		}
	})
}

func TestALoosePatternUndoesNoOtherRule(t *testing.T) {
	g := group(t, `security: [{allowlist_regex: ['.*'], denylist_exact: [rm], allow_shell_for: [sh], path_allow: [/ok]}]`)
	rapid.Check(t, func(t *rapid.T) {
		for _, r := range rapid.SliceOfN(rapid.Custom(anyRequest), 20, 20).Draw(t, "requests") {
			if r.CheckShape() != nil || refusingRule(g, r) != "" {
				continue
			}
			climbs := slices.ContainsFunc(r.Words(), func(word string) bool { return slices.Contains(strings.Split(word, "/"), "..") })
			if climbs || strings.ContainsAny(r.Command, " ;$=") || path.Base(r.Command) == "rm" || r.Shell != (r.Command == "sh") ||
				r.Shell && strings.ContainsAny(strings.Join(r.Args, ""), ";&|<>`\n") ||
				r.Command == "cat" && slices.Contains(r.Args, "/etc/x") {
				t.Fatalf("%v is allowed", r)
			}
		}
	})
}

func TestForwardAllow(t *testing.T) {
	var allowed policy.Destinations
	if err := yaml.Unmarshal([]byte(`['Dash:3000', '*.internal:443', '10.0.0.0/8:*', '[::1]:80']`), &allowed); err != nil {
		t.Fatal(err)
	}
	for addr, want := range map[string]bool{
		"dash:3000": true, "a.b.internal:443": true, "10.1.2.3:9": true, "[::1]:80": true,
		"dash:3001": false, "xinternal:443": false, "a.internal.test:443": false, "11.0.0.1:9": false, "10.0.0.1.test:9": false,
		"other\x00.internal:443": false, "dash": false,
	} {
		if got := allowed.Permit(addr) == nil; got != want {
			t.Errorf("%q allowed: %v", addr, got)
		}
	}
}
