//go:build unix

package sshcmd_test

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/deckhand/deckhand/internal/feature/ssh/sshtest"
	"github.com/deckhand/deckhand/internal/testkit"
)

func onWeb(pairs ...any) args {
	call := args{"host_id": "web"}
	for pair := range slices.Chunk(pairs, 2) {
		call[pair[0].(string)] = pair[1]
	}
	return call
}

func (f *fixture) link(name, target string) {
	f.t.Helper()
	sshtest.Must(f.t, os.MkdirAll(filepath.Dir(f.Path(name)), 0o700))
	sshtest.Must(f.t, os.Symlink(target, f.Path(name)))
}

func contentOf(t testing.TB, path ...string) string {
	t.Helper()
	data, err := os.ReadFile(filepath.Join(path...))
	sshtest.Must(t, err)
	return string(data)
}

func equal[T comparable](t testing.TB, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("%s = %.200v, want %.200v", what, fmt.Sprint(got), fmt.Sprint(want))
	}
}

func (f *fixture) names(dir string) string {
	f.t.Helper()
	entries, err := os.ReadDir(dir)
	sshtest.Must(f.t, err)
	var names []string
	for _, entry := range entries {
		names = append(names, entry.Name())
	}
	return strings.Join(names, " ")
}

const fileRules = "path_allow: [$DIR/srv], write_allow: [$DIR/srv/out], arg_deny_regex: ['\\.env$']"

func TestFilesAndFoldersGoBothWaysThroughABastion(t *testing.T) {
	f, bastion := newFixture(t), sshtest.Start(t)
	f.configure("ssh_hosts: [%s, %s]\nsecurity: [{%s}]", f.Entry("web", "proxy_jump: bastion"), bastion.Entry("bastion", ""), fileRules)
	big := string(randomBytes(3<<20 + 5))
	site := filepath.Dir(f.user.Write("site/big.bin", big))
	sshtest.Must(t, os.Chmod(f.user.Write("site/sub dir/run'.sh", ""), 0o755))
	f.Write("srv/out/keep", "")

	testkit.Contains(t, f.user.Run("ssh", "put", "web", "site", f.Path("srv/out/www")), "copied 2 files")
	equal(t, "the upload", f.Read("srv/out/www/big.bin"), big)
	info, err := os.Stat(f.Path("srv/out/www/sub dir/run'.sh"))
	sshtest.Must(t, err)
	equal(t, "the mode", info.Mode(), 0o755)

	f.user.Write("site/big.bin", "new")
	f.user.Write("site/added", "x")
	testkit.Contains(t, f.user.Try("ssh", "put", "web", "site", f.Path("srv/out/www")).Err, "big.bin", "overwrite")
	equal(t, "the folder after a refusal", f.names(f.Path("srv/out/www")), "big.bin sub dir")

	f.user.Run("ssh", "get", "web", f.Path("srv/out/www"))
	equal(t, "the download", contentOf(t, site, "../www/big.bin"), big)
	testkit.Contains(t, f.user.Try("ssh", "get", "web", f.Path("srv/out/www/big.bin"), "site").Err, "overwrite")
	equal(t, "the local file", contentOf(t, site, "big.bin"), "new")

	f.user.Run("ssh", "put", "web", "site", f.Path("srv/out/www"), "--overwrite")
	equal(t, "the replaced file", f.Read("srv/out/www/big.bin"), "new")
	f.user.Run("ssh", "get", "web", f.Path("srv/out/www/big.bin"), "www/", "--overwrite")
	equal(t, "the replaced download", contentOf(t, site, "../www/big.bin"), "new")
	testkit.Contains(t, f.user.Try("ssh", "put", "web", "site/added", f.Path("srv/out/none")+"/").Err, "no folder")
	testkit.Contains(t, strings.Join(f.audit(), "\n"), `"tool":"upload_file"`, `"tool":"download_file"`, `"files":2`)
}

