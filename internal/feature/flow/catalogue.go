package flow

import (
	"slices"

	"github.com/deckhand/deckhand/internal/command"
)

func canBeStep(cmd *command.Command) bool {
	return cmd.Toolset != "" && cmd.Toolset != Toolset && cmd.Role != command.RunsChains
}

// Catalogue lists the commands that a step can be, with what a form for each needs.
func Catalogue(registry *command.Registry) (all []command.Object) {
	for _, cmd := range slices.Concat(registry.All(), registry.Installed()) {
		if !canBeStep(cmd) {
			continue
		}
		params := []command.Object{}
		for _, param := range cmd.Params() {
			params = append(params, command.Members("name", param.Name, "aliases", append([]string{}, param.Aliases...),
				"required", param.Required, "schema", param.Schema(command.Whole)))
		}
		all = append(all, command.Members(
			"name", cmd.Name, "aliases", slices.Concat([]string{cmd.Tool}, cmd.Aliases), "topic", cmd.Topic, "toolset", cmd.Toolset,
			"summary", cmd.Summary, "args", cmd.Args, "takes_targets", takesTargets(cmd), "params", params,
		))
	}
	return all
}
