package mediafile

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"slices"
	"strings"
	"sync/atomic"
	"syscall"

	"github.com/deckhand/deckhand/internal/base/config"
	"github.com/deckhand/deckhand/internal/base/errcode"
	"github.com/deckhand/deckhand/internal/base/urlmatch"
	"github.com/deckhand/deckhand/internal/session/writes"
)

const maxRedirects = 5

func (s *Workspace) download(ctx context.Context, address string, rule Rule) (file File, err error) {
	err = get(ctx, &s.Access.Client.Settings, address, rule, func(body io.Reader, name string) (err error) {
		file, err = s.take(body, name, "", rule)
		return err
	})
	return file, err
}

func get(ctx context.Context, settings *config.Settings, address string, rule Rule, take func(body io.Reader, name string) error) error {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, address, nil)
	if err != nil || request.URL.Hostname() == "" {
		return errcode.Invalid("the URL is malformed")
	}
	// The query and the user may be credentials.
	name := fmt.Sprintf("%.200q", request.URL.Host+request.URL.Path)
	client := clientFor(settings)
	defer client.CloseIdleConnections()
	response, err := client.Do(request)
	if err != nil {
		return downloadFailure(ctx, name, err)
	}
	defer response.Body.Close()
	switch {
	case response.StatusCode != http.StatusOK:
		return errcode.Errorf(errcode.Network, "%s answered with HTTP %d", name, response.StatusCode)
	case response.ContentLength > rule.bytes():
		return rule.tooLarge(name)
	}
	if err := take(response.Body, name); err != nil {
		return downloadFailure(ctx, name, err)
	}
	return nil
}

// Fetch returns what an http or https URL holds, of any format, under the guards of [Workspace.Get].
func Fetch(ctx context.Context, settings *config.Settings, address string, megabytes int64) (content []byte, err error) {
	rule := Rule{Megabytes: megabytes}
	err = get(ctx, settings, address, rule, func(body io.Reader, name string) error {
		content, err = io.ReadAll(io.LimitReader(body, rule.bytes()+1))
		if int64(len(content)) > rule.bytes() {
			return rule.tooLarge(name)
		}
		return err
	})
	return content, err
}

func downloadFailure(ctx context.Context, name string, err error) error {
	if coded, is := errors.AsType[*errcode.Error](err); is {
		return coded
	}
	if ctx.Err() != nil {
		return errcode.Errorf(errcode.Of(ctx.Err()), "the download of %s did not finish", name)
	}
	if wrapped, is := errors.AsType[*url.Error](err); is {
		err = wrapped.Err
	}
	return errcode.Errorf(errcode.Network, "%s was not downloaded: %v", name, err)
}

// clientFor checks every hop of a redirect, and the address that is really dialled, not the name's first answer.
func clientFor(settings *config.Settings) *http.Client {
	check := func(address netip.Addr) error {
		if settings.AllowPrivateMedia || isPublic(address) || isFake(address) {
			return nil
		}
		return errPrivate()
	}
	var isProxied atomic.Bool // the hop that is being dialled
	route := func(request *http.Request) (*url.URL, error) {
		host := request.URL.Hostname()
		if len(settings.AllowedDomains) > 0 && !urlmatch.Covers(settings.AllowedDomains, host) {
			return nil, errcode.Errorf(errcode.SecurityDeny, "%q is outside the allowed domains", host)
		}
		if !settings.AllowPrivateMedia && isLocalHost(host) {
			return nil, errPrivate()
		}
		if err := writes.ConfirmVisit(request.Context(), request.URL.String()); err != nil {
			return nil, err
		}
		proxy, err := settings.ProxyFor(request.URL)
		isProxied.Store(proxy != nil)
		if proxy == nil {
			return nil, err
		}
		// The proxy dials, so the name is all that can be checked. One that only the proxy can resolve passes.
		addresses, _ := net.DefaultResolver.LookupNetIP(request.Context(), "ip", host)
		for _, address := range addresses {
			if err := check(address); err != nil {
				return nil, err
			}
		}
		return proxy, nil
	}
	dialer := &net.Dialer{Control: func(_, dialled string, _ syscall.RawConn) error {
		address, err := netip.ParseAddrPort(dialled)
		if err != nil || isProxied.Load() {
			return err
		}
		return check(address.Addr())
	}}
	return &http.Client{
		Transport: &http.Transport{Proxy: route, DialContext: dialer.DialContext, ForceAttemptHTTP2: true},
		CheckRedirect: func(_ *http.Request, before []*http.Request) error {
			if len(before) > maxRedirects {
				return errors.New("it redirects too often")
			}
			return nil
		},
	}
}

func errPrivate() error {
	return errcode.Errorf(errcode.SecurityDeny,
		"the URL leads to a private address; a person can allow those with DECKHAND_ALLOW_PRIVATE_MEDIA=true")
}

// isFake reports whether an address is one that a proxy such as Clash hands out for every name, and later maps back to the name.
func isFake(address netip.Addr) bool {
	return netip.MustParsePrefix("198.18.0.0/15").Contains(address.Unmap())
}

// isLocalHost judges a URL's host as it is written, which is all that is known of one that gets a fake address.
func isLocalHost(host string) bool {
	if address, err := netip.ParseAddr(host); err == nil {
		return !isPublic(address)
	}
	host = strings.TrimSuffix(strings.ToLower(host), ".")
	return !strings.Contains(host, ".") || urlmatch.Covers([]string{"localhost", "local", "lan", "internal", "home.arpa"}, host)
}

func isPublic(address netip.Addr) bool {
	address = address.Unmap().WithZone("")
	// "This network", carrier NAT, protocol assignments, benchmarks, reserved, and IPv6 that wraps IPv4.
	special := []string{"0.0.0.0/8", "100.64.0.0/10", "192.0.0.0/24", "198.18.0.0/15", "240.0.0.0/4", "64:ff9b::/32", "2002::/16", "::/96"}
	return address.IsGlobalUnicast() && !address.IsPrivate() &&
		!slices.ContainsFunc(special, func(prefix string) bool { return netip.MustParsePrefix(prefix).Contains(address) })
}
