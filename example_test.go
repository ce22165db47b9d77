package deckhand_test

import (
	"context"
	"errors"
	"fmt"
	"log"
	"net/http"
	"net/http/httptest"
	"os"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/deckhand/deckhand"
)

// start makes an engine in a home of its own, and a site that counts each browser's visits in a cookie.
func start(options deckhand.Options) (engine *deckhand.Engine, siteURL string, stop func()) {
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path != "/" {
			http.NotFound(w, r)
			return
		}
		visits := "I"
		if cookie, err := r.Cookie("visits"); err == nil {
			visits += cookie.Value
		}
		http.SetCookie(w, &http.Cookie{Name: "visits", Value: visits})
		fmt.Fprintf(w, "<!doctype html><title>Visit %s</title>", visits)
	}))
	home, err := os.MkdirTemp("", "deckhand-example-")
	if err != nil {
		log.Fatal(err)
	}
	options.Home = home
	engine, err = deckhand.New(options)
	if err != nil {
		log.Fatal(err)
	}
	return engine, site.URL, func() {
		engine.Close()
		site.Close()
		os.RemoveAll(home)
	}
}

// Each conversation has its own tabs and cookies, until it is ended.
func ExampleEngine_Call() {
	engine, site, stop := start(deckhand.Options{})
	defer stop()
	ctx := context.Background()

	visit := func(conversation string) {
		_, err := engine.Call(ctx, conversation, "browser_navigate", map[string]any{"url": site})
		title, err2 := engine.Call(ctx, conversation, "title", nil)
		fmt.Println(conversation, title.Text, errors.Join(err, err2))
	}
	visit("first")
	visit("first")
	visit("second")
	engine.EndConversation("first")
	visit("first")
	// Output:
	// first Visit I <nil>
	// first Visit II <nil>
	// second Visit I <nil>
	// first Visit I <nil>
}

// One MCP client serves all of a host's conversations, by naming each in _meta.
func ExampleEngine_MCPServer() {
	engine, site, stop := start(deckhand.Options{})
	defer stop()
	ctx := context.Background()

	serverEnd, clientEnd := mcp.NewInMemoryTransports()
	if _, err := engine.MCPServer().Connect(ctx, serverEnd, nil); err != nil {
		panic(err)
	}
	client, err := mcp.NewClient(&mcp.Implementation{Name: "host", Version: "1"}, nil).Connect(ctx, clientEnd, nil)
	if err != nil {
		panic(err)
	}
	defer client.Close()

	result, err := client.CallTool(ctx, &mcp.CallToolParams{
		Meta:      mcp.Meta{deckhand.ConversationKey: "chat-42"},
		Name:      "browser_navigate",
		Arguments: map[string]any{"url": site},
	})
	if err != nil {
		panic(err)
	}
	title, _ := engine.Call(ctx, "chat-42", "title", nil)
	fmt.Println(result.IsError, title.Text)
	// Output: false Visit I
}

// A command of one's own is a tool like any other, and can be made of others.
func ExampleNewCommand() {
	type params struct {
		URL string `json:"url" is:"required" hint:"the page to open"`
	}
	pageTitle := deckhand.NewCommand(deckhand.Spec{Name: "page_title", Summary: "Open a page and give its title."},
		func(ctx context.Context, turn *deckhand.Turn, p params) (string, error) {
			if _, err := turn.Call(ctx, "browser_navigate", p); err != nil {
				return "", err
			}
			title, err := turn.Call(ctx, "title", nil)
			return title.Text, err
		})
	engine, site, stop := start(deckhand.Options{Commands: []deckhand.Command{pageTitle}})
	defer stop()

	result, _ := engine.Call(context.Background(), "chat", "page_title", params{URL: site})
	fmt.Println(result.Text)

	_, err := engine.Call(context.Background(), "chat", "page_title", nil)
	if failure, ok := errors.AsType[*deckhand.Error](err); ok {
		fmt.Println(failure.Code, failure.Message)
	}
	// Output:
	// Visit I
	// INVALID_ARGUMENT Invalid parameters: url is required
}
