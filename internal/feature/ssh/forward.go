package ssh

import (
	"context"
	"errors"
	"net"
	"strings"
	"sync"

	"github.com/deckhand/deckhand/internal/base/errcode"
	"github.com/deckhand/deckhand/internal/command"
	"github.com/deckhand/deckhand/internal/command/audit"
)

// A DialFunc has the signature of net.Dialer.DialContext.
type DialFunc = func(ctx context.Context, network, addr string) (net.Conn, error)

// Via returns a dialler that connects from a host, to the addresses on its forward_allow list only.
// Each dial reads the list anew, and is audited. Via itself does not connect.
func (s *Service) Via(client *command.Client, hostID string) (DialFunc, error) {
	if !client.Person && !isGranted(client) {
		return nil, errcode.Errorf(errcode.SecurityDeny,
			"going through a host needs the %s toolset, which this client was not granted; a person can add it with --tools", Toolset)
	}
	t, err := s.target(client, hostID)
	if err != nil {
		return nil, err
	}
	if len(t.ForwardAllow) == 0 {
		return nil, errcode.Errorf(errcode.SecurityDeny,
			"refused by forward_allow: %s has no such list, so it forwards nothing; a person can add one to the host", t.ID)
	}
	return func(ctx context.Context, network, addr string) (net.Conn, error) {
		conn, err := s.forward(ctx, client, hostID, network, addr)
		event := audit.Event{
			Tool: "ssh_forward", Front: client.Front, Code: errcode.Of(err), Fields: map[string]any{"host_id": hostID, "address": addr},
		}
		// Nothing has been sent yet, so a connection that cannot be recorded can still be refused.
		if failure := event.Record(s.home, s.redactor); failure != nil && err == nil {
			return nil, errors.Join(failure, conn.Close())
		}
		return conn, err
	}, nil
}

func (s *Service) forward(ctx context.Context, client *command.Client, hostID, network, addr string) (net.Conn, error) {
	if !strings.HasPrefix(network, "tcp") {
		return nil, errcode.Errorf(errcode.Unsupported, "SSH forwards TCP only, not %s", network)
	}
	t, err := s.target(client, hostID)
	if err != nil {
		return nil, err
	}
	if refusal := t.ForwardAllow.Permit(addr); refusal != nil {
		return nil, refusal.Err()
	}
	conn, err := s.pool.Forward(ctx, t.Endpoint, addr)
	if err != nil {
		return nil, err
	}
	s.tunnels.Add(1)
	return countedConn{conn, sync.OnceFunc(func() { s.tunnels.Add(-1) })}, nil
}

type countedConn struct {
	net.Conn
	closed func()
}

func (c countedConn) Close() error {
	defer c.closed()
	return c.Conn.Close()
}
