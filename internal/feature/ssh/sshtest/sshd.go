//go:build unix

// Package sshtest gives tests a real OpenSSH server on loopback, with keys of its own.
package sshtest

import (
	"cmp"
	"crypto"
	"crypto/ecdsa"
	"crypto/ed25519"
	"crypto/elliptic"
	"crypto/rand"
	"encoding/pem"
	"fmt"
	"net"
	"os"
	"os/exec"
	"os/user"
	"path/filepath"
	"strings"
	"sync"
	"syscall"
	"testing"

	"golang.org/x/crypto/ssh"
	"golang.org/x/crypto/ssh/knownhosts"
)

// A Server logs the current user in, with a home and a PATH inside Dir.
type Server struct {
	Addr, User string
	Dir        string
	Key        Key    // the user's
	HostKey    Key    // ed25519; the server also has an ECDSA key, which Go would prefer
	KnownHosts string // holds HostKey only

	t     testing.TB
	mu    sync.Mutex
	peers []peer
}

type peer struct {
	socket *net.TCPConn
	sshd   *exec.Cmd
	exited chan struct{}
}

// A Key is a key pair, with the private half in a file.
type Key struct {
	ssh.Signer
	Private crypto.PrivateKey
	Path    string
}

// Must ends the test at an error in its setting up.
func Must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// NewKey makes an ed25519 key.
func NewKey(t testing.TB) Key {
	_, private, err := ed25519.GenerateKey(rand.Reader)
	Must(t, err)
	return SaveKey(t, private, "")
}

// SaveKey writes a key to a new file, locked if there is a passphrase.
func SaveKey(t testing.TB, private crypto.PrivateKey, passphrase string) Key {
	signer, err := ssh.NewSignerFromKey(private)
	Must(t, err)
	block, err := ssh.MarshalPrivateKey(private, "")
	if passphrase != "" {
		block, err = ssh.MarshalPrivateKeyWithPassphrase(private, "", []byte(passphrase))
	}
	Must(t, err)
	path := filepath.Join(t.TempDir(), "key")
	Must(t, os.WriteFile(path, pem.EncodeToMemory(block), 0o600))
	return Key{signer, private, path}
}

// Start serves until the test ends. settings are lines of sshd_config.
// Each connection gets an sshd of its own, as under inetd, so no port has to be guessed.
func Start(t testing.TB, settings ...string) *Server {
	t.Helper()
	found, _ := exec.LookPath("sshd")
	program := cmp.Or(found, "/usr/sbin/sshd")
	if _, err := os.Stat(program); err != nil {
		t.Fatal("these tests need sshd; on Debian, install openssh-server")
	}
	if os.Geteuid() == 0 {
		Must(t, os.MkdirAll("/run/sshd", 0o755)) // the empty folder that a root sshd confines itself to
	}
	me, err := user.Current()
	Must(t, err)
	dir, err := filepath.EvalSymlinks(t.TempDir())
	Must(t, err)
	second, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	Must(t, err)
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	Must(t, err)

	s := &Server{t: t, Addr: listener.Addr().String(), User: me.Username, Dir: dir, Key: NewKey(t), HostKey: NewKey(t)}
	s.KnownHosts = s.Write("known_hosts", knownhosts.Line([]string{s.Addr}, s.HostKey.PublicKey())+"\n")
	config := s.Write("sshd_config", strings.Join(append(settings,
		"HostKey "+s.HostKey.Path, "HostKey "+SaveKey(t, second, "").Path,
		"AuthorizedKeysFile "+s.Write("authorized_keys", string(ssh.MarshalAuthorizedKey(s.Key.PublicKey()))),
		fmt.Sprintf("SetEnv HOME=%s PATH=%[1]s/bin:/usr/bin:/bin", dir),
		"StrictModes no", "UsePAM no", "PasswordAuthentication no", "KbdInteractiveAuthentication no", "PermitUserRC no",
		"LogLevel VERBOSE", "Subsystem sftp internal-sftp -d "+dir,
	), "\n")+"\n")
	accepting := make(chan struct{})
	go func() {
		defer close(accepting)
		for {
			socket, err := listener.Accept()
			if err != nil {
				return
			}
			s.serve(socket.(*net.TCPConn), exec.Command(program, "-i", "-f", config, "-E", s.Path("log")))
		}
	}()
	t.Cleanup(func() {
		_ = listener.Close()
		<-accepting
		for _, p := range s.peers {
			_ = p.socket.Close()
			p.signal(syscall.SIGKILL)
			<-p.exited
		}
	})
	return s
}

func (s *Server) serve(socket *net.TCPConn, sshd *exec.Cmd) {
	s.mu.Lock()
	defer s.mu.Unlock()
	file, err := socket.File()
	if err == nil {
		defer file.Close()
		sshd.Stdin, sshd.Stdout, sshd.SysProcAttr = file, file, &syscall.SysProcAttr{Setpgid: true}
		err = sshd.Start()
	}
	if err != nil {
		s.t.Errorf("cannot start sshd: %v", err)
		return
	}
	exited := make(chan struct{})
	go func() {
		defer close(exited)
		_ = sshd.Wait() // at once, as a listening sshd does: a zombie would pass for a live connection
	}()
	s.peers = append(s.peers, peer{socket, sshd, exited})
}

func (p peer) signal(signal syscall.Signal) {
	select {
	case <-p.exited: // its id may be another process's by now
	default:
		_ = syscall.Kill(-p.sshd.Process.Pid, signal)
	}
}

// Connections counts those made so far.
func (s *Server) Connections() int {
	s.mu.Lock()
	defer s.mu.Unlock()
	return len(s.peers)
}

// Cut ends the open connections.
func (s *Server) Cut() {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, p := range s.peers {
		_, _ = p.socket.CloseWrite(), p.socket.CloseRead()
	}
}

// Freeze leaves the open connections without an answer, as a lost network does.
func (s *Server) Freeze() {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, p := range s.peers {
		p.signal(syscall.SIGSTOP)
	}
}

// Path joins a name to the server's folder.
func (s *Server) Path(name string) string { return filepath.Join(s.Dir, name) }

// Read returns a file of the server's folder, or "" if it is not there.
func (s *Server) Read(name string) string {
	data, _ := os.ReadFile(s.Path(name))
	return string(data)
}

// Write puts a file in the server's folder, and returns its path.
func (s *Server) Write(name, content string) string {
	s.t.Helper()
	Must(s.t, os.MkdirAll(filepath.Dir(s.Path(name)), 0o700))
	Must(s.t, os.WriteFile(s.Path(name), []byte(content), 0o600))
	return s.Path(name)
}

// Stub puts a shell script on the PATH of logins.
func (s *Server) Stub(name, body string) {
	s.t.Helper()
	// A file that is open for writing while a parallel test forks could not be run.
	syscall.ForkLock.RLock()
	defer syscall.ForkLock.RUnlock()
	Must(s.t, os.Chmod(s.Write("bin/"+name, "#!/bin/sh\n"+body+"\n"), 0o700))
}

// Entry is the server as an item of ssh_hosts, with further fields in YAML's flow style.
func (s *Server) Entry(id, further string) string {
	return fmt.Sprintf("{id: %s, addr: '%s', user: %s, private_key_path: '%s', known_hosts: '%s', %s}",
		id, s.Addr, s.User, s.Key.Path, s.KnownHosts, further)
}
