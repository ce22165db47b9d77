package userscript

import (
	"github.com/evanw/esbuild/pkg/api"

	"github.com/deckhand/deckhand/internal/base/errcode"
	"github.com/deckhand/deckhand/internal/command"
)

// CheckSyntax reads the body of an async function. It finds now what a browser would only log, in some later page.
func CheckSyntax(source string) error {
	parsed := api.Transform("(async function(){\n"+source+"\n})", api.TransformOptions{LogLevel: api.LogLevelSilent})
	if len(parsed.Errors) == 0 || parsed.Errors[0].Location == nil {
		return nil
	}
	first := parsed.Errors[0]
	return errcode.Errorf(errcode.ScriptError, "the script is not valid JavaScript, near line %d: %.200s; if it is CSS, set %s to css",
		first.Location.Line-1, first.Text, command.Option("kind"))
}
