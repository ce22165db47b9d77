//go:build unix

package flows_test

import (
	"testing"

	"github.com/deckhand/deckhand/internal/feature/ssh/sshtest"
	"github.com/deckhand/deckhand/internal/testkit"
)

func TestBrowserAndServerStepsMix(t *testing.T) {
	user, server := newUser(t), sshtest.Start(t)
	site := testkit.Page(t, `<h1>v1; $(echo it)</h1><label>Note <input oninput="if (value.endsWith(')')) report(value)"></label>`)
	user.Write("../.deckhand/config.yaml", "ssh_hosts: ["+server.Entry("web", "")+"]\nsecurity: {allowlist_exact: [printf]}")
	user.Write("mix.yaml", `version: 1
steps:
  - goto: `+site.URL+`
  - {text: h1, save: heading}
  - {ssh exec: {host_id: web, command: printf, args: ["got %s", "${heading.text}"]}, save: answer}
  - fill: [Note, "${answer.stdout}"]
`)
	user.Run("flow", "run", "mix.yaml")
	site.Expect("got v1; $(echo it)")
}
