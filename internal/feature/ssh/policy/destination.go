package policy

import (
	"fmt"
	"net"
	"net/netip"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v4"
)

// A Destination is one entry of forward_allow: a name, *.domain, address or network, and a port or *.
// Names are compared as written, because it is the host that resolves them.
type Destination struct{ host, port string }

// UnmarshalYAML implements yaml.Unmarshaler.
func (d *Destination) UnmarshalYAML(node *yaml.Node) (err error) {
	d.host, d.port, err = net.SplitHostPort(strings.ToLower(node.Value))
	if err == nil && d.port != "*" {
		_, err = strconv.ParseUint(d.port, 10, 16)
	}
	if err == nil && strings.Contains(d.host, "/") {
		_, err = netip.ParsePrefix(d.host)
	}
	if err != nil || d.host == "" || d.host != "*" && strings.Contains(strings.TrimPrefix(d.host, "*."), "*") {
		return fmt.Errorf("forward_allow: %q is not HOST:PORT, as in localhost:3000, *.internal:443 or 10.0.0.0/8:*", node.Value)
	}
	return nil
}

func (d Destination) covers(host, port string) bool {
	if d.port != "*" && d.port != port {
		return false
	}
	if network, err := netip.ParsePrefix(d.host); err == nil {
		address, err := netip.ParseAddr(host)
		return err == nil && network.Contains(address)
	}
	suffix, wild := strings.CutPrefix(d.host, "*")
	return host == d.host || wild && strings.HasSuffix(host, suffix)
}

// Destinations is where a host may forward connections to.
type Destinations []Destination

// Strings returns the entries as they are written.
func (ds Destinations) Strings() []string {
	var texts []string
	for _, d := range ds {
		texts = append(texts, net.JoinHostPort(d.host, d.port))
	}
	return texts
}

// Permit refuses an address that no entry covers.
func (ds Destinations) Permit(addr string) *Refusal {
	host, port, err := net.SplitHostPort(strings.ToLower(addr))
	// sshd would read a name only up to a NUL byte, and so not the suffix that was matched.
	plain := err == nil && host != "" && strings.Trim(host, letters+"0123456789.-_:") == ""
	if !plain || !slices.ContainsFunc(ds, func(d Destination) bool { return d.covers(host, port) }) {
		return refuse("forward_allow", "%.200q is not on the list; allowed: %s", addr, list(ds.Strings()))
	}
	return nil
}
