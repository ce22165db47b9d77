package mcp

import (
	"context"
	"encoding/json"
	"strings"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/deckhand/deckhand/internal/base/errcode"
	"github.com/deckhand/deckhand/internal/command"
)

func (f *front) addResources(server *sdk.Server) {
	cmd := f.registry.WithRole(command.ReadsResources)
	if cmd == nil || !f.client.May(cmd) {
		return
	}
	for _, r := range cmd.Resources {
		if strings.Contains(r.URI, "{") {
			template := &sdk.ResourceTemplate{URITemplate: r.URI, Name: r.Name, Description: r.Description, MIMEType: r.MIME}
			server.AddResourceTemplate(template, f.readResource)
		} else {
			server.AddResource(&sdk.Resource{URI: r.URI, Name: r.Name, Description: r.Description, MIMEType: r.MIME}, f.readResource)
		}
	}
	server.AddReceivingMiddleware(f.listSessionResources)
}

func (f *front) ask(ctx context.Context, request sdk.Request, role command.Role, args, result any) error {
	caller, err := f.route(ctx, request)
	if err != nil {
		return err
	}
	encoded, err := json.Marshal(args)
	if err != nil {
		return err
	}
	reply := caller.Call(ctx, command.Request{Name: f.registry.WithRole(role).Name, Args: encoded})
	if reply.Err != nil {
		return reply.Err
	}
	// Notes stand above a result's JSON, which is one line.
	return json.Unmarshal([]byte(reply.Text[strings.LastIndexByte(reply.Text, '\n')+1:]), result)
}

func (f *front) readResource(ctx context.Context, request *sdk.ReadResourceRequest) (*sdk.ReadResourceResult, error) {
	var contents sdk.ResourceContents
	err := f.ask(ctx, request, command.ReadsResources, map[string]string{"uri": request.Params.URI}, &contents)
	if errcode.Of(err) == errcode.NotFound {
		return nil, sdk.ResourceNotFoundError(request.Params.URI)
	}
	return &sdk.ReadResourceResult{Contents: []*sdk.ResourceContents{&contents}}, err
}

// listSessionResources adds the session's own to the list. Clients ask for it as they start, which must
// not start a daemon, so it waits for the first call.
func (f *front) listSessionResources(next sdk.MethodHandler) sdk.MethodHandler {
	return func(ctx context.Context, method string, request sdk.Request) (sdk.Result, error) {
		result, err := next(ctx, method, request)
		list, isList := result.(*sdk.ListResourcesResult)
		if !isList || err != nil || !f.called.Load() {
			return result, err
		}
		var named []*sdk.Resource
		if f.ask(ctx, request, command.ListsResources, struct{}{}, &named) == nil {
			list.Resources = append(list.Resources, named...)
		}
		return list, nil
	}
}
