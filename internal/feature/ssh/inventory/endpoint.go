package inventory

import (
	"cmp"
	"errors"
	"fmt"
	"net"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strconv"
	"strings"

	"github.com/deckhand/deckhand/internal/base/errcode"
	"github.com/deckhand/deckhand/internal/feature/ssh/openssh"
	"github.com/deckhand/deckhand/internal/feature/ssh/remote"
)

const maxHops = 8

// endpoint works out how to reach a host. What the host's entry says wins over ~/.ssh/config, which
// is read only for a host that has no addr or names an alias.
func (l *loader) endpoint(h *Host, depth int) *remote.Endpoint {
	e := &remote.Endpoint{Name: h.ID, SkipHostKeyCheck: h.SkipHostKeyCheck}
	entry, err := l.locate(h, e)
	if err == nil {
		err = l.route(cmp.Or(h.ProxyJump, entry.Get("proxyjump")), e, depth)
	}
	if err != nil {
		e.ConfigErr = &errcode.Error{Code: errcode.SSHConnect, Message: fmt.Sprintf("cannot connect to %s: %v", h.ID, err)}
	}
	if err := l.login(h, entry, e); err != nil && e.ConfigErr == nil {
		e.ConfigErr = &errcode.Error{Code: errcode.SSHAuth, Message: fmt.Sprintf("cannot log in to %s: %v", h.ID, err)}
	}
	return e
}

func (l *loader) locate(h *Host, e *remote.Endpoint) (entry *openssh.Entry, err error) {
	entry = &openssh.Entry{}
	host, port := SplitAddr(h.Addr)
	if host == "" || h.Alias != "" {
		entry, err = openssh.Lookup(l.sources, l.sources.UserHome(), cmp.Or(h.Alias, h.ID))
		if err != nil {
			return entry, fmt.Errorf("~/.ssh/config cannot be read: %w", err)
		}
		if !entry.Named && h.Alias == "" {
			return entry, errors.New("it has no addr, and ~/.ssh/config has no such host")
		}
		for _, line := range entry.Skipped {
			l.warn("~/.ssh/config: the block `%s` is passed over; only Match host, originalhost and all are understood", line)
		}
	}
	port = cmp.Or(port, entry.Get("port"), "22")
	e.Addr, e.HostKeyAlias = net.JoinHostPort(cmp.Or(host, entry.HostName()), port), entry.Get("hostkeyalias")
	e.User = cmp.Or(h.User, entry.Get("user"), l.sources.Variable("USER"), l.sources.Variable("USERNAME"))
	e.ConnectTimeout = Seconds(cmp.Or(h.ConnectTimeoutSec, positive(entry.Get("connecttimeout")), 10))
	e.KeepAlive = Seconds(cmp.Or(h.KeepAliveSec, positive(entry.Get("serveraliveinterval")), 30))
	e.KnownHosts = l.knownHosts(h, entry, e)
	if number, err := strconv.ParseUint(port, 10, 16); err != nil || number == 0 {
		return entry, fmt.Errorf("%q is not a port", port)
	}
	if proxy := entry.Get("proxycommand"); proxy != "" && proxy != "none" && h.ProxyJump == "" {
		e.Proxy = l.proxy(proxy, h, e)
	}
	return entry, nil
}

// knownHosts lists the user's files and then the system's, unless the host names its own.
func (l *loader) knownHosts(h *Host, entry *openssh.Entry, e *remote.Endpoint) (files []string) {
	if h.KnownHosts != "" {
		return []string{l.sources.path(h.KnownHosts, h.dir)}
	}
	add := func(keyword string, defaults ...string) {
		switch entry.Get(keyword) {
		case "":
			files = append(files, l.expandAll(defaults, h, e)...)
		case "none", "/dev/null":
			files = append(files, "/dev/null")
		default:
			files = append(files, l.expandAll(entry.All(keyword), h, e)...)
		}
	}
	add("userknownhostsfile", "~/.ssh/known_hosts", "~/.ssh/known_hosts2")
	system := filepath.Join(openssh.SystemDir(), "ssh_known_hosts")
	add("globalknownhostsfile", system, system+"2")
	return files
}

// proxy passes on the client's variables that such programs commonly need, and those that the line names.
func (l *loader) proxy(line string, h *Host, e *remote.Endpoint) *remote.Proxy {
	proxy := &remote.Proxy{Line: l.tokens(h, e).Replace(line)}
	names := strings.Fields("PATH HOME USER SSH_AUTH_SOCK AWS_PROFILE AWS_REGION KUBECONFIG")
	for _, reference := range regexp.MustCompile(`\$\{?(\w+)`).FindAllStringSubmatch(line, -1) {
		names = append(names, reference[1])
	}
	for _, name := range names {
		if value := l.sources.Variable(name); value != "" {
			proxy.Env = append(proxy.Env, name+"="+value)
		}
	}
	return proxy
}

// SplitAddr reads a host with or without a port.
func SplitAddr(addr string) (host, port string) {
	host, port, err := net.SplitHostPort(addr)
	if err != nil {
		return strings.Trim(addr, "[]"), ""
	}
	return host, port
}

func positive(text string) float64 {
	value, _ := strconv.ParseUint(text, 10, 32)
	return float64(value)
}

