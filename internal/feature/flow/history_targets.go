package flow

import (
	"regexp"
	"strings"

	"github.com/deckhand/deckhand/internal/base/errcode"
	"github.com/deckhand/deckhand/internal/driver/locator"
	"github.com/deckhand/deckhand/internal/session"
	"github.com/deckhand/deckhand/internal/session/secret"
)

// describedTarget finds what the target with that prefix to its parameters was.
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

func describeTargets(step *Step, entry session.HistoryEntry) error {
	for _, prefix := range []string{"", "to_"} {
		seen, found := describedTarget(step.Args, prefix, entry)
		switch numbered := isNumbered(step.Args, prefix); {
		case !found && numbered:
			return errcode.Errorf(errcode.Unsupported, "the element that %s was given by its number left the page before it could be described", step.Command)
		case !numbered && (!found || step.Command == "wait" || step.Command == "table"):
			// What was waited for may be any of several elements, and a table's selector matches its rows.
			seen.Concealed = step.Command == "fill" || step.Command == "type"
		case step.Command == "table":
			step.Args["selector"] = "css=" + Escape(seen.CSS)
		default:
			step.Args[prefix+"target"], _ = mapTexts("", Target(seen.Description), func(_, text string) (any, error) { return Escape(text), nil })
			delete(step.Args, prefix+"selector")
		}
		delete(step.Args, prefix+"index")
		for _, key := range []string{"value", "text"} {
			if typed := Text(step.Args[key]); prefix == "" && seen.Concealed && typed != "" && !strings.HasPrefix(typed, secret.Prefix) {
				step.Args[key] = credential{typed, "password", hostOf(entry.From)}
			}
		}
	}
	return nil
}
