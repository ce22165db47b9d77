package sandbox

import (
	"encoding/json"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/dop251/goja"

	"github.com/deckhand/deckhand/internal/base/errcode"
)

// thrown words what a script threw, with the line of the plugin's own that it came from.
func (e *jsEngine) thrown(value goja.Value, remark string) error {
	var explained struct{ Code, Message, Stack string }
	answer, err := e.enter(time.Now(), "explain", value)
	if err != nil || json.Unmarshal([]byte(answer.String()), &explained) != nil {
		return errcode.Errorf(errcode.ScriptError, "the plugin threw something that cannot be read")
	}
	return errcode.Errorf(CodeOf(explained.Code, errcode.ScriptError), "%.2000s%s%s",
		explained.Message, locationIn(explained.Stack), remark)
}

// CodeOf is the code that a script named, if it is one that a plugin's failure can have.
func CodeOf(named string, otherwise errcode.Code) errcode.Code {
	code := errcode.Code(named)
	if code == "NOT_LOGGED_IN" {
		return errcode.AuthRequired
	}
	if slices.Contains([]errcode.Code{
		errcode.InvalidArgument, errcode.NotFound, errcode.Unsupported, errcode.SelectorNotFound, errcode.Ambiguous, errcode.StaleRef,
		errcode.NotActionable, errcode.DialogOpen, errcode.ScriptError, errcode.Timeout, errcode.Network,
		errcode.BrowserCrashed, errcode.Busy,
		errcode.RateLimited, errcode.AuthRequired, errcode.VerificationRequired, errcode.PlatformError,
		errcode.OutcomeUnknown, errcode.SecurityDeny,
	}, code) {
		return code
	}
	return otherwise
}

// locationIn finds the innermost frame of a stack that is in the plugin's source.
func locationIn(stack string) string {
	found := regexp.MustCompile(`(?m)^\s*at (?:.*? \()?(.+\.[cm]?[jt]s:\d+):\d+\(\d+\)\)?$`).FindStringSubmatch(stack)
	if found == nil {
		return ""
	}
	return " (at " + strings.TrimSpace(found[1]) + ")"
}
