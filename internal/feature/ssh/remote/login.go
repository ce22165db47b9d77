package remote

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"slices"
	"strings"

	"golang.org/x/crypto/ssh"
	"golang.org/x/crypto/ssh/agent"

	"github.com/deckhand/deckhand/internal/base/textfile"
)

const maxKeyFileBytes = 1 << 20

// configure sets up the login. What it opens is closed when ctx ends.
func (l Login) configure(ctx context.Context, config *ssh.ClientConfig) error {
	auth := &authenticator{Login: l}
	config.AuthCallback = auth.next
	if l.KeyFiles == nil && !l.AnyAgentKey {
		return nil
	}
	signers, err := l.signers(ctx)
	auth.signers = l.withCertificates(signers)
	return err
}

func (l Login) signers(ctx context.Context) ([]ssh.Signer, error) {
	var signers, held []ssh.Signer
	var causes []string
	var locked []ssh.PublicKey
	for _, file := range l.KeyFiles {
		signer, public, err := l.readKey(file)
		if err == nil {
			signers = append(signers, signer)
			continue
		}
		if public != nil {
			locked = append(locked, public)
		}
		if !l.KeysOptional || !errors.Is(err, os.ErrNotExist) {
			causes = append(causes, err.Error())
		}
	}
	if l.AnyAgentKey || locked != nil {
		var err error
		held, err = l.agentKeys(ctx)
		if err != nil {
			causes = append(causes, err.Error())
		}
	}
	// Keys named for this host go first, because servers hang up after a few wrong ones.
	var others []ssh.Signer
	for _, signer := range held {
		same := func(key ssh.PublicKey) bool { return bytes.Equal(key.Marshal(), signer.PublicKey().Marshal()) }
		if slices.ContainsFunc(locked, same) {
			signers = append(signers, signer)
		} else if l.AnyAgentKey {
			others = append(others, signer)
		}
	}
	signers = append(signers, others...)
	if len(signers) == 0 {
		return nil, fmt.Errorf("there is no key to offer: %s", strings.Join(causes, "; "))
	}
	return signers, nil
}

// readKey parses a private key. For a locked one it returns the public key, since ssh-agent may hold the private one.
func (l Login) readKey(file string) (ssh.Signer, ssh.PublicKey, error) {
	text, err := textfile.Read(file, maxKeyFileBytes)
	if err != nil {
		return nil, nil, fmt.Errorf("cannot read the private key (%w)", err)
	}
	signer, err := ssh.ParsePrivateKey([]byte(text))
	missing, isLocked := errors.AsType[*ssh.PassphraseMissingError](err)
	switch {
	case err == nil:
		return signer, nil, nil
	case !isLocked:
		public, _, _, _, _ := ssh.ParseAuthorizedKey([]byte(text))
		return nil, public, fmt.Errorf("the key file holds no usable private key (%w)", err)
	case l.Passphrase == "":
		return nil, missing.PublicKey, errors.New(
			"the private key has a passphrase; set passphrase_env or passphrase_file, or add the key to ssh-agent")
	}
	signer, err = ssh.ParsePrivateKeyWithPassphrase([]byte(text), []byte(l.Passphrase))
	if err != nil {
		return nil, missing.PublicKey, errors.New("the passphrase does not open the private key")
	}
	return signer, nil, nil
}

func (l Login) agentKeys(ctx context.Context) ([]ssh.Signer, error) {
	var socket io.ReadWriteCloser
	var err error
	switch {
	case l.AgentSocket == "":
		return nil, errors.New("SSH_AUTH_SOCK is not set, so there is no ssh-agent")
	case strings.HasPrefix(l.AgentSocket, `\\.\pipe\`):
		socket, err = os.OpenFile(l.AgentSocket, os.O_RDWR, 0)
		if err != nil {
			return nil, fmt.Errorf("no ssh-agent answers at %s; start the OpenSSH Authentication Agent service", l.AgentSocket)
		}
	default:
		socket, err = new(net.Dialer).DialContext(ctx, "unix", l.AgentSocket)
	}
	if err != nil {
		return nil, errors.New("ssh-agent does not answer at SSH_AUTH_SOCK")
	}
	context.AfterFunc(ctx, func() { _ = socket.Close() })
	signers, err := agent.NewClient(socket).Signers()
	if err != nil || len(signers) == 0 {
		return nil, errors.New("ssh-agent lists no keys")
	}
	return signers, nil
}
