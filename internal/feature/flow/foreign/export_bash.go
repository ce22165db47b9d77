package foreign

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/deckhand/deckhand/internal/feature/flow"
)

func shellWord(text string) string { return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'" }

// bash carries the flows inside it, since a shell has no browser of its own and loses nothing this way.
func bash(program *flow.Program) string {
	var out strings.Builder
	out.WriteString("#!/usr/bin/env bash\n# Needs deckhand. A variable NAME is read from FLOW_NAME, " +
		"and arguments go to `deckhand flow run`.\nset -euo pipefail\n" +
		"folder=$(mktemp -d)\ntrap 'rm -rf \"$folder\"' EXIT\n")
	names := slices.Sorted(maps.Keys(program.Flows))
	fileOf := func(name string) string { return fmt.Sprintf("flow-%d.yaml", slices.Index(names, name)+1) }
	for _, name := range names {
		for step := range flow.All(program.Flows[name].Steps) {
			if step.Kind == flow.KindFlow {
				step.Flow = fileOf(step.Flow)
			}
		}
		text, _ := program.Flows[name].Encode() // it was read from YAML
		end := "FLOW"
		for strings.Contains(text, end) {
			end += "_"
		}
		fmt.Fprintf(&out, "\ncat > \"$folder/%s\" <<'%s'\n%s%[2]s\n", fileOf(name), end, text)
	}
	out.WriteString("\nvars=()\n")
	for _, v := range program.Variables {
		fmt.Fprintf(&out, "if [ -n \"${%[1]s+set}\" ]; then vars+=(--var %[2]s\"$%[1]s\"); fi\n", environmentName(v.Name),
			shellWord(v.Name+"="))
	}
	fmt.Fprintf(&out, "\"${DECKHAND:-deckhand}\" flow run \"$folder/%s\" ${vars[@]+\"${vars[@]}\"} \"$@\"\n", fileOf(program.Name))
	return out.String()
}
