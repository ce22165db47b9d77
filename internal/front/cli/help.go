package cli

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/deckhand/deckhand/internal/base/config"
	"github.com/deckhand/deckhand/internal/base/spelling"
	"github.com/deckhand/deckhand/internal/base/version"
	"github.com/deckhand/deckhand/internal/command"
	"github.com/deckhand/deckhand/internal/command/argv"
)

const screenWidth = 80

// Commands declares the commands that describe the program itself.
func Commands(registry *command.Registry) []*command.Command {
	spec := func(name, args, summary string, examples ...string) command.Spec {
		return command.Spec{
			Name: name, Args: args, Topic: "Manage", Local: true, IgnoresSettings: true, Summary: summary, Examples: examples,
		}
	}
	return []*command.Command{
		command.Define(spec("help", "[topic...]", "Explain a command, or the settings.", "help fill", "help settings"),
			func(_ context.Context, _ *command.Call, p helpParams) (printed, error) {
				return help(registry, p.Topic)
			}),
		command.Define(spec("version", "", "Print the version.", "version"),
			func(context.Context, *command.Call, command.None) (printed, error) {
				return "deckhand v" + version.Number, nil
			}),
		command.Define(spec("completion", "shell [words...]",
			"Print a script that completes commands and flags in a shell.", "completion bash"),
			func(_ context.Context, _ *command.Call, p completionParams) (printed, error) {
				return completion(registry, p), nil
			}),
	}
}

type printed string

func (p printed) Text() string { return string(p) }

type helpParams struct {
	Topic string `json:"topic" help:"a command, or settings"`
}

func help(registry *command.Registry, topic string) (printed, error) {
	var out strings.Builder
	table := tabwriter.NewWriter(&out, 0, 0, 2, ' ', 0)
	switch cmd, family := registry.Named(topic), registry.Family(topic); {
	case topic == "":
		return overview(registry), nil
	case topic == "settings":
		fmt.Fprint(table, "Each flag is also a key in config.yaml, and a DECKHAND_* variable.\n\n")
		for _, key := range config.Keys() {
			fmt.Fprintf(table, "  %s\t%s\n", key.Flag(), key.Help)
		}
		fmt.Fprint(table,
			"  --config FILE\tlay this file over config.yaml; implies --standalone\n  --standalone\trun in this process, with no daemon\n")
	case cmd != nil:
		explain(table, cmd)
	case family != nil:
		for _, cmd := range family {
			fmt.Fprintf(table, "deckhand %s\t%s\n", argv.Usage(cmd), cmd.Summary)
		}
	default:
		return "", registry.Unknown(topic, &command.Client{Front: command.CLI, Person: true})
	}
	err := table.Flush()
	return printed(strings.TrimRight(out.String(), "\n")), err
}

func overview(registry *command.Registry) printed {
	var topics []string
	names := map[string][]string{}
	for _, cmd := range registry.All() {
		if names[cmd.Topic] == nil {
			topics = append(topics, cmd.Topic)
		}
		if name := firstWord(cmd); !slices.Contains(names[cmd.Topic], name) {
			names[cmd.Topic] = append(names[cmd.Topic], name)
		}
	}
	var out strings.Builder
	out.WriteString("Usage: deckhand [--session NAME] [--json|--yaml] COMMAND [ARGS]\n" +
		"       deckhand \"goto shop.example && fill Search kettle --submit\"\n")
	for _, topic := range topics {
		line := fmt.Sprintf("%-9s", topic)
		for _, name := range names[topic] {
			if len(line)+len(name) >= screenWidth {
				out.WriteString("\n" + line)
				line = strings.Repeat(" ", 9)
			}
			line += " " + name
		}
		out.WriteString("\n" + line)
	}
	out.WriteString("\nA TARGET is a number from a reply, a visible name, CSS, XPath, text= or role=.\n" +
		"More: deckhand help COMMAND, deckhand help settings")
	return printed(out.String())
}

func firstWord(cmd *command.Command) string {
	word, _, _ := strings.Cut(cmd.Name, " ")
	return word
}

func explain(out *tabwriter.Writer, cmd *command.Command) {
	fmt.Fprintf(out, "Usage: deckhand %s\n\n%s\n", argv.Usage(cmd), strings.TrimSpace(cmd.Summary+"\n"+cmd.Details))
	if len(cmd.Params()) > 0 {
		fmt.Fprint(out, "\nFlags:\n")
	}
	for _, param := range cmd.Params() {
		flag := "--" + spelling.Kebab(param.Name)
		if i := slices.IndexFunc(param.Aliases, func(alias string) bool { return len(alias) == 1 }); i >= 0 {
			flag += ", -" + param.Aliases[i]
		}
		fmt.Fprintf(out, "  %s\t%s\n", flag, describe(param))
	}
	if cmd.Aliases != nil {
		fmt.Fprintf(out, "\nAlso called: %s\n", strings.Join(cmd.Aliases, ", "))
	}
	fmt.Fprint(out, "\nExamples:\n")
	for _, example := range cmd.Examples {
		fmt.Fprintf(out, "  deckhand %s\n", example)
	}
}

func describe(param command.Param) string {
	text := cmp.Or(param.Help, param.Hint)
	if param.Enum != nil {
		text += " (" + strings.Join(param.Enum, ", ") + ")"
	}
	return text
}
