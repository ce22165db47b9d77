package mcp

import (
	"net/http"
	"net/url"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/deckhand/deckhand/internal/command"
	"github.com/deckhand/deckhand/internal/front/conversation"
)

// The first revision without sessions. Revisions are dates, so they compare as strings.
const statelessRevision = "2026-07-28"

// Mount serves Streamable HTTP and legacy SSE on mux, whose owner checks the Host and bounds the
// bodies. public is the address by which a proxy shows the server, or nil.
func Mount(mux *http.ServeMux, registry *command.Registry, client *command.Client, table *conversation.Table, public *url.URL) {
	shared, sessionless := NewSharedServer(registry, client, table), newStatelessServer(registry, client, table)
	// One SDK handler serves either the stateful or the stateless protocol revisions.
	withSessions := sdk.NewStreamableHTTPHandler(func(*http.Request) *sdk.Server { return shared },
		&sdk.StreamableHTTPOptions{SessionTimeout: table.Forget, DisableLocalhostProtection: true})
	without := sdk.NewStreamableHTTPHandler(func(*http.Request) *sdk.Server { return sessionless },
		&sdk.StreamableHTTPOptions{Stateless: true, PropagateRequestCancellation: true, DisableLocalhostProtection: true})
	mux.HandleFunc("/mcp", func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("Mcp-Protocol-Version") >= statelessRevision {
			without.ServeHTTP(w, r)
		} else {
			withSessions.ServeHTTP(w, r)
		}
	})

	legacy := &sseHandler{server: shared, public: public}
	for stream, messages := range map[string]string{"/sse": "/messages", "/mcp/sse": "/mcp/message"} {
		mux.HandleFunc("GET "+stream, func(w http.ResponseWriter, r *http.Request) { legacy.stream(w, r, messages) })
		mux.HandleFunc("POST "+messages, legacy.receive)
	}
}
