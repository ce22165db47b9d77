//go:build unix

package sshcmd_test

import (
	"crypto/rand"
	"crypto/rsa"
	"errors"
	"fmt"
	"net"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"golang.org/x/crypto/ssh"
	"golang.org/x/crypto/ssh/agent"
	"golang.org/x/crypto/ssh/knownhosts"

	"github.com/deckhand/deckhand/internal/feature/ssh/sshtest"
	"github.com/deckhand/deckhand/internal/testkit"
)

// serve handles each connection to a new listener, and returns its address.
func serve(t *testing.T, network, addr string, handle func(net.Conn)) string {
	listener, err := net.Listen(network, addr)
	sshtest.Must(t, err)
	t.Cleanup(func() { _ = listener.Close() })
	go func() {
		for {
			conn, err := listener.Accept()
			if err != nil {
				return
			}
			go func() {
				defer conn.Close()
				handle(conn)
			}()
		}
	}()
	return listener.Addr().String()
}

// reaches tests a host from the command line, through the daemon. want is a part of the reply.
func (f *fixture) reaches(id, want string) {
	f.t.Helper()
	got := f.user.Try("ssh", "test", id)
	testkit.Contains(f.t, got.Out+got.Err, want)
}

func TestHostKeysAreChecked(t *testing.T) {
	private, err := rsa.GenerateKey(rand.Reader, 2048)
	sshtest.Must(t, err)
	rsaKey, authority, certificate := sshtest.SaveKey(t, private, ""), sshtest.NewKey(t), filepath.Join(t.TempDir(), "cert.pub")
	f := newFixture(t, "HostKey "+rsaKey.Path, "HostCertificate "+certificate)
	signed := &ssh.Certificate{
		Key: f.HostKey.PublicKey(), CertType: ssh.HostCert, ValidPrincipals: []string{"127.0.0.1"}, ValidBefore: ssh.CertTimeInfinity,
	}
	sshtest.Must(t, signed.SignCert(rand.Reader, authority))
	sshtest.Must(t, os.WriteFile(certificate, ssh.MarshalAuthorizedKey(signed), 0o600))
	f.configure("ssh_hosts: [%s]", f.Entry("web", ""))
	entry := func(name string, key sshtest.Key) string {
		return name + " " + string(ssh.MarshalAuthorizedKey(key.PublicKey()))
	}
	name := knownhosts.Normalize(f.Addr)

	for want, text := range map[string]string{
		"is not in known_hosts": entry("elsewhere.test", f.HostKey),
		"has changed":           entry(name, sshtest.NewKey(t)),
		"is revoked":            entry(name, f.HostKey) + entry("@revoked *", f.HostKey),
	} {
		f.Write("known_hosts", text)
		f.reaches("web", "SSH_HOSTKEY_ERROR: the host key of web")
		f.reaches("web", want)
		if want != "is not in known_hosts" {
			testkit.Contains(t, f.user.Pipe("y\n", "ssh", "trust", "web").Err, want)
		}
		if f.Read("known_hosts") != text {
			t.Errorf("known_hosts was written when the key %s", want)
		}
	}
	testkit.Lacks(t, f.Read("log"), "publickey")
	for _, text := range []string{
		entry(name, f.HostKey), entry(name, rsaKey), entry(knownhosts.HashHostname(name), f.HostKey), entry("127.0.0.1", f.HostKey),
		entry("@cert-authority "+name, authority), "\ufeff" + strings.ReplaceAll(entry(name, f.HostKey), "\n", "\r\n"),
	} {
		before := f.Connections()
		f.Write("known_hosts", text)
		f.reaches("web", "connected to web")
		if f.Connections() != before+1 {
			t.Errorf("the connection outlived the change to %q", text)
		}
	}
}

