// Package remote keeps SSH connections, and runs commands over them so that they can be stopped.
package remote

import (
	"encoding/json"
	"fmt"
	"os"
	"slices"
	"time"

	"github.com/deckhand/deckhand/internal/base/errcode"
)

// An Endpoint is everything that decides a connection. Only equal endpoints share one, so no
// client borrows another's login.
type Endpoint struct {
	Name string // for messages
	Addr string // host:port
	User string
	Login

	KnownHosts       []string // new keys go into the first
	HostKeyAlias     string
	SkipHostKeyCheck bool

	ConnectTimeout, KeepAlive time.Duration
	Jump                      *Endpoint
	Proxy                     *Proxy

	// ConfigErr is why the endpoint cannot be used. A bad host fails its own calls, not the start.
	ConfigErr *errcode.Error
}

// A Login is the ways to prove who the user is.
type Login struct {
	Password         string
	TOTP             string   // a base32 key
	CertificateFiles []string // beside each key's KEY-cert.pub
	KeyFiles         []string
	Passphrase       string
	// KeysOptional skips key files that are missing or locked, as OpenSSH does.
	KeysOptional bool
	AgentSocket  string
	// AnyAgentKey offers all of the agent's keys, and not only those in KeyFiles.
	AnyAgentKey bool
}

// Hops lists the jump hosts in the order of dialling, and then the endpoint.
func (e *Endpoint) Hops() []*Endpoint {
	if e.Jump == nil {
		return []*Endpoint{e}
	}
	return append(e.Jump.Hops(), e)
}

func (e *Endpoint) identity() string {
	text, _ := json.Marshal(e) // strings, numbers and lists of them
	return string(text)
}

// stamp changes when a key file does, so that a kept connection does not outlive a revocation.
func (e *Endpoint) stamp() string {
	var stamp []byte
	for _, hop := range e.Hops() {
		for _, file := range slices.Concat(hop.KnownHosts, hop.KeyFiles, hop.CertificateFiles) {
			if info, err := os.Stat(file); err == nil {
				stamp = fmt.Appendln(stamp, info.Size(), info.ModTime().UnixNano())
			}
		}
	}
	return string(stamp)
}
