// The tour drives a sample shop through `deckhand mcp`, as an agent would, and shows each call and reply.
package main

import (
	"context"
	"embed"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

//go:embed shop
var shop embed.FS

type call struct {
	tool, arguments string
	refused         bool // it shows a failure on purpose
}

func calls(address string) []call {
	return []call{
		{tool: "browser_navigate", arguments: `{"url": "` + address + `/shop/"}`},
		{tool: "browser_table", arguments: `{}`},
		{tool: "browser_click", arguments: `{"selector": "Buy lantern", "timeout": 300}`, refused: true},
		{tool: "browser_run", arguments: `{"script": "click 'Refuse cookies' && fill Search lantern"}`},
		{tool: "browser_click", arguments: `{"index": 3}`},
		{tool: "browser_form_input_fill", arguments: `{"selector": "Email", "value": "ann", "submit": true}`, refused: true},
		{tool: "browser_run", arguments: `{"script": "fill Delivery 'Collect at the quay' Email ann@shop.test --submit"}`},
	}
}

func main() {
	if err := tour(context.Background()); err != nil {
		fmt.Fprintln(os.Stderr, "tour:", err)
		os.Exit(1)
	}
}

func tour(ctx context.Context) error {
	if len(os.Args) != 2 {
		return errors.New("give the path of the deckhand binary")
	}
	site := httptest.NewServer(http.FileServerFS(shop))
	defer site.Close()
	home, err := os.MkdirTemp("", "deckhand-tour-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(home)
	server := exec.Command(os.Args[1], "mcp", "--standalone")
	server.Env, server.Stderr = append(os.Environ(), "DECKHAND_HOME="+home), os.Stderr
	client := mcp.NewClient(&mcp.Implementation{Name: "tour", Version: "1"}, nil)
	agent, err := client.Connect(ctx, &mcp.CommandTransport{Command: server}, nil)
	if err != nil {
		return err
	}
	defer agent.Close()
	for _, c := range calls(site.URL) {
		fmt.Printf("\n> %s %s\n", c.tool, c.arguments)
		result, err := agent.CallTool(ctx, &mcp.CallToolParams{Name: c.tool, Arguments: json.RawMessage(c.arguments)})
		if err != nil {
			return err
		}
		fmt.Println(result.Content[0].(*mcp.TextContent).Text)
		if result.IsError != c.refused {
			return fmt.Errorf("%s did not end as expected", c.tool)
		}
	}
	return nil
}
