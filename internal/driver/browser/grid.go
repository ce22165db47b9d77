package browser

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"net"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/deckhand/deckhand/internal/base/errcode"
	"github.com/deckhand/deckhand/internal/driver/cdp"
	"github.com/deckhand/deckhand/internal/driver/cdp/protocol"
)

const (
	// A little over the Grid's own default for how long a request waits for a node.
	gridQueueTimeout = 6 * time.Minute
	// The beat also keeps the node from ending a session that is silent.
	gridHeartbeat     = 2 * time.Second
	gridAnswerTimeout = 15 * time.Second
	gridReleaseWait   = 5 * time.Second
)

// A grid is the address of a Selenium Grid 4, or of one session in it.
type grid struct {
	address *url.URL
	client  *http.Client
}

func gridAt(address string) (grid, error) {
	parsed, err := url.Parse(address)
	if err != nil {
		return grid{}, errcode.Invalid("grid must be a URL such as http://hub.example:4444")
	}
	// Grid 4 still answers under Grid 3's path, but not with WebSockets.
	parsed.Path = strings.TrimSuffix(strings.TrimSuffix(parsed.Path, "/"), "/wd/hub")
	return grid{parsed, &http.Client{Transport: &http.Transport{Proxy: http.ProxyFromEnvironment, DisableKeepAlives: true}}}, nil
}

// ask sends a WebDriver request, and decodes the value of its answer.
func (g grid) ask(ctx context.Context, method, path string, body, value any) error {
	var content bytes.Buffer
	if body != nil {
		if err := json.NewEncoder(&content).Encode(body); err != nil {
			return err
		}
	}
	request, err := http.NewRequestWithContext(ctx, method, g.address.JoinPath(path).String(), &content)
	if err != nil {
		return err
	}
	request.Header.Set("Content-Type", "application/json; charset=utf-8")
	response, err := g.client.Do(request)
	if ctx.Err() != nil {
		return ctx.Err()
	}
	if err != nil {
		return errcode.Errorf(errcode.Network, "cannot reach the Grid: %v; check the grid setting", errors.Unwrap(err))
	}
	defer response.Body.Close()
	var answer struct{ Value json.RawMessage }
	var failure struct{ Message string }
	switch err := json.NewDecoder(io.LimitReader(response.Body, 8<<20)).Decode(&answer); {
	case response.StatusCode == http.StatusUnauthorized:
		return errcode.Errorf(errcode.AuthRequired, "the Grid wants a login; put user:password@ in its URL")
	case err != nil || answer.Value == nil:
		return errcode.Errorf(errcode.Network,
			"what answers at the Grid's URL is no Selenium Grid 4 (HTTP %d); check the grid setting", response.StatusCode)
	case response.StatusCode != http.StatusOK:
		_ = json.Unmarshal(answer.Value, &failure)
		// The further lines are the Java process's description of itself.
		cause, _, _ := strings.Cut(strings.ReplaceAll(failure.Message, "\nfrom ", " from "), "\n")
		return errcode.Errorf(errcode.BrowserCrashed, "the Grid refused: %.400q", strings.TrimSpace(cause))
	}
	return json.Unmarshal(answer.Value, value)
}

// PingGrid asks a Grid whether it has a node that is up, without taking a browser from it.
func PingGrid(ctx context.Context, address string) error {
	hub, err := gridAt(address)
	if err != nil {
		return err
	}
	type node struct{ Availability string }
	var status struct{ Nodes []node }
	if err := hub.ask(ctx, http.MethodGet, "status", nil, &status); err != nil {
		return err
	}
	if !slices.Contains(status.Nodes, node{"UP"}) {
		return errcode.Errorf(errcode.Network, "the Grid has no node that is up")
	}
	return nil
}

// FromGrid takes a browser from a Selenium Grid, which picks the node. Closing it frees the slot.
func FromGrid(ctx context.Context, address string, options LaunchOptions, logger *slog.Logger) (Browser, error) {
	hub, err := gridAt(address)
	if err != nil {
		return nil, err
	}
	slot, err := hub.reserve(ctx, options)
	if err != nil {
		return nil, err
	}
	// se:cdp often names a host that only the Grid's own network knows. The hub takes the same path.
	transport, err := cdp.Dial(ctx, hub.client, slot.address.JoinPath("se", "cdp").String())
	if err != nil {
		slot.release()
		return nil, errcode.Errorf(errcode.Network, "the Grid started a browser, but its se:cdp WebSocket does not open; "+
			"check that a proxy in front of the hub passes WebSockets")
	}
	conn, released := cdp.NewConn(transport, logger), make(chan struct{})
	go func() {
		defer close(released)
		slot.watch(conn)
		slot.release()
	}()
	remote, err := newChrome(ctx, conn, true, func() { conn.Close(); <-released })
	if err != nil {
		remote.Close()
		return nil, err
	}
	slot.browser, remote.disk = remote.root, slot
	return remote, nil
}