// route reads a list of jump hosts: ids of other hosts, or [user@]alias[:port].
func (l *loader) route(jumps string, e *remote.Endpoint, depth int) error {
	if jumps == "" || jumps == "none" {
		return nil
	}
	if depth >= maxHops {
		return errors.New("its jump hosts form a loop")
	}
	earlier, last := "", jumps
	if comma := strings.LastIndex(jumps, ","); comma >= 0 {
		earlier, last = jumps[:comma], jumps[comma+1:]
	}
	last = strings.TrimPrefix(strings.TrimSpace(last), "ssh://")
	jump := Host{ID: last, AuthMethod: "private_key"}
	if declared := l.Host(last); declared != nil {
		jump = *declared
	} else {
		if at := strings.LastIndex(last, "@"); at >= 0 {
			jump.User, last = last[:at], last[at+1:]
		}
		alias, port := SplitAddr(last)
		jump.Alias, jump.Addr = alias, ":"+port
	}
	jump.ProxyJump = cmp.Or(earlier, jump.ProxyJump)
	e.Jump = l.endpoint(&jump, depth+1)
	if e.Jump.ConfigErr != nil && e.Jump.ConfigErr.Code == errcode.SSHConnect {
		return errors.New(strings.TrimPrefix(e.Jump.ConfigErr.Message, "cannot connect to "))
	}
	return nil
}

func (l *loader) login(h *Host, entry *openssh.Entry, e *remote.Endpoint) error {
	// All are read whatever the method, so that all are masked.
	password, passwordErr := l.secret(secretSource{"password", h.Password, h.PasswordEnv, h.PasswordFile, h.PasswordSecret}, h.dir)
	passphrase, passphraseErr := l.secret(secretSource{"passphrase", h.Passphrase, h.PassphraseEnv, h.PassphraseFile, ""}, h.dir)
	totpKey, err := l.secret(secretSource{"totp", "", h.TOTPEnv, h.TOTPFile, h.TOTPSecret}, h.dir)
	if err != nil {
		return err
	}
	e.Password, e.TOTP, e.CertificateFiles = password, totpKey, l.expandAll(entry.All("certificatefile"), h, e)
	if h.CertificatePath != "" {
		e.CertificateFiles = []string{l.sources.path(h.CertificatePath, h.dir)}
	}
	if e.User == "" {
		return errors.New("it has no user")
	}
	switch h.AuthMethod {
	case "password":
		if password == "" && (totpKey == "" || passwordErr != nil) {
			return cmp.Or(passwordErr, errors.New("none of password, password_env, password_file and password_secret is set"))
		}
		return nil
	case "agent":
		e.AgentSocket, e.AnyAgentKey = l.agentSocket(h, entry, e), true
		return nil
	case "private_key":
		e.AgentSocket, e.Passphrase = l.agentSocket(h, entry, e), passphrase
		if h.PrivateKeyPath != "" {
			e.KeyFiles = []string{l.sources.path(h.PrivateKeyPath, h.dir)}
			return passphraseErr
		}
		files := entry.All("identityfile")
		e.KeysOptional = files == nil
		if e.KeysOptional {
			files = []string{"~/.ssh/id_ed25519", "~/.ssh/id_ecdsa", "~/.ssh/id_rsa"}
		}
		e.KeyFiles, e.AnyAgentKey = l.expandAll(files, h, e), !strings.EqualFold(entry.Get("identitiesonly"), "yes")
		return passphraseErr
	}
	return fmt.Errorf("its auth_method is %q, which is none of private_key, password and agent", h.AuthMethod)
}

func (l *loader) agentSocket(h *Host, entry *openssh.Entry, e *remote.Endpoint) string {
	switch socket := cmp.Or(entry.Get("identityagent"), "SSH_AUTH_SOCK"); {
	case socket == "none":
		return ""
	case socket == "SSH_AUTH_SOCK":
		return defaultAgent(runtime.GOOS, l.sources.Variable(socket))
	case strings.HasPrefix(strings.ReplaceAll(socket, "/", `\`), `\\.\pipe\`):
		return strings.ReplaceAll(socket, "/", `\`)
	case strings.HasPrefix(socket, "$") && !strings.Contains(socket, "/"):
		return l.sources.Variable(strings.Trim(socket, "${}"))
	default:
		return l.expandAll([]string{socket}, h, e)[0]
	}
}

// defaultAgent is where OpenSSH looks for its agent, given SSH_AUTH_SOCK.
func defaultAgent(system, variable string) string {
	if system == "windows" {
		return cmp.Or(variable, `\\.\pipe\openssh-ssh-agent`)
	}
	return variable
}

// expandAll resolves paths from ~/.ssh/config, with their variables and the tokens that are common in them.
func (l *loader) expandAll(paths []string, h *Host, e *remote.Endpoint) []string {
	paths = slices.Clone(paths)
	for i, path := range paths {
		paths[i] = l.sources.path(openssh.ExpandVariables(l.tokens(h, e).Replace(path), l.sources), l.sources.UserHome())
	}
	return paths
}

func (l *loader) tokens(h *Host, e *remote.Endpoint) *strings.Replacer {
	host, port := SplitAddr(e.Addr)
	alias := cmp.Or(h.Alias, h.ID)
	return strings.NewReplacer("%%", "%", "%d", l.sources.UserHome(), "%h", host, "%p", port, "%r", e.User, "%n", alias,
		"%k", cmp.Or(e.HostKeyAlias, alias), "%u", l.sources.Variable("USER"))
}
