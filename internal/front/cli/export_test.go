package cli

import "github.com/deckhand/deckhand/internal/command"

// Check reads a command line as far as its typed parameters, and returns those.
func Check(args []string, registry *command.Registry) (params any, err error) {
	line, err := parse(Process{Args: args}, registry)
	if err != nil {
		return nil, err
	}
	return line.command.Decode(line.args)
}
