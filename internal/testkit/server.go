package testkit

import (
	"context"
	"encoding/json"
	"io"
	"net/http"
	"os/exec"
	"regexp"
	"strings"
	"sync"
	"syscall"
	"testing"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
)

// The ways to reach a server over MCP.
const (
	WithSessions = "2025-11-25"
	Stateless    = "2026-07-28"
	LegacySSE    = "/sse"
)

// A Server is a running `deckhand serve`. As an io.Writer it takes that command's output.
type Server struct {
	T          testing.TB
	URL, Token string
	Cmd        *exec.Cmd     // nil if it runs in the test's process
	Ended      chan struct{} // closed when it has returned

	mu     sync.Mutex
	output strings.Builder
}

// Serve starts `deckhand serve` on a free port, and stops it when the test ends.
func (u *User) Serve(flags ...string) *Server {
	u.T.Helper()
	return u.Start(u.Command(append([]string{"serve", "--port", "0"}, flags...)...))
}

// Start is Serve with the whole command.
func (u *User) Start(cmd *exec.Cmd) *Server {
	u.T.Helper()
	server := &Server{T: u.T, Cmd: cmd, Ended: make(chan struct{})}
	for _, variable := range u.Env {
		if token, given := strings.CutPrefix(variable, "DECKHAND_TOKEN="); given {
			server.Token = strings.TrimSpace(token)
		}
	}
	server.Cmd.Stdout, server.Cmd.Stderr = server, server
	if err := server.Cmd.Start(); err != nil {
		u.T.Fatal(err)
	}
	go func() {
		_ = server.Cmd.Wait()
		close(server.Ended)
	}()
	u.T.Cleanup(server.Stop)
	server.AwaitListening()
	return server
}

// Stop sends SIGTERM, and expects a clean exit.
func (s *Server) Stop() {
	_ = s.Cmd.Process.Signal(syscall.SIGTERM)
	<-s.Ended
	if !s.Cmd.ProcessState.Success() {
		s.T.Errorf("serve ended with %v:\n%s", s.Cmd.ProcessState, s.Output())
	}
}

func (s *Server) Write(text []byte) (int, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.output.Write(text)
}

// Output is what the server has printed.
func (s *Server) Output() string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.output.String()
}

// AwaitListening reads the address from the output, and the token if one was made.
func (s *Server) AwaitListening() {
	s.T.Helper()
	Eventually(s.T, "the server listens", func() bool {
		select {
		case <-s.Ended:
			s.T.Fatalf("serve ended at its start:\n%s", s.Output())
		default:
		}
		return strings.Contains(s.Output(), "SSE listening on ")
	})
	s.URL = "http://" + regexp.MustCompile(`SSE listening on (\S+)`).FindStringSubmatch(s.Output())[1]
	if made := regexp.MustCompile(`token: (\S+)`).FindStringSubmatch(s.Output()); made != nil {
		s.Token = made[1]
	}
}

// RoundTrip adds the token to a request that has no Authorization header.
func (s *Server) RoundTrip(request *http.Request) (*http.Response, error) {
	if request.Header.Values("Authorization") == nil {
		request = request.Clone(request.Context())
		request.Header.Set("Authorization", "Bearer "+s.Token)
	}
	return http.DefaultTransport.RoundTrip(request)
}

// Agent connects the official client, by a revision of the protocol or the path of an SSE stream.
func (s *Server) Agent(way string) *Agent { return s.AgentWith(way, nil) }

// AgentWith is Agent with the client's options.
func (s *Server) AgentWith(way string, options *sdk.ClientOptions) *Agent {
	s.T.Helper()
	client := &http.Client{Transport: s}
	var transport sdk.Transport = &sdk.StreamableClientTransport{Endpoint: s.URL + "/mcp", HTTPClient: client, MaxRetries: -1}
	if strings.HasPrefix(way, "/") {
		transport, way = &sdk.SSEClientTransport{Endpoint: s.URL + way, HTTPClient: client}, "2024-11-05"
	}
	session, err := sdk.NewClient(&sdk.Implementation{Name: "test", Version: "1"}, options).
		Connect(context.Background(), transport, &sdk.ClientSessionOptions{ProtocolVersion: way})
	if err != nil {
		s.T.Fatal(err)
	}
	s.T.Cleanup(func() { _ = session.Close() })
	return &Agent{T: s.T, ClientSession: session}
}

// HandleIn returns the handle that a reply issues, or "".
func HandleIn(result *sdk.CallToolResult) string {
	if notice, isText := result.Content[len(result.Content)-1].(*sdk.TextContent); isText && strings.HasPrefix(notice.Text, "session: ") {
		return strings.Fields(notice.Text)[1]
	}
	return ""
}

// A Response is a whole HTTP reply.
type Response struct {
	Status int
	Header http.Header
	Body   string
	JSON   map[string]any // nil if the body is no object
}

// Send makes a request such as "GET /health", with the token. Headers are written "Name: value".
func (s *Server) Send(route, body string, headers ...string) Response {
	s.T.Helper()
	method, path, _ := strings.Cut(route, " ")
	request, err := http.NewRequest(method, s.URL+path, strings.NewReader(body))
	if err != nil {
		s.T.Fatal(err)
	}
	for _, header := range headers {
		switch name, value, _ := strings.Cut(header, ": "); name {
		case "Host":
			request.Host = value
		case "Transfer-Encoding":
			request.ContentLength = -1
		default:
			request.Header.Set(name, value)
		}
	}
	reply, err := s.RoundTrip(request)
	if err != nil {
		s.T.Fatal(err)
	}
	defer reply.Body.Close()
	content, err := io.ReadAll(reply.Body)
	if err != nil {
		s.T.Fatal(err)
	}
	response := Response{Status: reply.StatusCode, Header: reply.Header, Body: string(content)}
	_ = json.Unmarshal(content, &response.JSON)
	return response
}

// Expect is Send for a request whose status is known.
func (s *Server) Expect(status int, route, body string, headers ...string) Response {
	s.T.Helper()
	response := s.Send(route, body, headers...)
	if response.Status != status {
		s.T.Errorf("%s %q = %d, want %d: %s", route, headers, response.Status, status, response.Body)
	}
	return response
}
