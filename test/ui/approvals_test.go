//go:build unix

package ui_test

import (
	"fmt"
	"testing"

	"github.com/deckhand/deckhand/internal/feature/ssh/sshtest"
	"github.com/deckhand/deckhand/internal/testkit"
)

func TestApprovals(t *testing.T) {
	t.Parallel()
	user, site := testkit.NewUser(t), shop(t)
	config := fmt.Sprintf("ssh_hosts: [%s]\nsecurity: {allowlist_exact: [cat]}", sshtest.Start(t).Entry("web", ""))
	user.Write("../.deckhand/config.yaml", config)
	agent := user.Agent("--tools", "browser,ssh,chrome")
	echo := func(word string) testkit.Args {
		return testkit.Args{"host_id": "web", "command": "echo", "args": []string{word}}
	}
	agent.Fails("SECURITY_DENY", "approve_command", echo("first"))
	agent.Open(site.URL)
	agent.Call("chrome_userscript", testkit.Args{"action": "create", "args": testkit.Args{
		"name": "Mark", "script": "document.title = 'marked' // \u202e", "matches": []string{"http://127.0.0.1/*"}, "runAt": "document_end",
	}})

	ui := user.Chrome().UI()
	ui.Sees("An agent asks to run a command on web", "echo first", "An agent wrote the userscript “Mark”")
	ui.Inspect("approvals")
	ui.Click("Refuse")
	agent.Fails("SECURITY_DENY", "approve_command", echo("second"))
	ui.Sees("echo second")
	ui.Await(`!document.querySelector('.approval').innerText.includes('first')`)
	ui.Click("Approve")
	ui.Sees("Approved.")
	agent.Fails("SECURITY_DENY", "exec_command", echo("first"))
	testkit.Contains(t, agent.Call("exec_command", echo("second")), `second\n`)
	agent.Fails("SECURITY_DENY", "exec_command", echo("second"))

	ui.Click("Review")
	ui.Sees(`document.title = 'marked' // \u{202e}`)
	ui.Inspect("review")
	ui.Click("Approve")
	ui.Await(`!document.querySelector('.approval')`)
	testkit.Contains(t, user.Run("goto", site.URL), `"marked"`)
}
