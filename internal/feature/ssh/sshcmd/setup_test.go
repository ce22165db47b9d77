//go:build unix

package sshcmd_test

import (
	"crypto/rand"
	"errors"
	"fmt"
	"net"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"golang.org/x/crypto/ssh"

	"github.com/deckhand/deckhand/internal/base/totp"
	"github.com/deckhand/deckhand/internal/feature/ssh/sshtest"
	"github.com/deckhand/deckhand/internal/testkit"
)

func TestAProxyCommandACertificateAndTheirSpellings(t *testing.T) {
	authority, key := sshtest.NewKey(t), sshtest.NewKey(t)
	trusted := filepath.Join(t.TempDir(), "ca.pub")
	sshtest.Must(t, os.WriteFile(trusted, ssh.MarshalAuthorizedKey(authority.PublicKey()), 0o600))
	f, bastion := newFixture(t, "TrustedUserCAKeys "+trusted), sshtest.Start(t)
	certificate := &ssh.Certificate{
		Key: key.PublicKey(), CertType: ssh.UserCert, ValidPrincipals: []string{f.User}, ValidBefore: ssh.CertTimeInfinity,
	}
	sshtest.Must(t, certificate.SignCert(rand.Reader, authority))
	f.user.Write("../my keys/id", contentOf(t, key.Path))
	f.user.Write("../my keys/id-cert.pub", string(ssh.MarshalAuthorizedKey(certificate)))
	_, port, _ := net.SplitHostPort(f.Addr)
	_, bastionPort, _ := net.SplitHostPort(bastion.Addr)
	f.user.Write("../.ssh/config", fmt.Sprintf(`Host web
  GlobalKnownHostsFile %s
  ProxyCommand ssh -F none -i '%s' -o IdentitiesOnly=yes -o UserKnownHostsFile='%s' -p %s -W %%h:%%p 127.0.0.1
Host forgetful
  UserKnownHostsFile /dev/null
Host *
  HostName 127.0.0.1
  Port %s
  User %s
  IdentityFile ${HOME}/my\ keys/id
`, f.KnownHosts, bastion.Key.Path, bastion.KnownHosts, bastionPort, port, f.User))
	f.user.Run("ssh", "add", "web")
	f.reaches("web", "connected to web")
	equal(t, "connections to the bastion", bastion.Connections(), 1)
	f.user.Run("ssh", "add", "forgetful")
	testkit.Contains(t, f.user.Pipe("y\n", "ssh", "trust", "forgetful").Err, "/dev/null", "cannot be stored")
}

// sshd asks such questions only through PAM, which a test cannot configure, so the server here is Go's.
func TestKeyboardInteractiveGetsAPasswordAndACode(t *testing.T) {
	const totpKey = "GEZDGNBVGY3TQOJQ"
	f := newFixture(t)
	ask := func(_ ssh.ConnMetadata, challenge ssh.KeyboardInteractiveChallenge) (*ssh.Permissions, error) {
		earlier, _ := totp.Code(totpKey, time.Now())
		password, err := challenge("", "", []string{"Password: "}, []bool{false})
		if err != nil {
			return nil, err
		}
		code, err := challenge("", "", []string{"One-time password (OATH) for `ann': "}, []bool{false})
		now, _ := totp.Code(totpKey, time.Now())
		if err != nil || password[0] != "horse-staple" || code[0] != now && code[0] != earlier {
			return nil, errors.New("wrong")
		}
		return nil, nil
	}
	config := &ssh.ServerConfig{
		KeyboardInteractiveCallback: func(conn ssh.ConnMetadata, challenge ssh.KeyboardInteractiveChallenge) (*ssh.Permissions, error) {
			if conn.User() != "ann" {
				return nil, errors.New("the key comes first")
			}
			return ask(conn, challenge)
		},
		PublicKeyCallback: func(ssh.ConnMetadata, ssh.PublicKey) (*ssh.Permissions, error) {
			return nil, &ssh.PartialSuccessError{Next: ssh.ServerAuthCallbacks{KeyboardInteractiveCallback: ask}}
		},
	}
	config.AddHostKey(f.HostKey)
	addr := serve(t, "tcp", "127.0.0.1:0", func(conn net.Conn) {
		if _, _, requests, err := ssh.NewServerConn(conn, config); err == nil {
			ssh.DiscardRequests(requests)
		}
	})
	f.user.Pipe("horse-staple", "secret", "set", "pass", "--domain", "web.invalid")
	f.user.Pipe(totpKey, "secret", "set", "otp", "--domain", "web.invalid")
	common := fmt.Sprintf("addr: '%s', insecure_skip_host_key_check: true, password_secret: pass", addr)
	f.configure(`ssh_hosts: [{id: both, user: ann, totp_secret: otp, %s}, {id: nocode, user: ann, %[1]s},
  {id: keyed, user: bob, totp_secret: otp, private_key_path: '%s', %[1]s}]`, common, f.Key.Path)
	f.reaches("both", "connected to both")
	f.reaches("keyed", "connected to keyed")
	f.reaches("nocode", "One-time password")
}

func TestAddingAHostKeepsTheRestOfTheFile(t *testing.T) {
	f := newFixture(t)
	path := filepath.Join(f.user.Home, "config.yaml")
	for _, before := range []string{
		"", "# mine\nviewport: 800x600", "ssh_hosts:\n# mine\n", "ssh_hosts: [{id: a, addr: a, user: u}] # mine\n",
		`{"ssh_hosts": [{"id": "a", "addr": "a", "user": "u"}], "security": []}`,
		"ssh_hosts:\n- id: a\n  addr: a\n  user: u\n\n# mine\nsecurity:   [{}]\n",
	} {
		f.configure("%s", before)
		f.user.Run("ssh", "add", "web", f.User+"@"+f.Addr, "--key", f.Key.Path, "--description", "yes: #1")
		after := contentOf(t, path)
		equal(t, "the comments in "+after, strings.Count(after, "# mine"), strings.Count(before, "# mine"))
		testkit.Contains(t, f.user.Run("ssh", "hosts"), f.User+"@"+f.Addr, "yes: #1")
	}
	before := contentOf(t, path)
	testkit.Contains(t, before, "\n\n# mine\nsecurity:   [{}]\n")
	for want, words := range map[string][]string{
		"used twice": {"web", "u@h"}, "not defined": {"db", "u@h", "--group", "none"}, "no such host": {"db"},
		"not a port": {"db", "u@h:x"}, "an id is": {"a,b", "u@h"}, "not USER@HOST": {"db", "u@a b"},
	} {
		testkit.Contains(t, f.user.Try(append([]string{"ssh", "add"}, words...)...).Err, want)
	}
	equal(t, "the file after refusals", contentOf(t, path), before)
	f.user.Pipe("y\n", "ssh", "trust", "web")
	f.reaches("web", "connected to web")
}

func TestWarningsAreShownOnceBySSHCommands(t *testing.T) {
	f := newFixture(t).rules("allowlist_exact: [echo], denylist_exat: [x]")
	count := func(words ...string) int {
		got := f.user.Try(words...)
		return strings.Count(got.Out+got.Err, "denylist_exat")
	}
	equal(t, "warnings from another command", count("session", "list"), 0)
	equal(t, "warnings the first time", count(execLine("echo")...), 1)
	equal(t, "warnings the second time", count(execLine("echo")...), 0)
	equal(t, "warnings from ssh hosts", count("ssh", "hosts"), 1)
}
