package inventory

import (
	"cmp"
	"fmt"
	"strings"
	"time"

	"github.com/deckhand/deckhand/internal/feature/ssh/policy"
	"github.com/deckhand/deckhand/internal/feature/ssh/remote"
	"github.com/deckhand/deckhand/internal/feature/ssh/script"
)

// A Host is one entry of `ssh_hosts`.
type Host struct {
	ID          string `yaml:"id"`
	Addr        string `yaml:"addr"`
	Alias       string `yaml:"ssh_config_host"`
	User        string `yaml:"user"`
	ProxyJump   string `yaml:"proxy_jump"`
	Type        string `yaml:"type"`
	Description string `yaml:"description"`

	AuthMethod      string `yaml:"auth_method"`
	PrivateKeyPath  string `yaml:"private_key_path"`
	Passphrase      string `yaml:"passphrase"`
	PassphraseEnv   string `yaml:"passphrase_env"`
	PassphraseFile  string `yaml:"passphrase_file"`
	Password        string `yaml:"password"`
	PasswordEnv     string `yaml:"password_env"`
	PasswordFile    string `yaml:"password_file"`
	PasswordSecret  string `yaml:"password_secret"`
	TOTPEnv         string `yaml:"totp_env"`
	TOTPFile        string `yaml:"totp_file"`
	TOTPSecret      string `yaml:"totp_secret"`
	CertificatePath string `yaml:"certificate_path"`

	KnownHosts       string `yaml:"known_hosts"`
	SkipHostKeyCheck bool   `yaml:"insecure_skip_host_key_check"`

	ConnectTimeoutSec float64 `yaml:"connect_timeout_sec"`
	KeepAliveSec      float64 `yaml:"keepalive_sec"`
	MaxSessions       int     `yaml:"max_sessions"`

	SecurityGroup string              `yaml:"security_group"`
	ScriptTags    []string            `yaml:"script_tags"`
	ForwardAllow  policy.Destinations `yaml:"forward_allow"`

	Group    *policy.Group    `yaml:"-"`
	Endpoint *remote.Endpoint `yaml:"-"`

	dir string // of the file that declares it
}

func (h *Host) complete() error {
	if h.MaxSessions < 0 || !isSeconds(h.ConnectTimeoutSec) || !isSeconds(h.KeepAliveSec) {
		return fmt.Errorf("the host %s: max_sessions, connect_timeout_sec and keepalive_sec cannot be negative", h.ID)
	}
	h.Type, h.MaxSessions = strings.ToLower(cmp.Or(h.Type, "linux")), cmp.Or(h.MaxSessions, 4)
	if len(h.ScriptTags) == 0 {
		h.ScriptTags = []string{script.DefaultTag}
	}
	if h.AuthMethod == "" {
		h.AuthMethod = "private_key"
		if h.PrivateKeyPath == "" && h.Password+h.PasswordEnv+h.PasswordFile+h.PasswordSecret != "" {
			h.AuthMethod = "password"
		}
	}
	return nil
}

// RouterOS is the type of a host that has a console of its own.
const RouterOS = "routeros" //nolint:misspell // MikroTik's system

// HasShell reports whether the host has a POSIX shell.
func (h *Host) HasShell() bool { return h.Type != RouterOS }

// Warning is printed at every start, unless it is empty.
func (h *Host) Warning() string {
	if !h.SkipHostKeyCheck {
		return ""
	}
	return fmt.Sprintf("the host key of %s is not checked (insecure_skip_host_key_check), so anyone on the network can pose as it", h.ID)
}

const maxSeconds = 365 * 24 * 3600

func isSeconds(value float64) bool { return value >= 0 } // which NaN is not

// Seconds converts a setting to a duration.
func Seconds(value float64) time.Duration {
	return max(time.Duration(min(value, maxSeconds)*float64(time.Second)), time.Millisecond)
}
