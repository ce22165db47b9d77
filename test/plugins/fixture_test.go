// Package plugins_test uses plugins as their authors and users do: through the real binary.
package plugins_test

import (
	"fmt"
	"os"
	"testing"

	"github.com/deckhand/deckhand/internal/testkit"
)

func TestMain(m *testing.M) { os.Exit(testkit.Main(m)) }

// pluginOf is a plugin's source, whose body declares commands on `site`. That begins on line 5.
func pluginOf(name, options, body string) string {
	return fmt.Sprintf(`import { ok, fail } from '@dyyz1993/xcli-core';
import { z } from 'zod';
export default function (api) {
  const site = api.createSite({ name: %q, %s });
%s
}
`, name, options, body)
}

func greeter(name, word string) string {
	return pluginOf(name, "", fmt.Sprintf(`site.command('hello', { description: 'Greet.', handler: () => ok(%q) });`, word))
}

func install(user *testkit.User, name, options, body string) {
	user.T.Helper()
	user.Write(name+"/index.ts", pluginOf(name, options, body))
	user.Run("plugin", "install", "./"+name, "--yes")
}

// fails runs a command line that must fail, and say all of parts.
func fails(user *testkit.User, args []string, parts ...string) {
	user.T.Helper()
	outcome := user.Try(args...)
	if outcome.Code == 0 {
		user.T.Errorf("deckhand %q succeeded: %s", args, outcome.Out)
	}
	testkit.Contains(user.T, outcome.Err, parts...)
}

func line(args ...string) []string { return args }