// reserve waits for a node. A caller that gives up leaves the request running, because the Grid
// would start the browser anyway, and then somebody must give it back.
func (g grid) reserve(ctx context.Context, options LaunchOptions) (*gridSlot, error) {
	type outcome struct {
		slot *gridSlot
		err  error
	}
	taken := make(chan outcome)
	go func() {
		queued, cancel := context.WithTimeout(context.WithoutCancel(ctx), gridQueueTimeout)
		defer cancel()
		slot, err := g.newSession(queued, options)
		select {
		case taken <- outcome{slot, err}:
		case <-ctx.Done():
			if err == nil {
				slot.release()
			}
		}
	}()
	select {
	case got := <-taken:
		return got.slot, got.err
	case <-ctx.Done():
		if errors.Is(ctx.Err(), context.DeadlineExceeded) {
			return nil, errcode.Errorf(errcode.Timeout,
				"the Grid gave no browser in time: its nodes are all busy, or none offers chrome; nothing was done")
		}
		return nil, ctx.Err()
	}
}

func (g grid) newSession(ctx context.Context, options LaunchOptions) (*gridSlot, error) {
	// That we are root says nothing of a node on another machine.
	host := g.address.Hostname()
	sandboxed := !options.NoSandbox && !slices.Contains(options.Args, "--no-sandbox") && host != "localhost" &&
		!net.ParseIP(host).IsLoopback()
	// The node's driver picks the profile and the transport, and needs a first window.
	args := slices.DeleteFunc(flags(options, ""), func(flag string) bool {
		return flag == "--remote-debugging-pipe" || flag == "--user-data-dir=" || flag == "--no-startup-window" ||
			flag == "--no-sandbox" && sandboxed
	})
	type object = map[string]any
	wanted := object{"browserName": "chrome", "unhandledPromptBehavior": "ignore", "goog:chromeOptions": object{"args": args}}
	var made struct {
		SessionID    string
		Capabilities struct {
			CDP    string `json:"se:cdp"`
			Chrome struct{ UserDataDir string }
		}
	}
	if err := g.ask(ctx, http.MethodPost, "session", object{"capabilities": object{"alwaysMatch": wanted}}, &made); err != nil {
		if errcode.Of(err) == errcode.BrowserCrashed {
			err = fmt.Errorf("%w; the node's log has more. One that runs as root needs DECKHAND_NO_SANDBOX=true here", err)
		}
		return nil, err
	}
	slot := &gridSlot{grid: grid{g.address.JoinPath("session", made.SessionID), g.client}, profileDir: made.Capabilities.Chrome.UserDataDir}
	if made.Capabilities.CDP == "" || slot.profileDir == "" {
		slot.release()
		return nil, errcode.Errorf(errcode.Unsupported, "the Grid's browser has no se:cdp endpoint; "+
			"it takes Selenium Grid 4 with ChromeDriver nodes, and without --enable-cdp false")
	}
	return slot, nil
}

// watch returns when the connection has ended. The hub keeps it open after the node is lost, so a
// browser that is slow to answer is asked for over HTTP, where the hub does tell.
func (g grid) watch(conn *cdp.Conn) {
	defer conn.Close()
	askBrowser := func(ctx context.Context) error {
		_, err := protocol.BrowserGetVersion{}.Call(ctx, conn.Root())
		return err
	}
	askHub := func(ctx context.Context) error { return g.ask(ctx, http.MethodGet, "timeouts", nil, new(any)) }
	beat := time.NewTicker(gridHeartbeat)
	defer beat.Stop()
	for {
		select {
		case <-conn.Root().Done():
			return
		case <-beat.C:
			if !within(gridHeartbeat, askBrowser) && conn.Root().Err() == nil && !within(gridAnswerTimeout, askHub) {
				return
			}
		}
	}
}

func within(limit time.Duration, try func(context.Context) error) (succeeded bool) {
	ctx, cancel := context.WithTimeout(context.Background(), limit)
	defer cancel()
	return try(ctx) == nil
}

// release frees the slot. Should it fail, the Grid's own time-out does.
func (g grid) release() {
	within(gridReleaseWait, func(ctx context.Context) error { return g.ask(ctx, http.MethodDelete, "", nil, new(any)) })
}
