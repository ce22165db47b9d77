package sshcmd

import (
	"bufio"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/deckhand/deckhand/internal/base/errcode"
	"github.com/deckhand/deckhand/internal/command"
	"github.com/deckhand/deckhand/internal/feature/ssh/remote"
)

type trustParams struct {
	hostParam
	Fingerprint []string `json:"fingerprint" help:"accept this SHA256 fingerprint, and no other, without asking; repeat it for jump hosts"`
}

type trusted struct {
	HostID      string `json:"host_id"`
	KeyType     string `json:"key_type"`
	Fingerprint string `json:"fingerprint"`
	Added       bool   `json:"added"`
}

func (t trusted) Print() string {
	state := "was already trusted"
	if t.Added {
		state = "is now trusted"
	}
	return fmt.Sprintf("%s %s: %s %s", t.HostID, state, t.KeyType, t.Fingerprint)
}

func (t Toolset) trust() *command.Command {
	return command.Define(personal(command.Spec{
		Name: "ssh trust", Effect: command.Write, Args: "host_id",
		Summary: "Show a host's key fingerprint, and add the key to known_hosts if you accept it.",
		Details: "It never replaces a key. " +
			"On the host, `ssh-keygen -lf /etc/ssh/ssh_host_ed25519_key.pub` prints the fingerprint to compare.",
		Examples: []string{"ssh trust web"},
	}), func(ctx context.Context, call *command.Call, p trustParams) (trusted, error) {
		answers := bufio.NewReader(call.Terminal.In)
		keys, err := t.Trust(ctx, call.Client, p.HostID, func(host *remote.Endpoint, key remote.HostKey) error {
			if p.Fingerprint != nil {
				return p.expects(key)
			}
			fmt.Fprintf(call.Terminal.Err, "%s (%s) presents the %s key\n  %s\nAdd it to %s? [y/N] ",
				host.Name, host.Addr, key.Type, key.Fingerprint, host.KnownHosts[0])
			if yes, err := readYes(ctx, answers); yes || err != nil {
				return err
			}
			return errcode.Errorf(errcode.SSHHostKey,
				"the key %s was not accepted, and was not stored; answer y, or give it with --fingerprint", key.Fingerprint)
		})
		if err != nil {
			return trusted{}, err
		}
		key := keys[len(keys)-1]
		call.Audit("fingerprint", key.Fingerprint)
		if p.Fingerprint != nil {
			err = p.expects(key)
		}
		return trusted{p.HostID, key.Type, key.Fingerprint, !key.Known}, err
	})
}

func (p trustParams) expects(key remote.HostKey) error {
	if slices.Contains(p.Fingerprint, key.Fingerprint) {
		return nil
	}
	return errcode.Errorf(errcode.SSHHostKey, "the host presents %s, which is not the fingerprint given; it was not stored",
		key.Fingerprint)
}

// readYes gives up on an interrupt, which does not end a read from a terminal.
func readYes(ctx context.Context, answers *bufio.Reader) (bool, error) {
	read := make(chan string, 1)
	go func() {
		line, _ := answers.ReadString('\n') // no answer is a no
		read <- strings.ToLower(strings.Trim(line, "\ufeff \t\r\n"))
	}()
	select {
	case answer := <-read:
		return answer == "y" || answer == "yes", nil
	case <-ctx.Done():
		return false, ctx.Err()
	}
}
