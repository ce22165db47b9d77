package remote

import (
	"errors"
	"fmt"
	"net"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/crypto/ssh"
	"golang.org/x/crypto/ssh/knownhosts"

	"github.com/deckhand/deckhand/internal/base/errcode"
	"github.com/deckhand/deckhand/internal/base/textfile"
)

// knownKeys is what an endpoint's known_hosts files say about it.
type knownKeys struct {
	endpoint *Endpoint
	check    ssh.HostKeyCallback
	listed   []knownhosts.KnownKey // under the host's own name and port
	bare     []knownhosts.KnownKey // under its name alone, which OpenSSH accepts for any port
	lines    map[string][]string
}

func readKnownKeys(e *Endpoint) (*knownKeys, error) {
	k := &knownKeys{endpoint: e, lines: map[string][]string{}}
	var files []string
	for _, file := range e.KnownHosts {
		data, err := os.ReadFile(file)
		if errors.Is(err, os.ErrNotExist) || isNull(file) {
			continue
		}
		if err != nil {
			return nil, errcode.Errorf(errcode.SSHHostKey, "cannot read the known_hosts file of %s: %v", e.Name, textfile.Cause(err))
		}
		text := string(data)
		if decoded, err := textfile.Decode(data); err == nil && decoded != text {
			// The library reads only files, and only plain ones.
			dir, err := os.MkdirTemp("", "deckhand-")
			if err != nil {
				return nil, err
			}
			defer os.RemoveAll(dir)
			file, text = filepath.Join(dir, "known_hosts"), decoded
			if err := os.WriteFile(file, []byte(text), 0o600); err != nil {
				return nil, err
			}
		}
		files, k.lines[file] = append(files, file), strings.Split(text, "\n")
	}
	var err error
	k.check, err = knownhosts.New(files...)
	if err != nil {
		return nil, errcode.Errorf(errcode.SSHHostKey, "the known_hosts file of %s has no line that can be read; a person must mend it",
			e.Name)
	}
	k.listed, k.bare = k.entries(e.keyName()), k.entries(e.bareKeyName())
	return k, nil
}

func (e *Endpoint) keyName() string {
	if e.HostKeyAlias != "" {
		return net.JoinHostPort(e.HostKeyAlias, "22")
	}
	return strings.ToLower(e.Addr)
}

func (e *Endpoint) bareKeyName() string {
	host, _, _ := net.SplitHostPort(e.keyName())
	return net.JoinHostPort(host, "22")
}

// entries asks about a key that no file holds, since only a mismatch makes the library list what it has.
func (k *knownKeys) entries(name string) []knownhosts.KnownKey {
	if mismatch, ok := errors.AsType[*knownhosts.KeyError](k.check(name, &net.TCPAddr{}, noKey{})); ok {
		return mismatch.Want
	}
	return nil
}

type noKey struct{ ssh.PublicKey }

func (noKey) Type() string    { return "none" }
func (noKey) Marshal() []byte { return []byte("none") }

// algorithms prefers known_hosts' key types. Left to itself Go asks for ECDSA, and takes a host that
// is known by its ed25519 key for an impostor.
func (k *knownKeys) algorithms() []string {
	var preferred, certificates []string
	plain := []string{ssh.KeyAlgoED25519}
	for _, name := range ssh.SupportedAlgorithms().HostKeys {
		if strings.Contains(name, "-cert-") {
			certificates = append(certificates, name)
		} else if name != ssh.KeyAlgoED25519 {
			plain = append(plain, name)
		}
	}
	for _, entry := range slices.Concat(k.listed, k.bare) {
		switch {
		case strings.HasPrefix(strings.TrimSpace(k.lines[entry.Filename][entry.Line-1]), "@cert-authority"):
			preferred = append(preferred, certificates...)
		case entry.Key.Type() == ssh.KeyAlgoRSA:
			preferred = append(preferred, ssh.KeyAlgoRSASHA512, ssh.KeyAlgoRSASHA256)
		default:
			preferred = append(preferred, entry.Key.Type())
		}
	}
	var names []string
	for _, name := range slices.Concat(preferred, plain) {
		if !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	return names
}

// verify checks a host key. unknown is true if it fails only because known_hosts has no entry for the host.
func (k *knownKeys) verify(key ssh.PublicKey) (unknown bool, _ error) {
	e, fingerprint := k.endpoint, ssh.FingerprintSHA256(key)
	err := k.check(e.keyName(), &net.TCPAddr{}, key)
	if _, revoked := errors.AsType[*knownhosts.RevokedError](err); revoked {
		return false, errcode.Errorf(errcode.SSHHostKey,
			"the host key of %s (%s) is revoked in known_hosts; no login was tried", e.Name, fingerprint)
	}
	switch {
	case err == nil, k.listed == nil && k.check(e.bareKeyName(), &net.TCPAddr{}, key) == nil:
		return false, nil
	case k.listed == nil:
		return true, errcode.Errorf(errcode.SSHHostKey,
			"the host key of %s (%s) is not in known_hosts, so no login was tried; "+
				"a person can check and accept it with `deckhand ssh trust HOST`", e.Name, fingerprint)
	}
	return false, errcode.Errorf(errcode.SSHHostKey,
		"the host key of %s has changed to %s, which may be an attack, so no login was tried; if the change is expected, "+
			"a person must remove line %d of known_hosts and run `deckhand ssh trust HOST`",
		e.Name, fingerprint, k.listed[0].Line)
}

// A HostKey is the key that a host presented.
type HostKey struct {
	Type, Fingerprint string
	Known             bool

	endpoint *Endpoint
	key      ssh.PublicKey
}

func isNull(file string) bool { return file == "/dev/null" || strings.EqualFold(file, os.DevNull) }

// CheckStorable refuses to go on with a key that would be thrown away.
func (h HostKey) CheckStorable() error {
	if file := h.endpoint.KnownHosts[0]; isNull(file) {
		return errcode.Errorf(errcode.SSHHostKey,
			"the known_hosts file of %s is %s, so its key (%s) cannot be stored; name a file in the host's known_hosts",
			h.endpoint.Name, file, h.Fingerprint)
	}
	return nil
}

// Trust adds the key to the endpoint's first known_hosts file.
func (h HostKey) Trust() error {
	path := h.endpoint.KnownHosts[0]
	line := knownhosts.Line([]string{h.endpoint.keyName()}, h.key) + "\n"
	old, _ := os.ReadFile(path) // opening it for writing reports any failure that matters
	if slices.Contains(old, 0) {
		return fmt.Errorf("%s is UTF-16, which ssh cannot read either; save it as UTF-8", path)
	}
	if len(old) > 0 && old[len(old)-1] != '\n' {
		line = "\n" + line
	}
	_ = os.MkdirAll(filepath.Dir(path), 0o700)
	// Appended in place, since ssh may be adding a line of its own.
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o600)
	if err == nil {
		_, err = file.WriteString(line)
		err = errors.Join(err, file.Close())
	}
	if err != nil {
		return fmt.Errorf("cannot write %s: %w", path, textfile.Cause(err))
	}
	return nil
}