func TestTrustStoresAKeyOnlyIfAccepted(t *testing.T) {
	f := newFixture(t)
	f.configure("ssh_hosts: [%s]", f.Entry("web", ""))
	sshtest.Must(t, os.Remove(f.KnownHosts))
	fingerprint := ssh.FingerprintSHA256(f.HostKey.PublicKey())
	for _, got := range []testkit.Outcome{
		f.user.Pipe("", "ssh", "trust", "web"), f.user.Pipe("n\n", "ssh", "trust", "web"),
		f.user.Pipe("y\n", "ssh", "trust", "web", "--fingerprint", "SHA256:other"),
	} {
		if got.Code != 1 || !strings.Contains(got.Err, fingerprint) || f.Read("known_hosts") != "" {
			t.Errorf("trust gave %+v, and wrote %q", got, f.Read("known_hosts"))
		}
	}
	f.Write("known_hosts", "# no final newline")
	testkit.Contains(t, f.user.Pipe("yes\n", "ssh", "trust", "web").Out, "is now trusted", fingerprint)
	testkit.Contains(t, f.user.Run("ssh", "trust", "web", "--fingerprint", fingerprint), "already trusted")
	f.reaches("web", "connected")
}

func TestSkippingTheHostKeyWarnsAtEveryStart(t *testing.T) {
	f := newFixture(t)
	f.configure("ssh_hosts: [%s]", f.Entry("web", "insecure_skip_host_key_check: true"))
	sshtest.Must(t, os.Remove(f.KnownHosts))
	f.reaches("web", "connected")
	f.reaches("web", "warning: the host key of web is not checked")
	testkit.Contains(t, f.user.Try("mcp", "--tools", "ssh").Err, "warning: the host key of web is not checked")
}

func TestFailuresToConnectHaveTheirCodes(t *testing.T) {
	f := newFixture(t)
	silent := serve(t, "tcp", "127.0.0.1:0", func(net.Conn) { <-t.Context().Done() })
	rude := serve(t, "tcp", "127.0.0.1:0", func(net.Conn) {})
	f.configure(`
ssh_hosts:
  - &web %s
  - {<<: *web, id: stranger, private_key_path: '%s'}
  - {<<: *web, id: keyless, private_key_path: none}
  - {<<: *web, id: silent, addr: '%s', connect_timeout_sec: 0.2}
  - {<<: *web, id: rude, addr: '%s'}
  - {<<: *web, id: loop, proxy_jump: loop}
security: {allowlist_exact: [echo, cat], path_allow: [/var/log]}`, f.Entry("web", ""), sshtest.NewKey(t).Path, silent, rude)
	f.reaches("stranger", "SSH_AUTH_ERROR: stranger refused the login")
	f.reaches("keyless", "SSH_AUTH_ERROR: cannot log in to keyless")
	f.reaches("silent", "SSH_CONNECT_ERROR: silent did not answer")
	f.reaches("rude", "SSH_CONNECT_ERROR")
	f.reaches("loop", "form a loop")
	if f.Connections() != 1 {
		t.Errorf("a refused login was tried %d times", f.Connections())
	}
	f.connect(nil, "").prints("\n", line("echo"))
	f.fails(deny, with(line("cat", f.KnownHosts), "host_id", "rude"), "path_allow")
}

func TestEachClientBringsItsOwnAgentAndPassphrase(t *testing.T) {
	f := newFixture(t)
	keyring := agent.NewKeyring()
	sshtest.Must(t, keyring.Add(agent.AddedKey{PrivateKey: f.Key.Private}))
	short, err := os.MkdirTemp("", "agent")
	sshtest.Must(t, err)
	defer os.RemoveAll(short)
	socket := serve(t, "unix", filepath.Join(short, "s"), func(conn net.Conn) { _ = agent.ServeAgent(keyring, conn) })
	f.Key = sshtest.SaveKey(t, f.Key.Private, "open sesame")
	f.configure("ssh_hosts: [%s, %s, %s]",
		f.Entry("agent", "auth_method: agent"), f.Entry("locked", ""), f.Entry("phrase", "passphrase_env: PHRASE"))

	bare := f.user.Env
	f.user.Run("daemon", "start")
	f.user.Env = append([]string{"SSH_AUTH_SOCK=" + socket, "PHRASE=open sesame"}, bare...)
	for _, id := range []string{"agent", "locked", "phrase"} {
		f.reaches(id, "connected")
	}
	f.user.Env = bare
	f.reaches("agent", "SSH_AUTH_SOCK is not set")
	f.reaches("locked", "has a passphrase")
	f.reaches("phrase", "PHRASE, which was not set")
	f.user.Env = append([]string{"PHRASE=guess"}, bare...)
	f.reaches("phrase", "passphrase does not open")
}

