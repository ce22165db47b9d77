// Command host embeds deckhand, and shops in two conversations over one in-memory MCP connection.
package main

import (
	"context"
	"fmt"
	"log"
	"net/http"
	"net/http/httptest"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/deckhand/deckhand"
)

func main() {
	shop := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if item := r.FormValue("add"); item != "" {
			http.SetCookie(w, &http.Cookie{Name: item, Value: "1"})
		}
		fmt.Fprint(w, "<!doctype html><title>Basket:")
		for _, cookie := range r.Cookies() {
			fmt.Fprint(w, " ", cookie.Name)
		}
		fmt.Fprint(w, "</title>")
	}))
	defer shop.Close()

	engine := must(deckhand.New(deckhand.Options{}))
	defer engine.Close()
	ctx := context.Background()
	serverEnd, clientEnd := mcp.NewInMemoryTransports()
	must(engine.MCPServer().Connect(ctx, serverEnd, nil))
	client := must(mcp.NewClient(&mcp.Implementation{Name: "host", Version: "1"}, nil).Connect(ctx, clientEnd, nil))
	defer client.Close()

	open := func(conversation, path string) {
		result := must(client.CallTool(ctx, &mcp.CallToolParams{
			Meta: mcp.Meta{deckhand.ConversationKey: conversation},
			Name: "browser_navigate", Arguments: map[string]any{"url": shop.URL + path},
		}))
		if result.IsError {
			log.Fatal(result.Content[0].(*mcp.TextContent).Text)
		}
	}
	open("first", "/?add=kettle")
	open("second", "/?add=teapot")
	for _, conversation := range []string{"first", "second"} {
		open(conversation, "/")
		fmt.Printf("%s: %s\n", conversation, must(engine.Call(ctx, conversation, "title", nil)).Text)
	}
}

func must[T any](value T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return value
}
