package sandbox

import (
	"encoding/json"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/dop251/goja"

	"github.com/deckhand/deckhand/internal/command"
)

// thrown words what a script threw, with the line of the plugin's own that it came from.
func (e *engine) thrown(value goja.Value, remark string) error {
	var explained struct{ Code, Message, Stack string }
	answer, err := e.enter(time.Now(), "explain", value)
	if err != nil || json.Unmarshal([]byte(answer.String()), &explained) != nil {
		return command.Errorf(command.ScriptError, "the plugin threw something that cannot be read")
	}
	return command.Errorf(CodeOf(explained.Code, command.ScriptError), "%.2000s%s%s", explained.Message, placeIn(explained.Stack), remark)
}

// CodeOf is the code that a script named, if it is one that a plugin's failure can have.
func CodeOf(named string, otherwise command.Code) command.Code {
	code := command.Code(named)
	if code == "NOT_LOGGED_IN" {
		return command.AuthRequired
	}
	if slices.Contains([]command.Code{
		command.InvalidArgument, command.NotFound, command.Unsupported, command.SelectorNotFound, command.Ambiguous, command.StaleRef,
		command.NotActionable, command.DialogOpen, command.ScriptError, command.Timeout, command.Network, command.BrowserCrashed, command.Busy,
		command.RateLimited, command.AuthRequired, command.VerificationRequired, command.PlatformError, command.OutcomeUnknown, command.SecurityDeny,
	}, code) {
		return code
	}
	return otherwise
}

// placeIn finds the innermost frame of a stack that is in the plugin's source.
func placeIn(stack string) string {
	found := regexp.MustCompile(`(?m)^\s*at (?:.*? \()?(.+\.[cm]?[jt]s:\d+):\d+\(\d+\)\)?$`).FindStringSubmatch(stack)
	if found == nil {
		return ""
	}
	return " (at " + strings.TrimSpace(found[1]) + ")"
}
