package flowcmd

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/deckhand/deckhand/internal/base/textfmt"
	"github.com/deckhand/deckhand/internal/command"
	"github.com/deckhand/deckhand/internal/feature/flow"
	"github.com/deckhand/deckhand/internal/reply/paging"
)

type nameParams struct {
	Name string `json:"name" is:"required" help:"the flow"`
}

type runsParams struct {
	Name    string `json:"name" help:"a flow, to list only its runs; or a run's id, to show its steps"`
	Trigger string `json:"trigger" help:"only the runs that this trigger began"`
	Limit   int    `json:"limit" min:"1" help:"how many to list; 20 by default"`
}

func (t *Toolset) browsing() []*command.Command {
	return []*command.Command{
		command.Define(command.Spec{
			Name: "flow list", Tool: "flow_list", Summary: "List the saved flows and their variables.", Examples: []string{"flow list"},
		}, t.list),
		command.Define(command.Spec{
			Name: "flow show", Tool: "flow_show", Args: "name", Summary: "Print a flow's text.", Examples: []string{"flow show order"},
		}, func(_ context.Context, call *command.Call, p nameParams) (command.Told, error) {
			text, err := t.store.Source(p.Name)
			return command.Tell(paging.Cap(call, strings.TrimSuffix(text, "\n")), "name", p.Name, "yaml", text), err
		}),
		command.Define(command.Spec{
			Name: "flow check", Args: "name", Local: true, Summary: "Look for mistakes in a stored flow or a file, and run nothing.",
			Examples: []string{"flow check ./order.yaml"},
		}, func(_ context.Context, call *command.Call, p nameParams) (command.Told, error) {
			program, err := t.load(call.Client, p.Name)
			if err != nil {
				return command.Told{}, err
			}
			return command.Tell(fmt.Sprintf("%s has %s and no mistake", p.Name, textfmt.Count(len(program.Steps), "step")), "ok", true,
				"toolsets", program.Toolsets()), nil
		}),
		command.Define(command.Spec{
			Name: "flow runs", Args: "[name]", Local: true, Summary: "List the latest runs, or show the steps of one.",
			Examples: []string{"flow runs", "flow runs order", "flow runs --trigger morning"},
		}, t.runs),
		command.Define(command.Spec{
			Name: "flow delete", Args: "name", Effect: command.Destructive, Summary: "Delete a flow that no trigger, tool or flow uses.",
			Examples: []string{"flow delete order", "flow delete order --force"},
		}, t.remove),
		command.Define(command.Spec{
			Name: "flow schema", Local: true, Summary: "Print the JSON schema of flows, for an editor.", Examples: []string{"flow schema"},
		}, func(context.Context, *command.Call, command.None) (command.Object, error) {
			return flow.Schema(t.Registry), nil
		}),
	}
}

func (t *Toolset) list(_ context.Context, call *command.Call, _ command.None) (command.Told, error) {
	published, err := t.store.Published()
	var lines []string
	listed := []command.Object{}
	// A tool runs its own copy, so it outlives its flow's file.
	names := slices.AppendSeq(t.store.Names(), maps.Keys(published))
	slices.Sort(names)
	for _, name := range slices.Compact(names) {
		approved, isTool := published[name]
		changed := isTool && t.store.HasChanged(approved)
		program, err := t.load(call.Client, name)
		if err != nil {
			line := fmt.Sprintf("%s cannot run: %v", name, err)
			if isTool {
				line += "; its old copy is still published as " + flow.ToolName(name)
			}
			lines = append(lines, line)
			listed = append(listed, command.Members("name", name, "error", t.Registry.Word(err.Error(), call.Client.Front),
				"published", isTool, "changed", changed))
			continue
		}
		line := fmt.Sprintf("%s: %s%s", name, textfmt.Count(len(program.Steps), "step"), describeVariables(program.Flow))
		if program.Description != "" {
			line += "; " + textfmt.Quote(program.Description)
		}
		if isTool {
			line += "; published as " + flow.ToolName(name)
		}
		if changed {
			line += ", before its last change"
		}
		lines = append(lines, line)
		listed = append(listed, command.Members("name", name, "description", program.Description, "steps", len(program.Steps),
			"variables", program.VariableNames(), "published", isTool, "changed", changed))
	}
	return command.Tell(cmp.Or(strings.Join(lines, "\n"), "no flow is saved"), "flows", listed), err
}

func (t *Toolset) runs(_ context.Context, call *command.Call, p runsParams) (command.Told, error) {
	ids := t.store.RunIDs()
	detailed := slices.Contains(ids, p.Name)
	if detailed {
		ids = []string{p.Name}
	}
	var lines []string
	records := []flow.Record{}
	for _, id := range ids {
		if len(records) == cmp.Or(p.Limit, 20) {
			break
		}
		record, err := t.store.Record(id)
		if err != nil {
			call.Note(err.Error())
			continue
		}
		if !detailed && (p.Name != "" && record.Flow != p.Name || p.Trigger != "" && record.Trigger != p.Trigger) {
			continue
		}
		line := fmt.Sprintf("%s %s %s", id, record.Flow, record.Status)
		if record.Row > 0 {
			line += fmt.Sprintf(" (row %d)", record.Row)
		}
		if record.Batch != nil {
			line += " (the rows of " + filepath.Base(record.Batch.Data) + ")"
		}
		if record.Status == flow.Interrupted && record.At != "" {
			line += " at or after " + record.At
		}
		if record.Trigger != "" {
			line += " (trigger " + record.Trigger + ")"
		}
		if record.Error != nil {
			cause, _, _ := strings.Cut(record.Error.Message, "\n")
			line += ": " + cause
		}
		records, lines = append(records, t.shown(call, record)), append(lines, line)
		for _, entry := range record.Entries {
			if detailed {
				lines = append(lines, fmt.Sprintf("  %s %s, %d ms: %s", entry.Step, entry.Status, entry.Millis,
					strings.ReplaceAll(entry.Message, "\n", "; ")))
			}
		}
	}
	return command.Tell(cmp.Or(strings.Join(lines, "\n"), "no run is on record"), "runs", records), nil
}