// sshd checks passwords against the machine's accounts, so this test has a server of its own.
func TestPasswordsComeFromTheFirstSourceThatIsSet(t *testing.T) {
	f := newFixture(t)
	var refusals atomic.Int32
	check := func(password string) error {
		if password != "correct horse" {
			refusals.Add(1)
			return errors.New("wrong")
		}
		return nil
	}
	prompt := func(_ ssh.ConnMetadata, ask ssh.KeyboardInteractiveChallenge) (*ssh.Permissions, error) {
		answers, _ := ask("", "", []string{"Password:"}, []bool{false})
		return nil, check(strings.Join(answers, ""))
	}
	start := func(config *ssh.ServerConfig) string {
		config.AddHostKey(f.HostKey)
		return serve(t, "tcp", "127.0.0.1:0", func(conn net.Conn) {
			if _, _, requests, err := ssh.NewServerConn(conn, config); err == nil {
				ssh.DiscardRequests(requests)
			}
		})
	}
	both := start(&ssh.ServerConfig{
		KeyboardInteractiveCallback: prompt,
		PasswordCallback: func(_ ssh.ConnMetadata, password []byte) (*ssh.Permissions, error) {
			return nil, check(string(password))
		},
	})
	prompting := start(&ssh.ServerConfig{KeyboardInteractiveCallback: prompt})
	f.Write("known_hosts", knownhosts.Line([]string{both, prompting}, f.HostKey.PublicKey()))
	f.Write("password", "correct horse\r\n")
	f.configure(`
ssh_hosts:
  - &base {id: variable, addr: '%s', user: u, auth_method: password, known_hosts: $DIR/known_hosts, password_env: WORD}
  - {<<: *base, id: file, password_env: UNSET, password_file: $DIR/password}
  - {<<: *base, id: prompted, addr: '%s'}
  - {<<: *base, id: inline, password: battery staple}`, both, prompting)
	f.user.Run("daemon", "start")
	f.user.Env = append(f.user.Env, "WORD=correct horse")
	for _, id := range []string{"variable", "file", "prompted"} {
		f.reaches(id, "connected")
	}
	f.reaches("inline", "SSH_AUTH_ERROR")
	if refusals.Load() != 1 {
		t.Errorf("the wrong password was sent %d times", refusals.Load())
	}
	testkit.Lacks(t, f.user.Run("ssh", "hosts", "--json")+strings.Join(f.audit(), ""), "horse", "staple")
}

func TestHostsComeFromSSHConfigThroughAJumpHost(t *testing.T) {
	f := newFixture(t)
	bastion := sshtest.Start(t)
	block := func(alias string, s *sshtest.Server) string {
		_, port, _ := net.SplitHostPort(s.Addr)
		return fmt.Sprintf("Host %s\n  HostName 127.0.0.1\n  Port=%s # comment\n  IdentityFile \"%s\"\n", alias, port, s.Key.Path)
	}
	f.user.Write("../.ssh/config", "\ufeffInclude conf.d/*\r\nMatch exec false\n  Port 1\n"+block("web", f.Server)+
		"  ProxyJump semaphore\nHost proxied\n  ProxyCommand no-such-proxy %h %p\n  IdentityFile "+f.Key.Path+"\n"+
		"Host * !web\n  ProxyJump none\nHost *\n  Port 2\n  User "+f.User)
	f.user.Write("../.ssh/conf.d/semaphore", block("semaphore", bastion))
	f.configure("ssh_hosts: [{id: web}, {id: absent}, {id: proxied}, %s, %s]\nsecurity: {allowlist_exact: [printenv]}",
		bastion.Entry("bastion", ""), f.Entry("direct", "proxy_jump: bastion"))

	f.reaches("web", "the host key of semaphore")
	testkit.Contains(t, f.user.Pipe("y\ny\n", "ssh", "trust", "web").Out, "is now trusted")
	f.connect(nil, "")
	for _, id := range []string{"web", "direct"} {
		for range 2 {
			before := bastion.Connections()
			bastion.Cut()
			f.prints(f.Dir+"\n", with(line("printenv", "HOME"), "host_id", id))
			if bastion.Connections() != before+1 {
				t.Errorf("%s was not reached through the jump host", id)
			}
		}
	}
	f.reaches("absent", "~/.ssh/config has no such host")
	f.reaches("proxied", "no-such-proxy: not found")
}
