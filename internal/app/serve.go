package app

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"net"
	"os"
	"strings"

	"github.com/deckhand/deckhand/internal/base/errcode"
	"github.com/deckhand/deckhand/internal/command"
	"github.com/deckhand/deckhand/internal/command/audit"
	"github.com/deckhand/deckhand/internal/daemon"
	"github.com/deckhand/deckhand/internal/daemon/client"
	"github.com/deckhand/deckhand/internal/front/httpd"
)

// Masking a shorter token would blot ordinary words out of pages.
const minMaskedToken = 8

func (a *App) serveCommand() *command.Command {
	return command.Define(command.Spec{
		Name: "serve", Topic: "Serve", Local: true, Timeout: -1,
		Summary: "Serve the granted toolsets over HTTP: MCP, REST and /health.",
		Details: "It is the home's daemon too, unless --standalone. Each client gets a private session, with no stored logins\n" +
			"unless --profile names some. The token is DECKHAND_TOKEN, or is made and shown on the first start.",
		Examples: []string{"serve", "serve --port 8080 --tools browser,ssh --profile work"},
	}, func(ctx context.Context, call *command.Call, flags httpd.Flags) (command.Silent, error) {
		server, err := a.httpServer(call.Client, flags)
		if err != nil {
			return command.Silent{}, err
		}
		return command.Silent{}, a.serve(ctx, server, call.Terminal.Err)
	})
}

func (a *App) httpServer(person *command.Client, flags httpd.Flags) (*httpd.Server, error) {
	agent, table, err := a.Share(person.Settings, person.WorkDir)
	if err != nil {
		return nil, err
	}
	section, err := a.Servers().Server(person)
	if err != nil {
		return nil, err
	}
	options, err := httpd.Resolve(flags, os.Getenv,
		httpd.Configured{Address: section.BindAddr, Token: section.AuthToken, PublicURL: section.PublicBaseURL})
	return &httpd.Server{
		Options: options, Registry: &a.registry, Client: agent, Conversations: table,
		Health: (&monitor{app: a, agent: agent}).health, Audit: a.auditRefusal, Logger: a.logger, UI: a.ui,
	}, err
}

func (a *App) auditRefusal(code errcode.Code, fields map[string]any) {
	if err := (audit.Event{Tool: "serve", Front: "http", Code: code, Fields: fields}).Record(a.home, &a.redactor); err != nil {
		a.logger.Error("the audit log was not written", "error", err)
	}
}

// serve runs until a signal or `deckhand daemon stop`. The port closes last, so that until then
// clients hear 503 and not a refused connection.
func (a *App) serve(ctx context.Context, server *httpd.Server, out io.Writer) error {
	address, err := server.Listen()
	if err != nil {
		return err
	}
	defer server.Close()
	a.sessions.Forbid(address.String())
	a.ui.ServeAt(address, server.Public)
	if public := server.Public; public != nil {
		port := cmp.Or(public.Port(), map[string]string{"http": "80", "https": "443"}[public.Scheme])
		a.sessions.Forbid(net.JoinHostPort(public.Hostname(), port))
	}
	if !a.standalone {
		if err := client.Displace(a.home); err != nil {
			return err
		}
	}
	if err := a.provideToken(server, out); err != nil {
		return err
	}

	running, stop := context.WithCancel(ctx)
	defer stop()
	failure := make(chan error, 1)
	start := func() {
		go func() {
			failure <- server.Serve()
			stop()
		}()
		a.logger.Info("serving HTTP", "address", address.String())
		announce(out, address, server.Client.Settings.Tools)
	}
	drain := func() {
		fmt.Fprintln(out, "shutting down")
		server.Drain(daemon.DrainTimeout)
	}
	if a.standalone {
		start()
		<-running.Done()
		drain()
		a.Close()
	} else if err := (&daemon.Server{Home: a.home, Backend: a, Logger: a.logger, Beside: drain}).Run(running, start); err != nil {
		return err
	}
	select {
	case err := <-failure:
		return err
	default:
		return nil
	}
}

func (a *App) provideToken(server *httpd.Server, out io.Writer) (err error) {
	made := false
	if server.Token == "" {
		server.Token, made, err = httpd.StoredToken(a.home)
		if err != nil {
			return err
		}
	}
	if made {
		fmt.Fprintf(out, "token: %s\n  shown only now; it is kept in token.json in deckhand's home\n", server.Token)
	}
	if len(server.Token) >= minMaskedToken {
		a.redactor.Add(server.Token)
	}
	return nil
}

func announce(out io.Writer, address net.Addr, tools []string) {
	fmt.Fprintf(out, "deckhand serves %[2]s\n"+
		"MCP at http://%[1]s/mcp\n"+
		"REST at http://%[1]s/api/openapi.json\n"+
		"SSE listening on %[1]s\n", address, strings.Join(tools, ", "))
}
