package mcp

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"sync"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/deckhand/deckhand/internal/command"
)

const maxLineBytes = sdk.DefaultMaxLineLength

// Command declares `deckhand mcp`. connect reaches the daemon, or the engine in this process.
func Command(registry *command.Registry, connect func(command.Client) (command.Connection, error)) *command.Command {
	return command.Define(command.Spec{
		Name: "mcp", Topic: "Serve", Local: true, Timeout: -1,
		Summary:  "Serve the granted toolsets to an agent, over MCP on standard input and output.",
		Details:  "The agent gets a private session with the `default` profile's logins, which ends with the connection.",
		Examples: []string{"mcp", "mcp --tools browser,devtools --isolated", "mcp --session work"},
	}, func(ctx context.Context, call *command.Call, _ command.None) (command.Silent, error) {
		agent := command.Client{Front: command.MCP, WorkDir: call.Client.WorkDir, Settings: call.Client.Settings}
		if err := registry.CheckGrants(&agent); err != nil {
			return command.Silent{}, err
		}
		connection, err := connect(agent)
		if err != nil {
			return command.Silent{}, err
		}
		defer connection.Close()
		server := NewServer(registry, &agent, func(context.Context, sdk.Request) (command.Caller, error) { return connection, nil })
		return command.Silent{}, serveStdio(ctx, server, call.Terminal.In, call.Terminal.Out)
	})
}

// serveStdio screens the input, because the SDK ends the connection at the first line it cannot parse.
func serveStdio(ctx context.Context, server *sdk.Server, in io.Reader, out io.Writer) error {
	output := &lockedWriter{writer: out}
	screened, accepted := io.Pipe()
	go func() { _ = accepted.CloseWithError(screen(in, accepted, output)) }()
	// At a signal the SDK waits for running calls, however long. Only the end of its input cancels them.
	defer context.AfterFunc(ctx, func() { _ = accepted.Close() })()
	err := server.Run(ctx, &sdk.IOTransport{Reader: screened, Writer: output})
	if ctx.Err() != nil || errors.Is(err, io.EOF) || errors.Is(err, sdk.ErrConnectionClosed) {
		return nil
	}
	return err
}

func screen(in io.Reader, accepted, rejections io.Writer) error {
	reader := bufio.NewReaderSize(in, 64<<10)
	for {
		line, readErr := readLine(reader)
		line = bytes.TrimSpace(bytes.TrimPrefix(line, []byte("\ufeff")))
		var err error
		if parseErr := parseErrorOf(line); parseErr != nil {
			body, _ := json.Marshal(parseErr)
			_, err = fmt.Fprintf(rejections, `{"jsonrpc":"2.0","id":%s,"error":%s}`+"\n", idOf(line), body)
		} else if len(line) > 0 {
			_, err = accepted.Write(append(line, '\n'))
		}
		if err != nil {
			return err
		}
		if readErr != nil {
			return readErr
		}
	}
}

// readLine drops whatever of a line lies beyond the limit.
func readLine(reader *bufio.Reader) ([]byte, error) {
	var line []byte
	for {
		part, err := reader.ReadSlice('\n')
		if len(line) <= maxLineBytes {
			line = append(line, part...)
		}
		if !errors.Is(err, bufio.ErrBufferFull) {
			return line, err
		}
	}
}

func parseErrorOf(line []byte) *jsonrpc.Error {
	switch {
	case len(line) == 0:
		return nil
	case len(line) >= maxLineBytes:
		return &jsonrpc.Error{
			Code: jsonrpc.CodeInvalidRequest, Message: fmt.Sprintf("the message is over the limit of %d MB", maxLineBytes>>20),
		}
	case !json.Valid(line):
		return &jsonrpc.Error{Code: jsonrpc.CodeParseError, Message: "the line is not JSON; send one JSON-RPC message a line"}
	case line[0] == '[':
		return &jsonrpc.Error{Code: jsonrpc.CodeInvalidRequest, Message: "batches are not supported; send one JSON-RPC message a line"}
	}
	if _, err := jsonrpc.DecodeMessage(line); err != nil {
		return &jsonrpc.Error{
			Code: jsonrpc.CodeInvalidRequest, Message: `the line is not a JSON-RPC message; it needs "jsonrpc":"2.0" and a method`,
		}
	}
	return nil
}

func idOf(line []byte) json.RawMessage {
	var message struct{ ID json.RawMessage }
	if json.Unmarshal(line, &message) != nil || message.ID == nil || message.ID[0] == '{' || message.ID[0] == '[' {
		return json.RawMessage("null")
	}
	return message.ID
}

// A lockedWriter keeps the SDK's messages and our rejections from interleaving.
type lockedWriter struct {
	mu     sync.Mutex
	writer io.Writer
}

func (w *lockedWriter) Write(message []byte) (int, error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.writer.Write(message)
}

func (*lockedWriter) Close() error { return nil }