func TestNoPathLeadsOutOfTheAllowedFolders(t *testing.T) {
	f := newFixture(t).allow(fileRules + ", rate_limit_per_min: 1000")
	secret := f.Write("private/key", "TOP SECRET")
	f.Write("srv-old/a", "TOP SECRET")
	f.Write("srv/app.env", "TOP SECRET")
	f.Write("srv/ok", "fine")
	f.link("srv/out/file", secret)
	f.link("srv/out/dir", "../../private")
	f.link("srv/out/dangling", f.Path("private/new"))
	f.link("srv/out/detour", "missing/../file")
	f.link("srv/out/loop", "loop")
	f.link("srv/out/alias", "../app.env")
	f.user.Write("local", "EVIL")
	for _, name := range []string{
		"private/key", "private/missing", "srv-old/a", "srv/app.env", "srv/out/file", "srv/out/dir/key", "srv/out/dir/missing",
		"srv/out/dir/", "srv/out/dangling", "srv/out/detour", "srv/out/loop", "srv/out/alias", "srv/out/../../private/key",
	} {
		for _, path := range []string{f.Dir + "/" + name, name} {
			f.agent.Fails(deny, "read_file", onWeb("path", path))
			f.agent.Fails(deny, "download_file", onWeb("remote", path))
			f.agent.Fails(deny, "edit_file", onWeb("path", path, "old", "TOP", "new", "EVIL"))
			f.agent.Fails(deny, "upload_file", onWeb("local", "local", "remote", path, "overwrite", true))
		}
	}
	testkit.Contains(t, f.agent.Fails(deny, "upload_file", onWeb("local", "local", "remote", f.Path("srv/new"))), "write_allow")
	f.user.Write("tree/a", "EVIL")
	f.user.Write("tree/dir/key", "EVIL")
	f.agent.Fails(deny, "upload_file", onWeb("local", "tree", "remote", f.Path("srv/out"), "overwrite", true))
	equal(t, "the private folder", f.names(f.Path("private"))+f.Read("private/key")+f.Read("srv/out/a"), "keyTOP SECRET")

	sshtest.Must(t, syscall.Mkfifo(f.Path("srv/fifo"), 0o600))
	f.agent.Fails("INVALID_ARGUMENT", "read_file", onWeb("path", f.Path("srv/fifo")))
	testkit.Contains(t, f.agent.Call("download_file", onWeb("remote", f.Path("srv"))),
		`"files":1`, `"complete":false`, `"out/dir","reason":"it is a link"`, "arg_deny_regex")

	f.rules("")
	testkit.Contains(t, f.agent.Fails(deny, "edit_file", onWeb("path", f.Path("srv/ok"), "old", "f", "new", "g")), "write_allow")
	f.configure("ssh_hosts: [%s]\nsecurity: [{write_allow: [$DIR]}]", f.Entry("web", ""))
	testkit.Contains(t, f.agent.Fails(deny, "edit_file", onWeb("path", f.Path("srv/ok"), "old", "f", "new", "g")), "path_allow")
}

func TestAnAgentsLocalSideIsUnderTheFileRoots(t *testing.T) {
	f := newFixture(t).allow(fileRules)
	f.Write("srv/out/tree/.bashrc", "EVIL")
	remote, outside := f.Write("srv/out/tree/a", "a"), f.user.Write("../outside", "TOP SECRET")
	f.agent.Fails(deny, "download_file", onWeb("remote", remote, "local", outside, "overwrite", true))
	f.agent.Fails(deny, "download_file", onWeb("remote", remote, "local", filepath.Join(f.user.Home, "config.yaml"), "overwrite", true))
	testkit.Contains(t, f.agent.Call("download_file", onWeb("remote", f.Path("srv/out/tree"))), `"files":1`, "dot-file")

	folder := filepath.Dir(f.user.Write("up/a", "a"))
	f.user.Write("up/.git/config", "TOP SECRET")
	sshtest.Must(t, os.Symlink(outside, filepath.Join(folder, "link")))
	f.agent.Fails(deny, "upload_file", onWeb("local", outside, "remote", f.Path("srv/out/x")))
	f.agent.Fails(deny, "upload_file", onWeb("local", "up/link", "remote", f.Path("srv/out/x")))
	testkit.Contains(t, f.agent.Call("upload_file", onWeb("local", "up", "remote", f.Path("srv/out")+"/")), `"skipped_count":2`)
	equal(t, "what was uploaded", f.names(f.Path("srv/out/up")), "a")
}

func TestATransferThatIsCutOffLeavesTheOldFile(t *testing.T) {
	f := newFixture(t).rules("write_allow: [$DIR]")
	const size = 4 << 30 // sparse, and never copied to its end
	local := filepath.Dir(f.user.Write("old", "old"))
	sshtest.Must(t, os.Truncate(f.user.Write("huge", ""), size))
	sshtest.Must(t, os.Truncate(f.Write("srv/huge", ""), size))
	f.Write("srv/out/old", "old")
	for _, c := range []struct {
		dir, temp string
		words     []string
	}{
		{f.Path("srv/out"), ".part", []string{"ssh", "put", "web", "huge", f.Path("srv/out/old"), "--overwrite"}},
		{local, ".tmp", []string{"ssh", "get", "web", f.Path("srv/huge"), "old", "--overwrite"}},
	} {
		for _, cut := range []func(*exec.Cmd){func(*exec.Cmd) { f.Cut() }, func(cmd *exec.Cmd) { _ = cmd.Process.Signal(os.Interrupt) }} {
			cmd := f.user.Command(c.words...)
			sshtest.Must(t, cmd.Start())
			testkit.Eventually(t, "the transfer runs", func() bool {
				temps, _ := filepath.Glob(filepath.Join(c.dir, ".*"+c.temp))
				info, err := os.Stat(strings.Join(temps, ""))
				return err == nil && info.Size() > 0
			})
			cut(cmd)
			if cmd.Wait() == nil {
				t.Errorf("%v succeeded", c.words)
			}
			equal(t, "the old file", contentOf(t, c.dir, "old"), "old")
			testkit.Lacks(t, f.names(c.dir), c.temp)
		}
	}
}

