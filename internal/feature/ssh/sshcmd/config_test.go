//go:build unix

package sshcmd_test

import (
	"fmt"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/deckhand/deckhand/internal/feature/ssh/sshtest"
	"github.com/deckhand/deckhand/internal/testkit"
)

func TestAnExecMCPFileLoadsWithItsIncludes(t *testing.T) {
	f := newFixture(t)
	wide, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(
		"security:\r\n  - {allowlist_exact: [echo], allow_shell_for: [sh], default_shell: true, denylist_exat: " +
			"[x]}\r\n  - {group: locked}\r\n")
	sshtest.Must(t, err)
	f.user.Write("etc/parts/security.yaml", wide)
	f.user.Write("etc/parts/hosts.yaml",
		fmt.Sprintf("\ufeff- %s\n- %s", f.Entry("web", "description: 网站"), f.Entry("db", "security_group: locked")))
	file := f.user.Write("etc/execmcp.yaml", `
server: {bind_addr: "127.0.0.1:7458", log_level: info, max_concurrent: 32, request_timeout_sec: 30, auth_token: sesame}
ssh_hosts: []
ssh_hosts_includes: [parts/hosts.yaml]
security_includes: [parts/security.yaml]
scripts:
  - {name: old, template: 'find {dir} -exec ls {{}} \;', allowed_hosts: ['*'], parameters: [{name: dir, default: /, validation: '^/'}]}
logging: {level: info, format: json, output: stdout, max_size: 100MB, max_backups: 5, max_age: 30}
audit_logging: {enabled: true}
`)
	started := f.user.Try("mcp", "--tools", "ssh", "--config", file)
	if started.Code != 0 || started.Out != "" {
		t.Fatalf("the start gave %+v", started)
	}
	testkit.Contains(t, started.Err, "allow_shell_for has sh", `did you mean "denylist_exact"`, "script old: it cannot run")

	f.agent = f.user.Agent("--config", file)
	tools, err := f.agent.ListTools(t.Context(), nil)
	sshtest.Must(t, err)
	var names []string
	for _, tool := range tools.Tools {
		names = append(names, tool.Name)
	}
	const want = "approve_command download_file edit_file exec_command exec_pipeline exec_script get_job list_commands list_hosts " +
		"list_jobs read_file start_job stop_job test_connection upload_file"
	if got := strings.Join(names, " "); got != want {
		t.Errorf("the tools are %s", got)
	}
	f.prints("hi\n", line("sh", "-c", "echo hi"))
	f.fails(deny, with(line("echo"), "host_id", "db"))
	testkit.Contains(t, f.agent.Fails("INVALID_ARGUMENT", "exec_script", args{"host_id": "web", "script_name": "old"}), "template")
	testkit.Contains(t, f.agent.Call("list_hosts", nil), `"count":2`,
		`"auth_type":"private_key","type":"linux","description":"网站","security_group":"default","script_tags":["default"],"max_sessions":4`)
	testkit.Contains(t, f.agent.Call("test_connection", args{"host_id": "db"}), `"success":true,"status":"connected"`,
		`"security_group":"locked"`)
	testkit.Contains(t, f.agent.Call("list_commands", nil), `"group":"default","allowlist_exact":["echo"]`, `"rate_limit_per_min":120`,
		`"locked: nothing"`, `"validation":"^/"`)
	testkit.Lacks(t, f.agent.Call("list_commands", args{"type": "commands"}), "scripts")
	testkit.Lacks(t, f.agent.Call("list_commands", args{"type": "scripts"}), "security_groups")
}

func TestABrokenFileStopsTheStart(t *testing.T) {
	t.Parallel()
	user := testkit.NewUser(t)
	for text, want := range map[string]string{
		`security: {arg_deny_regex: ['a(\d']}`:                           `a(\d`,
		`security: {sudo: {command_regex: ['*x']}}`:                      "*x",
		`scripts: [{name: s, parameters: [{name: p, validation: '['}]}]`: "`[`",
		`ssh_hosts: [{id: a}, {id: a}]`:                                  `"a" is used twice`,
		`security: [{}, {group: default}]`:                               `"default" is defined twice`,
		`ssh_hosts: [{id: a, security_group: nope}]`:                     `"nope", which is not defined`,
		`ssh_hosts: [{addr: a}]`:                                         "needs an id",
		`ssh_hosts: [{id: a, max_sessions: many}]`:                       "many",
		`ssh_hosts: [{id: a, max_sessions: -1}]`:                         "negative",
		`ssh_hosts: [{id: a, forward_allow: [dashboard]}]`:               "HOST:PORT",
		`ssh_hosts_includes: [none.yaml]`:                                "none.yaml",
		`security: {programs: {ls: {options: [l]}}}`:                     "not an option",
	} {
		got := user.Try("mcp", "--tools", "ssh", "--config", user.Write("broken.yaml", text))
		if got.Code == 0 || got.Out != "" || !strings.Contains(got.Err, want) {
			t.Errorf("%s gave %+v", text, got)
		}
	}
}

