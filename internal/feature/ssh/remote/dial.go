package remote

import (
	"context"
	"errors"
	"io"
	"net"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/crypto/ssh"

	"github.com/deckhand/deckhand/internal/base/errcode"
)

// dial connects and logs in, all within the endpoint's connect time-out.
func (p *Pool) dial(ctx context.Context, e *Endpoint) (*ssh.Client, error) {
	if e.ConfigErr != nil {
		return nil, e.ConfigErr
	}
	ctx, cancel := context.WithTimeout(ctx, e.dialTimeout())
	defer cancel()
	config := &ssh.ClientConfig{User: e.User}
	verify := func(ssh.PublicKey) (bool, error) { return false, nil }
	if !e.SkipHostKeyCheck {
		known, err := readKnownKeys(e)
		if err != nil {
			return nil, err
		}
		verify, config.HostKeyAlgorithms = known.verify, known.algorithms()
	}
	var verified atomic.Bool
	config.HostKeyCallback = func(_ string, _ net.Addr, key ssh.PublicKey) error {
		_, err := verify(key)
		verified.Store(err == nil)
		return err
	}
	if err := e.configure(ctx, config); err != nil {
		return nil, errcode.Errorf(errcode.SSHAuth, "cannot log in to %s: %v", e.Name, err)
	}
	client, err := p.handshake(ctx, e, config)
	if err == nil {
		return client, nil
	}
	// x/crypto/ssh has no error type for failed authentication: it is any failure after the host key passed, other than a lost connection.
	_, isNetwork := errors.AsType[net.Error](err)
	if verified.Load() && ctx.Err() == nil && !isNetwork && !errors.Is(err, io.EOF) {
		return nil, errcode.Errorf(errcode.SSHAuth,
			"%s refused the login of %s (%v); a person must check the user and the key, password or code",
			e.Name, e.User, err)
	}
	return nil, connectFailure(ctx, e, err)
}

func (e *Endpoint) dialTimeout() (limit time.Duration) {
	for _, hop := range e.Hops() {
		limit += hop.ConnectTimeout
	}
	return limit
}

func connectFailure(ctx context.Context, e *Endpoint, err error) error {
	if coded, ok := errors.AsType[*errcode.Error](err); ok {
		return coded
	}
	if errors.Is(ctx.Err(), context.DeadlineExceeded) {
		return errcode.Errorf(errcode.SSHConnect, "%s did not answer within %v (connect_timeout_sec)", e.Name, e.dialTimeout())
	}
	return errcode.Errorf(errcode.SSHConnect, "cannot connect to %s: %v", e.Name, err)
}

func (p *Pool) handshake(ctx context.Context, e *Endpoint, config *ssh.ClientConfig) (*ssh.Client, error) {
	var socket net.Conn
	var err error
	switch {
	case e.Jump != nil:
		socket, err = p.Forward(ctx, e.Jump, e.Addr)
	case e.Proxy != nil:
		socket, err = e.Proxy.start()
	default:
		socket, err = new(net.Dialer).DialContext(ctx, "tcp", e.Addr)
	}
	if err != nil {
		return nil, err
	}
	// ClientConfig.Timeout does not cover the handshake.
	stop := context.AfterFunc(ctx, func() { _ = socket.Close() })
	conn, channels, requests, err := ssh.NewClientConn(socket, e.Addr, config)
	if !stop() && err == nil {
		err = ctx.Err()
	}
	if proxy, isProxied := socket.(*proxyConn); isProxied && err != nil {
		return nil, proxy.explain(err)
	}
	if err != nil {
		return nil, err
	}
	return ssh.NewClient(conn, channels, requests), nil
}

// Scan fetches a host's key without logging in. A changed or revoked key is an error.
func (p *Pool) Scan(ctx context.Context, e *Endpoint) (HostKey, error) {
	if e.ConfigErr != nil && e.ConfigErr.Code != errcode.SSHAuth {
		return HostKey{}, e.ConfigErr
	}
	known, err := readKnownKeys(e)
	if err != nil {
		return HostKey{}, err
	}
	ctx, cancel := context.WithTimeout(ctx, e.dialTimeout())
	defer cancel()
	seen := make(chan ssh.PublicKey, 1)
	_, err = p.handshake(ctx, e, &ssh.ClientConfig{
		HostKeyAlgorithms: known.algorithms(),
		HostKeyCallback: func(_ string, _ net.Addr, key ssh.PublicKey) error {
			seen <- key
			return errors.New("only the key was wanted")
		},
	})
	if len(seen) == 0 {
		return HostKey{}, connectFailure(ctx, e, err)
	}
	key := <-seen
	unknown, err := known.verify(key)
	if err != nil && !unknown {
		return HostKey{}, err
	}
	return HostKey{Type: key.Type(), Fingerprint: ssh.FingerprintSHA256(key), Known: !unknown, endpoint: e, key: key}, nil
}

// Forward opens a TCP connection from the host to addr, which the host resolves.
func (p *Pool) Forward(ctx context.Context, e *Endpoint, addr string) (net.Conn, error) {
	for lastTry := false; ; lastTry = true {
		// Opening the channel waits for addr to answer, so its timeout cannot detect a frozen connection.
		conn, err := p.live(ctx, e, time.Now())
		if err != nil {
			return nil, err
		}
		channel, err := conn.client.DialContext(ctx, "tcp", addr)
		if err == nil {
			return withDeadlines(channel, conn.release), nil
		}
		conn.release()
		refusal, refused := errors.AsType[*ssh.OpenChannelError](err)
		switch {
		case ctx.Err() != nil:
			return nil, ctx.Err()
		case refused:
			return nil, errcode.Errorf(errcode.SSHConnect, "%s cannot reach %s: %s", e.Name, addr, refusal.Message)
		case lastTry:
			return nil, errcode.Errorf(errcode.SSHConnect, "the connection to %s was lost on the way to %s", e.Name, addr)
		}
	}
}

// withDeadlines passes a channel through a pipe. Channels have no deadlines, and their Close does
// not end a Read while the host is silent.
func withDeadlines(channel net.Conn, closed func()) net.Conn {
	ours, theirs := net.Pipe()
	go func() {
		_, _ = io.Copy(ours, channel) // either end sees a failure as the end of the stream
		_ = ours.Close()
	}()
	go func() {
		_, _ = io.Copy(channel, ours)
		_ = ours.Close()
		_ = channel.Close()
	}()
	return tunnel{theirs, sync.OnceFunc(closed)}
}

type tunnel struct {
	net.Conn
	closed func()
}

func (t tunnel) Close() error {
	defer t.closed()
	return t.Conn.Close()
}
