package httpd_test

import (
	"net"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/deckhand/deckhand/internal/testkit"
)

func TestTheTokenIsShownOnceAndKept(t *testing.T) {
	t.Parallel()
	user := testkit.NewUser(t)
	first := user.Serve("--tools", "ssh")
	first.Stop()
	second := user.Serve("--tools", "ssh")
	testkit.Lacks(t, second.Output(), first.Token)
	second.Expect(200, "POST /api/commands/list_hosts", "", "Authorization: Bearer "+first.Token)
	if info, err := os.Stat(filepath.Join(user.Home, "token.json")); err != nil || info.Mode().Perm() != 0o600 {
		t.Errorf("token.json: %v, %v", info, err)
	}
}

func TestServeIsTheDaemon(t *testing.T) {
	t.Parallel()
	user := testkit.NewUser(t)
	user.Run("goto", "about:blank")
	testkit.Contains(t, user.Try("serve", "--port", "0").Err, "is in use")
	user.Run("session", "close") // a daemon that nobody uses makes way
	server := user.Serve("--tools", "ssh")
	testkit.Contains(t, user.Try("serve", "--port", "0", "--tools", "ssh").Err, "BUSY", "deckhand daemon stop")
	user.Serve("--standalone", "--tools", "ssh").Expect(200, "GET /health", "")
	user.Run("goto", "about:blank")
	testkit.Contains(t, server.Send("GET /health", "").Body, `"sessions":1`)
	user.Run("daemon", "stop")
	<-server.Ended
}

func TestServeRefusesWhatItCannotHonour(t *testing.T) {
	t.Parallel()
	taken, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	defer taken.Close()
	_, port, _ := net.SplitHostPort(taken.Addr().String())
	user := testkit.NewUser(t)
	for flags, want := range map[string]string{
		"--port " + port: "address already in use; choose another",
		"--port 70000":   "at most 65535",
		"--host 0.0.0.0": "ALLOW_REMOTE=yes-i-understand-the-risk",
		"--session work": "share logins with --profile",
		"--tools shh":    `there is no toolset "shh"`,
		"--config " + user.Write("bad.yaml", "security: [{denylist_regex: ['(']}]"): "missing closing )",
	} {
		outcome := user.Try(strings.Fields("serve --tools ssh " + flags)...)
		testkit.Contains(t, outcome.Err, want)
		if outcome.Code == 0 {
			t.Errorf("serve %s succeeded", flags)
		}
	}
}

func TestAnExecMCPFileSetsTheAddressAndTheToken(t *testing.T) {
	t.Parallel()
	user := testkit.NewUser(t)
	file := user.Write("execmcp.yaml", "server:\r\n  bind_addr: 127.0.0.2:0\r\n  auth_token: from-the-file\r\n"+
		"ssh_hosts: [{id: web, addr: '127.0.0.1:1', user: ops, auth_method: password, password: hunter2}]\r\n"+
		"security: [{allowlist_exact: [uptime]}]\r\n")
	server := user.Start(user.Command("serve", "--config", file, "--tools", "ssh"))
	testkit.Contains(t, server.Output(), "SSE listening on 127.0.0.2:")
	testkit.Lacks(t, server.Output(), "from-the-file")
	server.Expect(401, "GET /mcp/sse", "")
	server.Token = "from-the-file"
	testkit.Contains(t, server.Agent("/mcp/sse").Call("list_hosts", nil), `"web"`)
	server.Expect(403, "POST /api/commands/ssh/exec", `{"host_id":"web","command":"id"}`)
}
