package promises_test

import (
	"encoding/json"
	"fmt"
	"go/importer"
	"go/token"
	"go/types"
	"io"
	"net/http"
	"os"
	"os/exec"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/deckhand/deckhand/internal/app"
	"github.com/deckhand/deckhand/internal/base/config"
	"github.com/deckhand/deckhand/internal/base/spelling"
	"github.com/deckhand/deckhand/internal/base/store"
	"github.com/deckhand/deckhand/internal/command"
	"github.com/deckhand/deckhand/internal/testkit"
)

func commands(t *testing.T) []*command.Command {
	wired, err := app.New(store.Home(t.TempDir()))
	if err != nil {
		t.Fatal(err)
	}
	return wired.Registry().All()
}

// paramFacts spells each name with spell, after prefix.
func paramFacts(params []command.Param, prefix string, spell func(string) string) (facts []string) {
	for _, param := range params {
		name := prefix + spell(param.Name)
		inner, kind := innermost(param.Type)
		facts = append(facts, name+":"+kind)
		if param.Required {
			facts = append(facts, demand+name)
		}
		if param.Min != nil {
			facts = append(facts, fmt.Sprint(demand, name, ">=", *param.Min))
		}
		if param.Max != nil {
			facts = append(facts, fmt.Sprint(demand, name, "<=", *param.Max))
		}
		for _, value := range param.Enum {
			facts = append(facts, name+"="+value)
		}
		for _, alias := range param.Aliases {
			facts = append(facts, name+"~"+spell(alias))
		}
		if inner.Kind() == reflect.Struct {
			facts = append(facts, paramFacts(command.ParamsOf(inner), name+".", asItIs)...)
		}
	}
	return facts
}

func asItIs(name string) string { return name }

// innermost unwraps pointers and lists, and names the whole as in "string[]".
func innermost(t reflect.Type) (inner reflect.Type, kind string) {
	kind = command.TypeName(t)
	switch {
	case t.Kind() == reflect.Pointer:
		return innermost(t.Elem())
	case kind == "array":
		inner, kind = innermost(t.Elem())
		return inner, kind + "[]"
	}
	return t, kind
}

// resultFacts names the members of a result that is a plain struct. Others are held by the tests of their commands.
func resultFacts(t reflect.Type, path string, within []reflect.Type) (facts []string) {
	t, _ = innermost(t)
	if t.Kind() != reflect.Struct || slices.Contains(within, t) || reflect.PointerTo(t).Implements(reflect.TypeFor[json.Marshaler]()) {
		return nil
	}
	for _, member := range command.ParamsOf(t) {
		_, kind := innermost(member.Type)
		facts = append(append(facts, path+"."+member.Name+":"+kind), resultFacts(member.Type, path+"."+member.Name, append(within, t))...)
	}
	return facts
}

func TestTools(t *testing.T) {
	tools := surface{}
	for _, cmd := range commands(t) {
		if cmd.Tool == "" {
			continue
		}
		tools.add(cmd.Tool, paramFacts(cmd.Params(), "", asItIs)...)
		for _, toolset := range strings.Fields(cmd.Toolset + " " + cmd.AlsoIn) {
			tools.add(cmd.Tool, "in:"+toolset)
		}
		if !cmd.Unlisted {
			tools.add(cmd.Tool, "listed")
		}
	}
	keep(t, "tools.txt", tools)
}

func TestCommandLine(t *testing.T) {
	line := surface{}
	for _, cmd := range commands(t) {
		line.add(cmd.Name, paramFacts(cmd.Params(), "--", spelling.Kebab)...)
		line.add(cmd.Name, resultFacts(cmd.ResultType(), "data", nil)...)
		for i, arg := range strings.Fields(cmd.Args) {
			line.add(cmd.Name, fmt.Sprintf("$%d=%s", i+1, strings.Trim(arg, "[]")))
		}
		for _, alias := range cmd.Aliases {
			line.add(cmd.Name, "~"+strings.ReplaceAll(alias, " ", "/"))
		}
	}
	for _, key := range config.Keys() {
		line.add("setting "+key.Name, key.Flag(), key.Variable(), fmt.Sprintf("%T", key.Value(&config.Settings{})))
	}
	user := testkit.NewUser(t)
	overlay := user.Write("overlay.yaml", "version: 1\n")
	for _, flags := range []string{
		"--json version", "--yaml version", "--standalone version", "--headless version", "--config " + overlay + " version",
		"--help", "-h", "--version", "-v",
	} {
		if words := strings.Fields(flags); user.Try(words...).Code == 0 {
			line.add("deckhand", words[0])
		}
	}
	keep(t, "commands.txt", line)
}

func TestRoutes(t *testing.T) {
	server := testkit.NewUser(t).Serve("--tools", "all")
	var api struct {
		Paths map[string]map[string]struct{ OperationID string }
	}
	if err := json.Unmarshal([]byte(server.Expect(http.StatusOK, "GET /api/openapi.json", "").Body), &api); err != nil {
		t.Fatal(err)
	}
	routes := surface{}
	for path, methods := range api.Paths {
		for method, operation := range methods {
			routes.add(strings.ToUpper(method)+" "+path, operation.OperationID)
		}
	}
	// A path that is served refuses a method that it does not know in another way.
	for _, path := range []string{
		"/health", "/mcp", "/sse", "/messages", "/mcp/sse", "/mcp/message", "/api/openapi.json", "/never-served",
	} {
		if server.Send("PATCH "+path, "").Status != http.StatusNotFound {
			routes.add(path)
		}
	}
	keep(t, "routes.txt", routes)
}

func TestGoAPI(t *testing.T) {
	pkg, err := importer.ForCompiler(token.NewFileSet(), "gc", func(path string) (io.ReadCloser, error) {
		file, err := exec.Command("go", "list", "-export", "-f", "{{.Export}}", path).Output()
		if err != nil {
			return nil, err
		}
		return os.Open(strings.TrimSpace(string(file)))
	}).Import("github.com/deckhand/deckhand")
	if err != nil {
		t.Fatal(err)
	}
	api := surface{}
	declare := func(prefix string, object types.Object) {
		if object.Exported() {
			api.add(prefix + types.ObjectString(object, types.RelativeTo(pkg)))
		}
	}
	for _, name := range pkg.Scope().Names() {
		object := pkg.Scope().Lookup(name)
		if _, isType := object.(*types.TypeName); !isType || !object.Exported() {
			declare("", object)
			continue
		}
		api.add("type " + name)
		if fields, is := object.Type().Underlying().(*types.Struct); is {
			for field := range fields.Fields() {
				declare(name+" ", field)
			}
		}
		for method := range types.NewMethodSet(types.NewPointer(object.Type())).Methods() {
			declare("", method.Obj())
		}
	}
	keep(t, "go.txt", api)
}
