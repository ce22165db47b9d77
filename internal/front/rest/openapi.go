package rest

import (
	"cmp"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/deckhand/deckhand/internal/base/version"
	"github.com/deckhand/deckhand/internal/command"
)

type object = map[string]any

// openAPI describes what this server's clients were granted, and nothing else.
func (f *front) openAPI(public *url.URL) object {
	paths := map[string]object{sessionsPath: {"delete": object{
		"operationId": "endSession", "summary": "End a session, and close its tabs.",
		"parameters": []object{{"name": "id", "in": "path", "required": true, "schema": ofType("string")}},
		"responses":  object{"204": object{"description": "The session has ended."}, "default": ref("responses/Failure")},
	}}}
	add := func(method, path, id string, cmd *command.Command) {
		if paths[path] == nil {
			paths[path] = object{}
		}
		paths[path][strings.ToLower(method)] = operation(method, path, id, cmd)
	}
	for _, cmd := range slices.Concat(f.registry.For(f.client), f.registry.Changing()) {
		if !f.client.May(cmd) {
			continue
		}
		id := strings.NewReplacer(" ", "_", "-", "_").Replace(cmp.Or(cmd.Tool, cmd.Name))
		add(http.MethodPost, cmd.RESTPath(), id, cmd)
		if method, path, declared := strings.Cut(cmd.Route, " "); declared {
			add(method, path, id+"_route", cmd)
		}
	}
	server := "/"
	if public != nil {
		server = public.String()
	}
	return object{
		"openapi":    "3.1.0",
		"info":       object{"title": "deckhand", "version": version.Number},
		"servers":    []object{{"url": server}},
		"security":   []object{{"token": []string{}}},
		"paths":      paths,
		"components": components(),
	}
}

func operation(method, path, id string, cmd *command.Command) object {
	parameters := []object{ref("parameters/Session")}
	var inPath []string
	for _, name := range wildcards(path) {
		if param := command.FindParam(cmd.Params(), name); param != nil {
			inPath = append(inPath, param.Name)
			parameters = append(parameters, object{"name": name, "in": "path", "required": true, "schema": param.Schema(command.Whole)})
		}
	}
	others := slices.DeleteFunc(slices.Clone(cmd.Params()), func(param command.Param) bool { return slices.Contains(inPath, param.Name) })
	described := object{
		"operationId": id, "summary": cmd.Summary, "tags": []string{cmd.Toolset},
		"responses": object{
			"200":     object{"description": "The command succeeded.", "content": asJSON(successSchema(cmd))},
			"default": ref("responses/Failure"),
		},
	}
	if cmd.Details != "" {
		described["description"] = cmd.Details
	}
	if method == http.MethodGet || method == http.MethodDelete {
		for _, param := range others {
			parameters = append(parameters,
				object{"name": param.Name, "in": "query", "required": param.Required, "schema": param.Schema(command.Whole)})
		}
	} else if len(others) > 0 {
		needed := slices.ContainsFunc(others, func(param command.Param) bool { return param.Required })
		described["requestBody"] = object{"required": needed, "content": asJSON(command.ObjectSchema(others, command.Whole))}
	}
	described["parameters"] = parameters
	return described
}

func successSchema(cmd *command.Command) object {
	return object{"type": "object", "required": []string{"success", "data", "duration"}, "properties": object{
		"success":  object{"const": true},
		"data":     resultSchema(cmd.ResultType(), nil),
		"text":     object{"type": "string", "description": "What an agent would read, where that is not the data itself."},
		"tips":     object{"type": "array", "items": object{"type": "string"}, "description": "A plugin's advice."},
		"images":   object{"type": "array", "items": ref("schemas/Image")},
		"duration": object{"type": "integer", "description": "Milliseconds."},
	}}
}

func components() object {
	return object{
		"securitySchemes": object{"token": object{"type": "http", "scheme": "bearer"}},
		"parameters": object{"Session": object{
			"name": sessionHeader, "in": "header", "schema": object{"type": "string", "minLength": 1},
			"description": "Any id. Calls with the same id share tabs and cookies, as do all calls without one.",
		}},
		"responses": object{"Failure": object{"description": "The request failed.", "content": asJSON(ref("schemas/Failure"))}},
		"schemas": object{
			"Image": object{"type": "object", "required": []string{"mime", "data"}, "properties": object{
				"mime": ofType("string"), "data": object{"type": "string", "contentEncoding": "base64"},
			}},
			"Failure": object{"type": "object", "required": []string{"success", "error", "message"}, "properties": object{
				"success": object{"const": false},
				"tool":    ofType("string"),
				"error":   object{"type": "string", "description": "A code, such as INVALID_ARGUMENT."},
				"message": object{"type": "string", "description": "The cause, and the next step."},
			}},
		},
	}
}

func ref(name string) object    { return object{"$ref": "#/components/" + name} }
func ofType(name string) object { return object{"type": name} }
func asJSON(schema any) object  { return object{"application/json": object{"schema": schema}} }
