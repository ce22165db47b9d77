package flow

import (
	"fmt"
	"regexp"
	"strings"

	"github.com/deckhand/deckhand/internal/base/errcode"
	"github.com/deckhand/deckhand/internal/command"
	"github.com/deckhand/deckhand/internal/driver/locator"
	"github.com/deckhand/deckhand/internal/session"
	"github.com/deckhand/deckhand/internal/session/secret"
)

// describedTarget returns the element that an entry acted on. prefix is "", or "to_" for a drag's destination.
func describedTarget(args map[string]any, prefix string, entry session.HistoryEntry) (seen locator.Described, found bool) {
	key := strings.ReplaceAll(strings.TrimSpace(Text(args[prefix+"selector"])), "$${", "${")
	if number := args[prefix+"index"]; number != nil {
		key = "@" + Text(number)
	}
	seen, found = entry.Seen[key]
	return seen, found
}

func isNumbered(args map[string]any, prefix string) bool {
	return args[prefix+"index"] != nil || regexp.MustCompile(`^@\d+$`).MatchString(Text(args[prefix+"selector"]))
}

// describeTargets replaces a step's refs and selectors by descriptions, which outlast the session.
func describeTargets(step *Step, replay command.Replay, entry session.HistoryEntry) error {
	for _, prefix := range []string{"", "to_"} {
		seen, found := describedTarget(step.Args, prefix, entry)
		switch numbered := isNumbered(step.Args, prefix); {
		case !found && numbered:
			return errcode.Errorf(errcode.Unsupported,
				"the element that %s was given by its number left the page before it could be described", step.Command)
		case !numbered && step.Args[prefix+"selector"] == nil && replay == command.Types:
			seen.Concealed = entry.Concealed
		case !numbered && (!found || replay == command.Waits || replay == command.ReadsTable || replay == command.ReadsText):
			// What was waited for may be any of several elements, and a table's selector matches its rows.
			seen.Concealed = replay == command.Fills || replay == command.Types // an unknown field may be a password's
		case replay == command.ReadsText && seen.ID != "":
			step.Args["selector"] = "css=" + Escape(fmt.Sprintf("[id=%q]", seen.ID))
		case replay == command.ReadsTable || replay == command.ReadsText: // its name is what will have changed
			step.Args["selector"] = "css=" + Escape(seen.CSS)
		default:
			step.Args[prefix+"target"] = escapeAll(Target(seen.Description))
			delete(step.Args, prefix+"selector")
		}
		delete(step.Args, prefix+"index")
		for _, key := range []string{"value", "text"} {
			typed := Text(step.Args[key])
			if prefix == "" && seen.Concealed && typed != "" && !strings.HasPrefix(typed, secret.Prefix) {
				step.Args[key] = credential{typed, "password", hostOf(entry.From)}
			}
		}
	}
	return nil
}
