//go:build unix

package sshcmd_test

import (
	"context"
	"strings"
	"testing"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/deckhand/deckhand/internal/feature/ssh/sshtest"
	"github.com/deckhand/deckhand/internal/testkit"
)

func twoHosts(t *testing.T) *fixture {
	f := newFixture(t)
	f.configure("ssh_hosts: [%s, %s]\nsecurity: {allowlist_exact: [cat], working_dir_allow: [$DIR/bin]}",
		f.Entry("web", ""), f.Entry("db", ""))
	return f
}

func TestThePersonIsAskedInBothProtocolEras(t *testing.T) {
	for _, version := range []string{"2025-06-18", "2026-07-28"} {
		t.Run(version, func(t *testing.T) {
			answers, questions := make(chan *sdk.ElicitResult, 1), make(chan string, 1)
			elicit := func(_ context.Context, r *sdk.ElicitRequest) (*sdk.ElicitResult, error) {
				questions <- r.Params.Message
				return <-answers, nil
			}
			f := twoHosts(t).connect(&sdk.ClientOptions{ElicitationHandler: elicit}, version)
			for _, no := range []*sdk.ElicitResult{
				{Action: "decline"}, {Action: "cancel"}, {Action: "accept", Content: args{"approve": false}},
			} {
				answers <- no
				testkit.Contains(t, f.agent.Fails(deny, "approve_command", line("echo", "a b")), "did not approve")
				testkit.Contains(t, <-questions, "on web", `echo "a b"`, "allowlist_exact")
				f.fails(deny, line("echo", "a b"))
			}

			answers <- &sdk.ElicitResult{Action: "accept", Content: args{"approve": true}}
			testkit.Contains(t, f.agent.Call("approve_command", args{"command": "echo 'a b'", "max_uses": 2, "notes": "why"}),
				`"host_id":"web"`)
			testkit.Contains(t, <-questions, "Uses: 2", `"why"`)
			f.fails(deny, line("echo", "a", "b"))
			f.fails(deny, with(line("echo", "a b"), "host_id", "db"))
			f.fails(deny, with(line("echo", "a b"), "working_dir", f.Path("bin")))
			f.prints("a b\n", line("echo", "a b"))
			f.prints("a b\n", line("echo", "a b"))
			f.fails(deny, line("echo", "a b"))
		})
	}
}

func TestAnAgentCannotApproveForItself(t *testing.T) {
	f := twoHosts(t).connect(nil, "")
	testkit.Contains(t, f.agent.Fails(deny, "approve_command", line("echo", "it's")), `deckhand ssh approve web -- echo 'it'\''s'`)
	for _, personal := range []string{"ssh approve", "ssh trust", "ssh init"} {
		call := map[string]args{"ssh approve": line("echo", "it's"), "ssh trust": {"host_id": "web"}}[personal]
		f.agent.Fails(deny, personal, call)
	}
	reply, err := f.agent.CallTool(t.Context(), &sdk.CallToolParams{
		Name: "approve_command", Arguments: line("echo", "it's"),
		RequestState: "made-up", InputResponses: sdk.InputResponseMap{"confirm": &sdk.ElicitResult{Action: "accept"}},
	})
	sshtest.Must(t, err)
	testkit.Contains(t, reply.Content[0].(*sdk.TextContent).Text, "no open question")
	f.fails(deny, line("echo", "it's"))
}

func TestTheCommandLineApprovesForALimitedTimeAndNumberOfUses(t *testing.T) {
	f := twoHosts(t).connect(nil, "")
	f.user.Run("ssh", "approve", "web", "--max-uses", "2", "--", "echo", "twice")
	var calls []<-chan string
	for range 6 {
		calls = append(calls, f.start(line("echo", "twice")))
	}
	replies := ""
	for _, call := range calls {
		replies += <-call
	}
	if strings.Count(replies, `"approved":true`) != 2 || strings.Count(replies, deny) != 4 {
		t.Errorf("two uses gave: %s", replies)
	}

	outside := f.Write("outside", "seen")
	f.user.Run("ssh", "approve", "web", "--", "cat", outside)
	f.prints("seen", line("cat", outside))
	f.fails(deny, line("cat", outside))

	f.user.Run("ssh", "approve", "web", "--", "echo", "revoked")
	testkit.Contains(t, f.user.Run("ssh", "check", "web", "--", "echo", "revoked"), "allowed by a person's approval")
	testkit.Contains(t, f.user.Run("ssh", "revoke", "web"), "revoked: 1")
	f.fails(deny, line("echo", "revoked"))

	f.user.Run("ssh", "approve", "web", "--duration-sec", "1", "--", "echo", "late")
	testkit.Eventually(t, "the approval expires", func() bool { return f.user.Run("ssh", "approvals") == "there are no approvals" })
	f.fails(deny, line("echo", "late"))
}

func (f *fixture) answer(answer string) {
	id, _, _ := strings.Cut(f.user.Run("ssh", "requests"), ":")
	f.user.Run("ssh", "answer", id, answer)
}

func TestAnAnswerSettlesBothPlacesAndARefusalWins(t *testing.T) {
	asked, actions := make(chan struct{}), make(chan string)
	f := twoHosts(t).connect(&sdk.ClientOptions{ElicitationHandler: func(context.Context, *sdk.ElicitRequest) (*sdk.ElicitResult, error) {
		asked <- struct{}{}
		return &sdk.ElicitResult{Action: <-actions}, nil
	}}, "")
	for _, c := range []struct {
		live, client string
		runs         bool
	}{{"yes", "decline", false}, {"no", "accept", false}, {"yes", "cancel", true}, {"yes", "accept", true}} {
		call, told := line("echo", c.live, c.client), make(chan string)
		go func() {
			_, text := f.agent.Try("approve_command", call)
			told <- text
		}()
		<-asked
		f.answer(c.live)
		if c.runs {
			f.prints(c.live+" "+c.client+"\n", call)
		}
		actions <- c.client
		if text := <-told; strings.Contains(text, "did not approve") == c.runs {
			t.Errorf("%+v: the agent was told %s", c, text)
		}
		f.fails(deny, call) // refused, or spent and not granted a second time
		testkit.Contains(t, f.user.Run("ssh", "requests"), "no request waits")
	}
}

func TestARefusalReachesAnAgentWhoseClientCannotAsk(t *testing.T) {
	f := twoHosts(t).connect(nil, "")
	for _, next := range []string{"exec_command", "approve_command"} {
		f.agent.Fails(deny, "approve_command", line("echo", next))
		f.answer("no")
		testkit.Contains(t, f.agent.Fails(deny, next, line("echo", next)), "the person did not approve")
	}
}

func TestApprovalsAreAuditedWithoutTheirSecrets(t *testing.T) {
	f := newFixture(t).allow("")
	for tool, words := range map[string][]string{
		"edit_file": {"/srv/conf", "hunter2", "hunter3"}, "exec_pipeline": {"db --password hunter2 | cat"},
		"exec_command": {"db", "--password", "hunter2"},
	} {
		f.user.Try(append([]string{"ssh", "check", "web", "--tool", tool, "--"}, words...)...)
		f.agent.Fails(deny, "approve_command", with(line(words[0], words[1:]...), "tool", tool))
		f.answer("yes")
		f.user.Run(append([]string{"ssh", "approve", "web", "--tool", tool, "--"}, words...)...)
	}
	logged := strings.Join(f.audit(), "\n")
	testkit.Contains(t, logged, `"args":["7 bytes","7 bytes"]`, `"command_line":"edit_file: /srv/conf`, "db --password '***' | cat")
	testkit.Lacks(t, logged, "hunter")
}
