package flowcmd

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/deckhand/deckhand/internal/base/errcode"
	"github.com/deckhand/deckhand/internal/base/textfmt"
	"github.com/deckhand/deckhand/internal/command"
	"github.com/deckhand/deckhand/internal/feature/flow"
	"github.com/deckhand/deckhand/internal/session"
)

type saveParams struct {
	Name        string `json:"name" is:"required" help:"small letters, digits, - and _"`
	Description string `json:"description" help:"what the flow does, which agents read once it is published"`
	assignments
	YAML      string `json:"yaml" is:"private" hint:"a flow's text, in place of the history" help:"a flow's text, instead of the history"`
	Last      int    `json:"last" min:"1" hint:"only the last N actions" help:"take only this many of the latest actions"`
	Overwrite bool   `json:"overwrite" help:"replace a flow of that name"`
}

func (p saveParams) Validate() error {
	if p.YAML != "" && (p.Description != "" || p.Last > 0 || p.Vars != nil || p.Var != nil) {
		return errcode.Invalid("with yaml, the description and the variables go in the text")
	}
	return flow.CheckName(p.Name)
}

func (t *Toolset) saving() []*command.Command {
	return []*command.Command{
		command.Define(command.Spec{
			Name: "flow save", Tool: "flow_save", Args: "name", Scope: command.Browser, Effect: command.Write,
			Summary: "Save what this session did as a flow. vars names the typed values that may vary, as in {\"city\": \"Oslo\"}.",
			Details: "Commands that did nothing are left out, elements are described so that they are found again, " +
				"and steps check their effects. " +
				"The first site becomes the variable site. A password becomes a reference to a stored secret.",
			Examples: []string{"flow save order", "flow save order --var item=Kettle --last 6 --overwrite"},
		}, func(_ context.Context, call *command.Call, p saveParams) (command.Told, error) {
			if p.YAML != "" {
				return t.keep(call, p.Name, p.YAML, p.Overwrite)
			}
			entries, lost := session.Of(call).History.Entries()
			if p.Last > 0 && p.Last <= len(entries) {
				entries = entries[len(entries)-p.Last:]
			} else if lost > 0 {
				return command.Told{}, errcode.Invalid("the session's history has lost its first %d actions; "+
					"say with last how many of the latest to take", lost)
			}
			text, err := draft(call, entries, p.Description, p.assignments)
			if err != nil {
				return command.Told{}, err
			}
			told, err := t.keep(call, p.Name, text, p.Overwrite)
			if err == nil {
				session.Of(call).History.Mark("the saving of " + p.Name)
			}
			return told, err
		}),
		command.Define(command.Spec{
			Name: "flow begin", Tool: "flow_begin", Scope: command.Browser,
			Summary: "Forget what this session did so far, so that the next saved flow starts here.", Examples: []string{"flow begin"},
		}, func(_ context.Context, call *command.Call, _ command.None) (command.Told, error) {
			session.Of(call).History.Clear()
			return command.Tell("the history is empty now", "ok", true), nil
		}),
	}
}

func draft(call *command.Call, entries []session.HistoryEntry, description string, named assignments) (string, error) {
	values, err := named.values()
	if err != nil {
		return "", err
	}
	var variables []flow.Variable
	for _, name := range slices.Sorted(maps.Keys(values)) {
		if !flow.IsVariableName(name) || flow.Text(values[name]) == "" {
			return "", errcode.Invalid("a variable needs a name of letters, digits and _, and the text that it stands for; %q has not both",
				name)
		}
		variables = append(variables, flow.Variable{Name: name, Type: flow.String, Default: flow.Text(values[name])})
	}
	f, notes, err := flow.FromHistory(entries, variables, call.Mask)
	if err != nil {
		return "", err
	}
	call.Note(notes...)
	f.Description = description
	return f.Encode()
}

// keep stores a flow if it is valid, and its author may run every step.
func (t *Toolset) keep(call *command.Call, name, text string, overwrite bool) (command.Told, error) {
	program, err := flow.Load(name, t.store.With(name, text), t.Registry)
	if err == nil {
		err = program.Permit(call.Client)
	}
	if err == nil {
		err = t.store.Save(name, text, overwrite)
	}
	if err != nil {
		return command.Told{}, err
	}
	t.noteCopies(call, name)
	told := command.Tell(fmt.Sprintf("saved the flow %s, with %s%s", name, textfmt.Count(len(program.Steps), "step"),
		describeVariables(program.Flow)),
		"name", name, "steps", len(program.Steps), "variables", program.VariableNames())
	if call.Client.Person && call.Client.Front != command.UI {
		told.Words += "\n" + t.store.Path(name)
		told = told.With("path", t.store.Path(name))
	}
	return told, nil
}
