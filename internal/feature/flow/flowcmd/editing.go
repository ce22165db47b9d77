package flowcmd

// What an editor needs, such as the UI's builder.

import (
	"context"
	"os"

	"github.com/deckhand/deckhand/internal/base/errcode"
	"github.com/deckhand/deckhand/internal/command"
	"github.com/deckhand/deckhand/internal/feature/flow"
	"github.com/deckhand/deckhand/internal/feature/flow/foreign"
)

type inspectParams struct {
	nameParams
	YAML *string `json:"yaml" is:"private" help:"a text to read in place of the stored one"`
}

type writeParams struct {
	nameParams
	YAML  string  `json:"yaml" is:"required,private" help:"the flow's text"`
	Was   *string `json:"was" is:"private" help:"the text that it replaces; without it, the flow must be new"`
	Draft bool    `json:"draft" help:"store it although it has a mistake, and so cannot run yet"`
}

type exportParams struct {
	nameParams
	Format  string `json:"format" is:"required" enum:"yaml,js,py,sh,json" help:"YAML, Playwright (Node or Python), Bash or DevTools JSON"`
	Partial bool   `json:"partial" help:"go on without what cannot be carried over"`
}

type runIDParams struct {
	Run string `json:"run" is:"required" help:"the id of a run that failed"`
}

type picture struct {
	Path string `json:"path"`
	png  []byte
}

func (p picture) Text() string            { return p.Path }
func (p picture) Images() []command.Image { return []command.Image{{MIME: "image/png", Data: p.png}} }

func (t *Toolset) editing() []*command.Command {
	return []*command.Command{
		command.Define(command.Spec{
			Name: "flow inspect", Args: "name", Local: true,
			Summary:  "Print a flow's variables, its commands with their parameters by name, and its first mistake, as JSON.",
			Examples: []string{"flow inspect order"},
		}, t.inspect),
		command.Define(command.Spec{
			Name: "flow steps", Local: true, Summary: "Print the commands that a step can be, with their parameters' schemas, as JSON.",
			Examples: []string{"flow steps"},
		}, func(context.Context, *command.Call, command.None) ([]command.Object, error) {
			return flow.Catalogue(t.Registry), nil
		}),
		command.Define(command.Spec{
			Name: "flow write", Args: "name", Local: true, Effect: command.Write,
			Summary:  "Store a flow's text, unless someone else has changed the flow meanwhile.",
			Examples: []string{"flow write home --yaml '{version: 1, steps: [goto: shop.example]}'"},
		}, t.writeText),
		command.Define(command.Spec{
			Name: "flow export", Args: "name format", Local: true, Summary: "Print a stored flow in one of the formats of convert.",
			Examples: []string{"flow export order py"},
		}, t.export),
		command.Define(command.Spec{
			Name: "flow screenshot", Args: "run", Local: true, Summary: "Say where the picture is of the page at which a run failed.",
			Examples: []string{"flow screenshot 20260105-093000123-abcd"},
		}, func(_ context.Context, _ *command.Call, p runIDParams) (picture, error) {
			record, err := t.store.Record(p.Run)
			if err != nil {
				return picture{}, err
			}
			png, err := os.ReadFile(record.Screenshot)
			if err != nil {
				return picture{}, errcode.Errorf(errcode.NotFound, "the run %s has no screenshot", p.Run)
			}
			return picture{record.Screenshot, png}, nil
		}),
	}
}

func (t *Toolset) writeText(_ context.Context, call *command.Call, p writeParams) (command.Told, error) {
	if now, err := t.store.Source(p.Name); p.Was != nil && err == nil && now != *p.Was {
		return command.Told{}, errcode.Errorf(errcode.Busy, "the flow %s has been changed elsewhere since you opened it, "+
			"so nothing was saved; save yours under another name", p.Name)
	}
	if len(p.YAML) > flow.MaxBytes {
		return command.Told{}, errcode.Invalid("the text is larger than the limit of %d MB", flow.MaxBytes>>20)
	}
	if _, err := flow.Load(p.Name, t.store.With(p.Name, p.YAML), t.Registry); err != nil && p.Draft {
		told := command.Tell("saved the flow "+p.Name+", which cannot run yet: "+err.Error(), "name", p.Name, "draft", true)
		return told, t.store.Save(p.Name, p.YAML, p.Was != nil)
	}
	return t.keep(call, p.Name, p.YAML, p.Was != nil)
}

// inspect also describes an invalid flow, as far as it parses, since that is when an editor needs it.
func (t *Toolset) inspect(_ context.Context, call *command.Call, p inspectParams) (command.Object, error) {
	text, err := t.store.Source(p.Name)
	if p.YAML != nil {
		text = *p.YAML
	} else if err != nil {
		return nil, err
	}
	firstError, toolsets := "", []string{}
	if program, err := flow.Load(p.Name, t.store.With(p.Name, text), t.Registry); err != nil {
		firstError = t.Registry.Word(err.Error(), call.Client.Front)
	} else {
		toolsets = append(toolsets, program.Toolsets()...)
	}
	variables, commands := []command.Object{}, []command.Object{}
	if parsed, _ := flow.Parse(p.Name, text, t.Registry); parsed != nil { // Load has reported its error
		for _, v := range parsed.Variables {
			variables = append(variables, command.Members("name", v.Name, "type", v.Type, "default", flow.Text(v.Default),
				"required", v.Default == nil, "description", v.Description, "enum", v.Enum))
		}
		for step := range flow.All(parsed.Steps) {
			if step.Command != "" {
				commands = append(commands, command.Members("line", step.Line, "command", step.Command, "args", step.Args))
			}
		}
	}
	return command.Members("mistake", firstError, "toolsets", toolsets, "variables", variables, "commands", commands), nil
}

func (t *Toolset) export(_ context.Context, call *command.Call, p exportParams) (command.Told, error) {
	text, err := t.store.Source(p.Name)
	if err != nil || p.Format == "yaml" {
		return command.Tell(text, "text", text), err
	}
	program, err := t.load(call.Client, p.Name)
	if err != nil {
		return command.Told{}, err
	}
	text, lost, err := foreign.Export(program, "."+p.Format)
	if err != nil {
		return command.Told{}, errcode.Invalid("%v", err)
	}
	return command.Tell(text, "text", text), reportLosses(call, lost, p.Partial)
}
