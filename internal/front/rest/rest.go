// Package rest serves the registry's commands as a JSON API, and describes it in OpenAPI.
package rest

import (
	"cmp"
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/deckhand/deckhand/internal/base/errcode"
	"github.com/deckhand/deckhand/internal/command"
	"github.com/deckhand/deckhand/internal/front/conversation"
)

const (
	commandsPath  = command.RESTPrefix
	sessionsPath  = "/api/sessions/{id}"
	sessionHeader = "Deckhand-Session"
)

type front struct {
	registry *command.Registry
	client   *command.Client
	table    *conversation.Table
}

// Mount serves /api on mux. public is the address by which a proxy shows the server, or nil.
func Mount(mux *http.ServeMux, registry *command.Registry, client *command.Client, table *conversation.Table, public *url.URL) error {
	f := &front{registry, client, table}
	mux.HandleFunc("GET /api/openapi.json", func(w http.ResponseWriter, _ *http.Request) {
		WriteJSON(w, http.StatusOK, f.openAPI(public))
	})
	mux.HandleFunc("POST "+commandsPath+"{name...}", f.callByName)
	mux.HandleFunc("DELETE "+sessionsPath, f.endSession)
	for _, cmd := range registry.All() {
		if err := f.mountRoute(mux, cmd); err != nil {
			return fmt.Errorf("the route %q of the command %q: %w", cmd.Route, cmd.Name, err)
		}
	}
	return nil
}

// mountRoute mounts the routes of commands that were not granted too, so that their refusal says why.
func (f *front) mountRoute(mux *http.ServeMux, cmd *command.Command) (err error) {
	if cmd.Route == "" {
		return nil
	}
	_, path, _ := strings.Cut(cmd.Route, " ")
	if !strings.HasPrefix(path, "/api/") || strings.HasPrefix(path, commandsPath) {
		return fmt.Errorf("expected a method, then a path under /api/ and outside %s", commandsPath)
	}
	for _, name := range wildcards(path) {
		if command.FindParam(cmd.Params(), name) == nil {
			return command.UnknownParam(name, cmd.Params())
		}
	}
	// http.ServeMux reports a malformed or duplicate pattern only by panicking.
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("%v", cause)
		}
	}()
	mux.HandleFunc(cmd.Route, func(w http.ResponseWriter, r *http.Request) { f.call(w, r, cmd, wildcards(path)) })
	return nil
}

func (f *front) callByName(w http.ResponseWriter, r *http.Request) {
	name := strings.ReplaceAll(strings.Trim(r.PathValue("name"), "/"), "/", " ")
	cmd := f.registry.Named(name)
	if cmd == nil {
		Fail(w, http.StatusNotFound, f.registry.Unknown(name, f.client))
		return
	}
	f.call(w, r, cmd, nil)
}

func (f *front) call(w http.ResponseWriter, r *http.Request, cmd *command.Command, wildcards []string) {
	began := time.Now()
	var reply command.Reply
	id := r.Header.Get(sessionHeader)
	switch args, err := argumentsOf(r, wildcards); {
	case err != nil:
		reply = command.Failed(err)
	case id == "" && r.Header.Values(sessionHeader) != nil:
		// Most likely an unset variable, which must not put two jobs in one session.
		reply = command.Failed(errcode.Invalid("the %s header is empty; give it an id, or leave it out", sessionHeader))
	default:
		caller := f.table.Caller(conversation.Named(cmp.Or(id, conversation.Default)), command.REST)
		reply = caller.Call(r.Context(), command.Request{Name: cmd.Name, Args: args, WantsData: true})
	}
	took := command.Member{Name: "duration", Value: time.Since(began).Milliseconds()}
	WriteJSON(w, statusOf(reply.Err), append(envelope(cmd.Name, reply), took))
}

func (f *front) endSession(w http.ResponseWriter, r *http.Request) {
	if id := r.PathValue("id"); !f.table.End(conversation.Named(id)) {
		Fail(w, http.StatusNotFound, errcode.Errorf(errcode.NotFound, "no session has the id %.70q", id))
		return
	}
	w.WriteHeader(http.StatusNoContent)
}