func TestAFileIsReadInParts(t *testing.T) {
	f := newFixture(t).allow(fileRules + ", max_output_bytes: 1000")
	f.user.Pipe("hunter2-hunter3", "secret", "set", "db", "--domain", "example.com")
	path := f.Write("srv/log", strings.Repeat("né 日本 hunter2-hunter3\n", 3))
	var whole string
	for offset, more := 0, true; more; {
		var part struct {
			Content   string
			Next      int `json:"next_offset"`
			Truncated bool
		}
		sshtest.Must(t, json.Unmarshal([]byte(f.agent.Call("read_file", onWeb("path", path, "offset", offset, "limit", 5))), &part))
		whole, offset, more = whole+part.Content, part.Next, part.Truncated
	}
	equal(t, "the parts", whole, strings.Repeat("né 日本 ***\n", 3))
	testkit.Contains(t, f.agent.Call("read_file", onWeb("path", path, "offset", -4)), `"content":"***\n"`)
	testkit.Contains(t, f.agent.Call("read_file", onWeb("path", path, "offset", 1<<40)), `"content":""`, `"size":81`)

	got := f.user.Try("ssh", "read", "web", f.Write("srv/long", strings.Repeat("x", 50_000)))
	equal(t, "the first part", got.Out, strings.Repeat("x", 1000))
	testkit.Contains(t, got.Err, "OUTPUT_TRUNCATED", "of 50000", "--offset 1000")
	f.agent.Fails("NOT_FOUND", "read_file", onWeb("path", f.Path("srv/none")))
}

func TestAReadForAProgramIsWholeOrFails(t *testing.T) {
	f := newFixture(t).allow(fileRules + ", max_output_bytes: 20000")
	fits, long := f.Write("srv/fits", strings.Repeat("x", 20_000)), f.Write("srv/long", strings.Repeat("x", 20_001))
	equal(t, "the exit status", f.user.Try("ssh", "read", "web", long).Code, 1)
	for _, words := range [][]string{{fits}, {long, "--offset", "0"}, {long, "--limit", "20000"}} {
		equal(t, "the bytes", len(f.user.Run(append([]string{"ssh", "read", "web"}, words...)...)), 20_000)
	}
	for _, hosts := range []string{"web", "web*"} {
		got := f.agent.Call("read_file", args{"host_id": hosts, "path": long})
		testkit.Contains(t, got, `"next_offset":16384`, `"truncated":true`)
	}
	for path, want := range map[string]string{
		fits: `"next": 20000`, long: "OUTPUT_TRUNCATED", f.Write("srv/binary", "\xff"): "OUTPUT_ALTERED",
	} {
		flow := f.user.Write("read.yaml",
			"version: 1\nsteps: [{read_file: {host_id: web, path: "+path+"}, save: file}]\noutputs: {next: '${file.next_offset}'}\n")
		got := f.user.Try("flow", "run", flow, "--json")
		testkit.Contains(t, got.Out+got.Err, want)
	}
}

func TestATransferReportsItsProgress(t *testing.T) {
	f := newFixture(t).rules("write_allow: [$DIR]")
	news := make(chan *sdk.ProgressNotificationParams, 1000)
	f.connect(&sdk.ClientOptions{ProgressNotificationHandler: func(_ context.Context, r *sdk.ProgressNotificationClientRequest) {
		news <- r.Params
	}}, "")
	const size = 3 << 20
	f.user.Write("up", string(randomBytes(size)))
	for _, call := range []*sdk.CallToolParams{
		{Name: "upload_file", Arguments: onWeb("local", "up", "remote", f.Path("copy"))},
		{Name: "download_file", Arguments: onWeb("remote", f.Path("copy"), "local", "down")},
	} {
		call.SetProgressToken(call.Name)
		_, err := f.agent.CallTool(t.Context(), call)
		sshtest.Must(t, err)
		var got *sdk.ProgressNotificationParams
		testkit.Eventually(t, call.Name+" has reported", func() bool {
			for len(news) > 0 {
				got = <-news
			}
			return got != nil && got.ProgressToken == call.Name
		})
		if got.Total != size || got.Progress <= 0 || got.Progress > size {
			t.Errorf("%s reported %+v", call.Name, got)
		}
		testkit.Contains(t, got.Message, fmt.Sprintf("] %d%% of 3.0 MB", 100*int(got.Progress)/size))
	}
}

