package browser

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"io/fs"
	"log/slog"
	"net"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"

	"github.com/deckhand/deckhand/internal/base/errcode"
	"github.com/deckhand/deckhand/internal/base/redact"
	"github.com/deckhand/deckhand/internal/driver/cdp"
)

const (
	defaultPort  = "9222"
	attachRemedy = "turn on remote debugging at chrome://inspect/#remote-debugging and use --cdp auto, or start the browser " +
		"with --remote-debugging-port and a --user-data-dir of its own, without which Chrome 136 and later ignore the port"
)

// Attach connects to a running browser. The endpoint is a URL, a port, or "auto".
func Attach(ctx context.Context, endpoint string, logger *slog.Logger) (Browser, error) {
	client := &http.Client{Transport: &http.Transport{DisableKeepAlives: true}}
	var addresses []*url.URL
	var err, unreadable error
	if endpoint == "auto" {
		addresses, unreadable = announcedAddresses(runtime.GOOS, userDataDirs(), os.ReadFile)
	} else {
		addresses, err = addressesOf(endpoint)
	}
	if err != nil {
		return nil, err
	}
	for _, address := range addresses {
		var transport cdp.Transport
		transport, err = cdp.Dial(ctx, client, socketOf(ctx, client, address))
		if err != nil {
			continue
		}
		conn := cdp.NewConn(transport, logger)
		attached, err := newChrome(ctx, conn, false, conn.Close)
		if err != nil {
			conn.Close()
			return nil, err
		}
		return attached, nil
	}
	if ctx.Err() != nil {
		return nil, errcode.Errorf(errcode.Timeout,
			"the browser did not accept the connection in time; it may be asking its user to allow it")
	}
	if unreadable != nil {
		return nil, unreadable
	}
	return nil, errcode.Errorf(errcode.Network, "no browser accepts a connection at %q; %s", redact.Credentials(endpoint), attachRemedy)
}

func local(scheme, port, path string) *url.URL {
	return &url.URL{Scheme: scheme, Host: net.JoinHostPort("127.0.0.1", port), Path: path}
}

// announcedAddresses lists where the browsers with these folders may listen. unreadable tells of a folder that is closed to us.
func announcedAddresses(system string, dirs []string, read func(string) ([]byte, error)) (addresses []*url.URL, unreadable error) {
	remedy := "give the browser's port instead, or use --cdp extension"
	if system == "darwin" {
		remedy = "give the program that runs deckhand Full Disk Access in System Settings and run `deckhand daemon stop`, or " + remedy
	}
	for _, dir := range dirs {
		// The route through chrome://inspect has no /json pages; only this file tells the address.
		content, err := read(filepath.Join(dir, "DevToolsActivePort"))
		if lines := strings.Fields(string(content)); len(lines) == 2 {
			addresses = append(addresses, local("ws", lines[0], lines[1]))
		}
		if errors.Is(err, fs.ErrPermission) && unreadable == nil {
			unreadable = errcode.Errorf(errcode.Network, "cannot learn the browser's address (%v); %s", err, remedy)
		}
	}
	return append(addresses, local("http", defaultPort, "")), unreadable
}

func addressesOf(endpoint string) ([]*url.URL, error) {
	if _, err := strconv.ParseUint(endpoint, 10, 16); err == nil {
		return []*url.URL{local("http", endpoint, "")}, nil
	}
	if _, _, err := net.SplitHostPort(endpoint); err == nil && !strings.Contains(endpoint, "://") {
		endpoint = "http://" + endpoint
	}
	address, err := url.Parse(endpoint)
	if err != nil || address.Host == "" || !strings.HasPrefix(address.Scheme, "http") && !strings.HasPrefix(address.Scheme, "ws") {
		return nil, errcode.Invalid(
			"cdp must be an http or ws URL, a port, auto, extension or extension:NAME, not %q", redact.Credentials(endpoint))
	}
	return []*url.URL{address}, nil
}

// socketOf asks an HTTP endpoint for its WebSocket. One that does not tell has it at the usual path.
func socketOf(ctx context.Context, client *http.Client, address *url.URL) string {
	if strings.HasPrefix(address.Scheme, "ws") {
		return address.String()
	}
	page, socket := *address, *address
	page.Path = strings.TrimSuffix(strings.TrimSuffix(page.Path, "/"), "/json/version") + "/json/version"
	socket.Path = "/devtools/browser"
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, page.String(), nil)
	if err != nil {
		return socket.String()
	}
	if response, err := client.Do(request); err == nil {
		defer response.Body.Close()
		var version struct{ WebSocketDebuggerURL string }
		if json.NewDecoder(io.LimitReader(response.Body, 1<<16)).Decode(&version) == nil && version.WebSocketDebuggerURL != "" {
			return version.WebSocketDebuggerURL
		}
	}
	return socket.String()
}
