package flowcmd

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"maps"
	"os"
	"reflect"
	"slices"
	"strings"
	"sync"

	"github.com/deckhand/deckhand/internal/base/errcode"
	"github.com/deckhand/deckhand/internal/base/spelling"
	"github.com/deckhand/deckhand/internal/base/textfmt"
	"github.com/deckhand/deckhand/internal/command"
	"github.com/deckhand/deckhand/internal/feature/flow"
)

// publishedTools are the commands made from one state of the file.
type publishedTools struct {
	mu       sync.Mutex
	file     []byte
	commands []*command.Command
}

type publishParams struct {
	nameParams
	AnySite bool `json:"any_site" help:"let callers set the variable site, and so send the flow anywhere"`
}

func (t *Toolset) publishing() []*command.Command {
	return []*command.Command{
		command.Define(command.Spec{
			Name: "flow publish", Args: "name", Local: true, Effect: command.Write, Summary: "Make a flow a tool of the flows toolset.",
			Details: "The tool runs the flow as it is now, with the grants that its steps need, whatever else its caller was granted. " +
				"Publish it again after a change.",
			Examples: []string{"flow publish order"},
		}, t.publish),
		command.Define(command.Spec{
			Name: "flow unpublish", Args: "name", Local: true, Effect: command.Write, Summary: "Withdraw a flow's tool.",
			Examples: []string{"flow unpublish order"},
		}, func(_ context.Context, _ *command.Call, p nameParams) (command.Told, error) {
			err := t.store.EditPublished(func(published map[string]flow.Approved) error {
				if _, found := published[p.Name]; !found {
					return errcode.Errorf(errcode.NotFound, "no flow %q is published", p.Name)
				}
				delete(published, p.Name)
				return nil
			})
			return command.Tell("withdrew "+flow.ToolName(p.Name), "ok", true), err
		}),
	}
}

func (t *Toolset) publish(_ context.Context, _ *command.Call, p publishParams) (command.Told, error) {
	program, err := flow.Load(p.Name, t.store.Source, t.Registry)
	if err != nil {
		return command.Told{}, err
	}
	tool, approved := flow.ToolName(p.Name), flow.Approve(program)
	approved.AnySite = p.AnySite
	for i, variable := range program.Variables {
		isAlike := func(v flow.Variable) bool { return spelling.Fold(v.Name) == spelling.Fold(variable.Name) }
		if slices.ContainsFunc(program.Variables[:i], isAlike) {
			return command.Told{}, errcode.Invalid("the variable %s is spelled too much like another for a tool to tell them apart",
				variable.Name)
		}
	}
	err = t.store.EditPublished(func(published map[string]flow.Approved) error {
		taken := t.Registry.Fixed().Named(tool) != nil
		for other := range published {
			taken = taken || other != p.Name && spelling.Fold(other) == spelling.Fold(p.Name)
		}
		published[p.Name] = approved
		if taken {
			return errcode.Invalid("the tool name %s is taken; save the flow under another name", tool)
		}
		return nil
	})
	words := fmt.Sprintf("published %s: any agent with the flows or chrome toolset can run its %s, with these grants: %s",
		tool, textfmt.Count(len(program.Steps), "step"), cmp.Or(strings.Join(approved.Toolsets, ", "), "none"))
	return command.Tell(words, "tool", tool, "toolsets", approved.Toolsets), err
}

// tools is the registry's source of published flows.
func (t *Toolset) tools() []*command.Command {
	t.published.mu.Lock()
	defer t.published.mu.Unlock()
	file, _ := os.ReadFile(t.store.PublishedPath()) // with no file, none is published
	if bytes.Equal(file, t.published.file) {
		return t.published.commands
	}
	t.published.file, t.published.commands = file, nil
	published, err := t.store.Published()
	if err != nil {
		t.Logger.Error("the published flows cannot be read", "error", err)
	}
	for _, name := range slices.Sorted(maps.Keys(published)) {
		program, err := published[name].Load(name, t.Registry.Fixed())
		if err != nil {
			t.Logger.Error("a published flow cannot run", "error", err)
			continue
		}
		t.published.commands = append(t.published.commands, t.toolFor(program, published[name]))
	}
	return t.published.commands
}

func (t *Toolset) toolFor(program *flow.Program, approved flow.Approved) *command.Command {
	tool := flow.ToolName(program.Name)
	spec := runSpec(command.Spec{Name: tool, Tool: tool, Toolset: flow.Toolset, Writes: command.Preapproved,
		Summary: cmp.Or(program.Description, "Run the flow "+program.Name+".")})
	if slices.ContainsFunc(program.Commands, func(cmd *command.Command) bool { return cmd.Effect == command.Destructive }) {
		spec.Effect = command.Destructive
	}
	return command.DefineFor(spec, paramsOf(approved.Parameters(program)), func(ctx context.Context, call *command.Call) (*report, error) {
		data, err := textfmt.JSON(call.Params)
		if err != nil {
			return &report{}, err
		}
		given := map[string]any{}
		if err := flow.FromJSON(data, &given); err != nil {
			return &report{}, err
		}
		record := newRecord(call, program)
		record.Published = true
		r, err := t.runOnce(ctx, call, t.host(call, withGrants(call.Client, approved.Toolsets), pace{}), program, given, record)
		if t.store.HasChanged(approved) {
			r.lines = append(r.lines, "the flow has changed since it was published, and this ran the old copy; a person renews it with "+
				command.Mention("flow publish"))
		}
		return r, err
	})
}

func withGrants(client *command.Client, toolsets []string) *command.Client {
	approved := *client
	approved.Settings.Tools = toolsets
	return &approved
}

// paramsOf is a parameter struct with a field for each variable.
func paramsOf(variables []flow.Variable) reflect.Type {
	types := map[string]reflect.Type{flow.Number: reflect.TypeFor[*float64](), flow.Boolean: reflect.TypeFor[*bool](),
		flow.List: reflect.TypeFor[*[]any]()}
	fields := make([]reflect.StructField, len(variables))
	for i, v := range variables {
		is, hint := "private,required", v.Description
		if v.Default != nil {
			is, hint = "private", strings.TrimSpace(fmt.Sprintf("%s (default: %s)", hint, flow.Text(v.Default)))
		}
		tag := fmt.Sprintf("json:%q is:%q hint:%q help:%[3]q", v.Name, is, hint)
		if allowed := strings.Join(v.Enum, ","); v.Enum != nil && strings.Count(allowed, ",") == len(v.Enum)-1 {
			tag += fmt.Sprintf(" enum:%q", allowed)
		}
		fields[i] = reflect.StructField{Name: fmt.Sprintf("V%d", i), Type: cmp.Or(types[v.Type], reflect.TypeFor[*string]()),
			Tag: reflect.StructTag(tag)}
	}
	return reflect.StructOf(fields)
}