func TestAnEditReplacesOneMatchAndKeepsModeAndOwner(t *testing.T) {
	f := newFixture(t).allow(fileRules)
	path := f.Write("srv/out/app.conf", "host = a\r\nport = 80\r\n\xff aaa\r\n")
	if os.Geteuid() == 0 {
		sshtest.Must(t, os.Chown(path, 12, 34))
	}
	sshtest.Must(t, os.Chmod(path, 0o640))
	before, err := os.Stat(path)
	sshtest.Must(t, err)
	f.link("srv/out/current", "app.conf")
	testkit.Contains(t, f.user.Run("ssh", "edit", "web", f.Path("srv/out/current"), "--old", "port = 80", "--new", "port = 81"),
		"-port = 80", "+port = 81")
	f.agent.Fails("AMBIGUOUS", "edit_file", onWeb("path", path, "old", "aa", "new", "b"))
	f.agent.Fails("NOT_FOUND", "edit_file", onWeb("path", path, "old", "port = 80", "new", "b"))
	f.agent.Fails("INVALID_ARGUMENT", "edit_file", onWeb("path", path, "old", "", "new", "b"))
	f.agent.Call("edit_file", onWeb("path", path, "old", "host = a\r\n", "new", ""))
	equal(t, "the file", f.Read("srv/out/app.conf"), "port = 81\r\n\xff aaa\r\n")
	after, err := os.Stat(path)
	sshtest.Must(t, err)
	owner := func(info os.FileInfo) string {
		return fmt.Sprint(info.Mode(), info.Sys().(*syscall.Stat_t).Uid, info.Sys().(*syscall.Stat_t).Gid)
	}
	equal(t, "mode and owner", owner(after), owner(before))
	testkit.Lacks(t, strings.Join(f.audit(), ""), "port =")
}

func TestEachToolCanBeApprovedForExactlyOneCall(t *testing.T) {
	f := newFixture(t).allow("")
	path := f.Write("etc/conf", "one\n")
	f.user.Write("new", "two\n")
	for _, c := range []struct {
		tool        string
		call, other args
		words       []string
	}{
		{"read_file", onWeb("path", path), onWeb("path", f.KnownHosts), []string{"--", path}},
		{"download_file", onWeb("remote", path), onWeb("remote", f.Path("etc")), []string{"--", path}},
		{
			"edit_file", onWeb("path", path, "old", "one", "new", "1"), onWeb("path", path, "old", "one", "new", "2"),
			[]string{"--", path, "one", "1"},
		},
		{
			"upload_file", onWeb("local", "new", "remote", path, "overwrite", true),
			onWeb("local", "new", "remote", path+"2", "overwrite", true),
			[]string{"--overwrite", "--", "new", path},
		},
		{"exec_pipeline", onWeb("line", "cat etc/* | wc -l"), onWeb("line", "cat etc/*"), []string{"--", "cat etc/* | wc -l"}},
		{"start_job", line("true"), line("true", "x"), []string{"--", "true"}},
	} {
		testkit.Contains(t, f.agent.Fails(deny, c.tool, c.call), "approve_command")
		f.user.Run(append([]string{"ssh", "approve", "web", "--tool", c.tool}, c.words...)...)
		f.agent.Fails(deny, c.tool, c.other)
		f.agent.Call(c.tool, c.call)
		f.agent.Fails(deny, c.tool, c.call)
	}
	equal(t, "the file", f.Read("etc/conf"), "two\n")

	upload := onWeb("local", "new", "remote", f.Path("etc/late"))
	ask := args{"tool": "upload_file", "command": "new", "args": []string{f.Path("etc/late")}}
	testkit.Contains(t, f.agent.Fails(deny, "approve_command", ask), "--tool upload_file")
	f.answer("yes")
	f.user.Write("new", "EVIL")
	f.agent.Fails(deny, "upload_file", upload)
	f.user.Write("new", "two\n")
	f.agent.Call("upload_file", upload)

	f.user.Run("ssh", "approve", "web", "--tool", "read_file", "--", "/bin/true")
	f.fails(deny, line("/bin/true"))
}
