package proxy

import (
	"bufio"
	"cmp"
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"strings"

	"golang.org/x/net/proxy"

	"github.com/deckhand/deckhand/internal/base/urlmatch"
)

var errLogin = errors.New("the proxy refused the user name or password")

func (r Route) upstreamFor(host string) *url.URL {
	// A browser never sends loopback addresses to a proxy either.
	if urlmatch.IsLoopback(host) || urlmatch.Covers(r.Bypass, host) {
		return nil
	}
	return r.Upstream
}

type dialer DialFunc

func (d dialer) Dial(network, address string) (net.Conn, error) {
	return d(context.Background(), network, address)
}

func (d dialer) DialContext(ctx context.Context, network, address string) (net.Conn, error) {
	return d(ctx, network, address)
}

// connect opens a byte stream to an address, through the upstream proxy if there is one.
func (r Route) connect(ctx context.Context, address string) (net.Conn, error) {
	host, _, _ := net.SplitHostPort(address)
	upstream := r.upstreamFor(host)
	if upstream == nil {
		return r.Dial(ctx, "tcp", address)
	}
	if strings.HasPrefix(upstream.Scheme, "socks") {
		socks, err := proxy.FromURL(upstream, dialer(r.Dial))
		if err != nil {
			return nil, err
		}
		return socks.(proxy.ContextDialer).DialContext(ctx, "tcp", address)
	}
	port := cmp.Or(upstream.Port(), map[string]string{"http": "80", "https": "443"}[upstream.Scheme])
	conn, err := r.Dial(ctx, "tcp", net.JoinHostPort(upstream.Hostname(), port))
	if err != nil {
		return nil, fmt.Errorf("the proxy cannot be reached: %w", err)
	}
	if upstream.Scheme == "https" {
		conn = tls.Client(conn, &tls.Config{ServerName: upstream.Hostname()})
	}
	defer context.AfterFunc(ctx, func() { _ = conn.Close() })()
	if err := askForTunnel(conn, upstream, address); err != nil {
		_ = conn.Close()
		return nil, err
	}
	return conn, nil
}

func askForTunnel(conn net.Conn, upstream *url.URL, address string) error {
	request := &http.Request{Method: http.MethodConnect, URL: &url.URL{Opaque: address}, Host: address, Header: http.Header{}}
	if password, _ := upstream.User.Password(); upstream.User != nil {
		request.Header.Set("Proxy-Authorization", basic(upstream.User.Username(), password))
	}
	if err := request.Write(conn); err != nil {
		return err
	}
	// In TLS and WebSockets the client speaks first, so the reader buffers nothing of the tunnel.
	response, err := http.ReadResponse(bufio.NewReader(conn), request) //nolint:bodyclose // its body is the tunnel
	switch {
	case err != nil:
		return err
	case response.StatusCode == http.StatusProxyAuthRequired:
		return errLogin
	case response.StatusCode != http.StatusOK:
		return fmt.Errorf("the proxy answered %d", response.StatusCode)
	}
	return nil
}
