package mcp

import (
	"context"
	"encoding/json"
	"strings"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/deckhand/deckhand/internal/base/errcode"
	"github.com/deckhand/deckhand/internal/command"
)

const readResource = "resource read"

func (f *front) addResources(server *sdk.Server) {
	if cmd := f.registry.Named(readResource); cmd == nil || !f.client.May(cmd) {
		return
	}
	server.AddResource(&sdk.Resource{URI: "console://logs", Name: "Browser console", MIMEType: "text/plain"}, f.readResource)
	server.AddResourceTemplate(&sdk.ResourceTemplate{URITemplate: "screenshot://{name}", Name: "Screenshot", Description: "One that was given a name."}, f.readResource)
	server.AddResourceTemplate(&sdk.ResourceTemplate{URITemplate: "download://{name}", Name: "Download", Description: "A file that this session downloaded."}, f.readResource)
	server.AddReceivingMiddleware(f.listScreenshots)
}

func (f *front) ask(ctx context.Context, request sdk.Request, name string, args, result any) error {
	caller, err := f.route(ctx, request)
	if err != nil {
		return err
	}
	encoded, err := json.Marshal(args)
	if err != nil {
		return err
	}
	reply := caller.Call(ctx, command.Request{Name: name, Args: encoded})
	if reply.Err != nil {
		return reply.Err
	}
	// Notes stand above a result's JSON, which is one line.
	return json.Unmarshal([]byte(reply.Text[strings.LastIndexByte(reply.Text, '\n')+1:]), result)
}

func (f *front) readResource(ctx context.Context, request *sdk.ReadResourceRequest) (*sdk.ReadResourceResult, error) {
	var contents sdk.ResourceContents
	err := f.ask(ctx, request, readResource, map[string]string{"uri": request.Params.URI}, &contents)
	if errcode.Of(err) == errcode.NotFound {
		return nil, sdk.ResourceNotFoundError(request.Params.URI)
	}
	return &sdk.ReadResourceResult{Contents: []*sdk.ResourceContents{&contents}}, err
}

// listScreenshots adds the session's own to the list. Clients ask for it as they start, which must
// not start a daemon, so it waits for the first call.
func (f *front) listScreenshots(next sdk.MethodHandler) sdk.MethodHandler {
	return func(ctx context.Context, method string, request sdk.Request) (sdk.Result, error) {
		result, err := next(ctx, method, request)
		var named []*sdk.Resource
		if list, is := result.(*sdk.ListResourcesResult); is && err == nil && f.called.Load() && f.ask(ctx, request, "resource list", struct{}{}, &named) == nil {
			list.Resources = append(list.Resources, named...)
		}
		return result, err
	}
}