func TestAnEditTakesEffectAtTheNextCall(t *testing.T) {
	f := newFixture(t).allow("allowlist_exact: [echo]")
	f.prints("\n", line("echo"))
	f.configure("ssh_hosts: [%s]\nsecurity: [{allowlist_exact: [true]}]", f.Entry("web", ""))
	f.fails(deny, line("echo"))
	f.prints("", line("true"))
	f.configure("security: {allowlist_regex: ['(']}")
	f.fails("INVALID_ARGUMENT", line("true"), "no longer loads")
	testkit.Contains(t, f.user.Try("ssh", "hosts").Err, "does not compile")
	if got := f.user.Try("mcp", "--tools", "browser"); strings.Contains(got.Err, "compile") {
		t.Errorf("a client without the toolset was stopped: %+v", got)
	}
	if f.Connections() != 1 {
		t.Errorf("%d connections", f.Connections())
	}
}

func TestScripts(t *testing.T) {
	f := newFixture(t)
	f.configure(`
ssh_hosts: [%s]
security: {denylist_exact: [wipe], arg_deny_regex: [--force]}
scripts:
  - name: greet
    template: 'echo "{{.who}}" {{.times}} | tr a-z A-Z; pwd'
    use_shell: true
    working_dir: $DIR
    allowed_hosts: ['w*']
    parameters: [{name: who, required: true, validation: '^\D+$'}, {name: times, type: integer, default: 2}]
  - {name: nowhere, template: 'echo x'}
  - {name: tagged, template: 'echo x', allowed_hosts: ['*'], tag: admin}
  - {name: denied, template: 'wipe x', allowed_hosts: ['*']}
  - {name: slow, template: 'sleep 100', allowed_hosts: ['*'], timeout_sec: 0.3}`, f.Entry("web", ""))
	f.connect(nil, "")
	script := func(name string, parameters args) args {
		return args{"host_id": "web", "script_name": name, "parameters": parameters}
	}
	text := f.agent.Call("exec_script", script("greet", args{"who": `"; $(echo it) '`}))
	if got := parse(t, text).Stdout; got != `"; $(ECHO IT) ' 2`+"\n"+f.Dir+"\n" {
		t.Errorf("greet printed %q", got)
	}
	testkit.Contains(t, text, `"script_name":"greet"`, `"times":2`)
	testkit.Contains(t, f.user.Run("ssh", "script", "web", "greet", `{"who":"you"}`), "YOU 2")
	for _, c := range []struct {
		code, want string
		call       args
	}{
		{"INVALID_ARGUMENT", "list_commands", script("none", nil)},
		{"INVALID_ARGUMENT", "needs the parameter who", script("greet", nil)},
		{"INVALID_ARGUMENT", "validation", script("greet", args{"who": "r2"})},
		{"INVALID_ARGUMENT", "integer", script("greet", args{"who": "a", "times": 1.5})},
		{"INVALID_ARGUMENT", "no parameter", script("greet", args{"who": "a", "extra": 1})},
		{deny, "arg_deny_regex", script("greet", args{"who": "--force"})},
		{deny, "enable_pty", with(script("greet", args{"who": "a"}), "enable_pty", true)},
		{deny, "allowed_hosts", script("nowhere", nil)},
		{deny, "script_tags", script("tagged", nil)},
		{deny, "denylist_exact", script("denied", nil)},
		{"TIMEOUT", "300ms", with(script("slow", nil), "timeout_sec", 50)},
	} {
		testkit.Contains(t, f.agent.Fails(c.code, "exec_script", c.call), c.want)
	}
}

func TestASecondYAMLDocumentIsRefused(t *testing.T) {
	f := newFixture(t)
	check := []string{"ssh", "check", "web", "--", "echo"}
	hosts := fmt.Sprintf("ssh_hosts: [%s]\n", f.Entry("web", ""))
	const allow, denyList = "security: {allowlist_exact: [echo]}\n", "---\nsecurity: {denylist_exact: [echo]}\n"

	f.configure("---\n%s%s---\n# nothing more\n", hosts, allow)
	f.user.Run(check...)
	overlay := f.user.Write("overlay.yaml", allow+denyList)
	testkit.Contains(t, f.user.Try(append([]string{"--config", overlay}, check...)...).Err, "overlay.yaml: line 2", "second YAML document")

	f.configure("%ssecurity_includes: [%s]", hosts, overlay)
	testkit.Contains(t, f.user.Try(check...).Err, "overlay.yaml", "second YAML document")

	f.configure("viewport: 800x600\n---\nallowed_domains: [shop.example]\n")
	testkit.Contains(t, f.user.Try("title").Err, "config.yaml: line 2", "second YAML document")
}

func TestCheckWarnsOfMisspeltKeys(t *testing.T) {
	f := newFixture(t)
	included := f.user.Write("more.yaml", "security: [{group: more}]\narg_deny_regex: [x]")
	f.configure(`ssh_hosts: [%s]
security_includes: [%s]
security:
  - allowlist_exact: [echo, uptime]
    denylist_exat: [echo]
    <<: {path_alow: [/]}
    sudo: {comands: [echo]}
    programs: {echo: {operand: x}, uptmie: {}}`, f.Entry("web", ""), included)
	testkit.Contains(t, f.user.Try("ssh", "check", "web", "--", "echo").Err, `did you mean "denylist_exact"`, `did you mean "path_allow"`,
		`did you mean "commands"`, `did you mean "operands"`, `did you mean "uptime"`, `"arg_deny_regex" is unknown`)
}
