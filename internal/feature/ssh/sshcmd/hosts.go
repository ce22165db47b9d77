package sshcmd

import (
	"context"
	"fmt"
	"strings"
	"text/tabwriter"
	"time"

	"github.com/deckhand/deckhand/internal/command"
)

type hostEntry struct {
	ID                string   `json:"id"`
	User              string   `json:"user"`
	AuthType          string   `json:"auth_type"`
	Type              string   `json:"type"`
	Description       string   `json:"description"`
	SecurityGroup     string   `json:"security_group"`
	ScriptTags        []string `json:"script_tags"`
	MaxSessions       int      `json:"max_sessions"`
	ConnectTimeoutSec float64  `json:"connect_timeout_sec"`
	KeepAliveSec      float64  `json:"keepalive_sec"`
	RateLimitPerMin   int      `json:"rate_limit_per_min"`
	MaxOutputBytes    int      `json:"max_output_bytes"`
	ForwardAllow      []string `json:"forward_allow,omitempty"`
	Warning           string   `json:"warning,omitempty"`

	addr string
}

type hostList struct {
	Hosts []hostEntry `json:"hosts"`
	Count int         `json:"count"`
}

func (l hostList) Print() string {
	var out strings.Builder
	if l.Count == 0 {
		out.WriteString("there are no hosts; add one with `deckhand ssh add`\n")
	}
	table := tabwriter.NewWriter(&out, 0, 0, 2, ' ', 0)
	for _, host := range l.Hosts {
		fmt.Fprintln(table,
			strings.TrimSpace(fmt.Sprintf("%s\t%s@%s\t%s\t%s", host.ID, host.User, host.addr, host.SecurityGroup, host.Description)))
	}
	_ = table.Flush() // into memory
	return strings.TrimSpace(out.String())
}

func (t Toolset) listHosts() *command.Command {
	return command.Define(tool(command.Spec{
		Name: "ssh hosts", Tool: "list_hosts", Summary: "List the hosts.",
		Details: "At the command line it also shows what is doubtful in the configuration.", Examples: []string{"ssh hosts"},
	}), func(_ context.Context, call *command.Call, _ command.None) (hostList, error) {
		inv, err := t.Inventory(call.Client)
		if err != nil {
			return hostList{}, err
		}
		list := hostList{Hosts: []hostEntry{}, Count: len(inv.Hosts)}
		for _, host := range inv.Hosts {
			e := host.Endpoint
			list.Hosts = append(list.Hosts, hostEntry{
				ID: host.ID, User: e.User, AuthType: host.AuthMethod, Type: host.Type, Description: host.Description,
				SecurityGroup: host.SecurityGroup, ScriptTags: host.ScriptTags, MaxSessions: host.MaxSessions,
				ConnectTimeoutSec: e.ConnectTimeout.Seconds(), KeepAliveSec: e.KeepAlive.Seconds(),
				RateLimitPerMin: host.Group.RatePerMin, MaxOutputBytes: host.Group.MaxOutputBytes,
				ForwardAllow: host.ForwardAllow.Strings(), Warning: host.Warning(), addr: e.Addr,
			})
		}
		return list, nil
	})
}

type tested struct {
	Success  bool   `json:"success"`
	Status   string `json:"status"`
	TestedAt string `json:"tested_at"`
	hostFacts
	ScriptTags []string `json:"script_tags"`
}

func (t tested) Print() string { return "connected to " + t.HostID }

func (t Toolset) testConnection() *command.Command {
	return command.Define(tool(command.Spec{
		Name: "ssh test", Tool: "test_connection", Args: "host_id",
		Summary: "Log in to a host and make a round trip.", Examples: []string{"ssh test web"},
	}), func(ctx context.Context, call *command.Call, p hostsParam) (tested, error) {
		host, err := t.Test(ctx, call.Client, p.HostID)
		if err != nil {
			return tested{}, err
		}
		return tested{true, "connected", time.Now().UTC().Format(time.RFC3339), factsOf(host), host.ScriptTags}, nil
	})
}
