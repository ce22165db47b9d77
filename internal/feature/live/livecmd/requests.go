package livecmd

import (
	"context"
	"strings"

	"github.com/deckhand/deckhand/internal/command"
	"github.com/deckhand/deckhand/internal/session/writes"
)

type answerParams struct {
	ID     string `json:"id" is:"required" help:"from live requests"`
	Answer string `json:"answer" is:"required" enum:"yes,kind,site,no" help:"allow it once, this kind of request, every write to this site, or not"`
}

type requestList struct {
	Requests []writes.Question `json:"requests"`
}

// Split keeps standard output to lines that start with an id.
func (l requestList) Split() (out, aside string) {
	if len(l.Requests) == 0 {
		return "", "no request is waiting"
	}
	var lines []string
	for _, q := range l.Requests {
		lines = append(lines, q.ID+" "+q.Line())
	}
	return strings.Join(lines, "\n"), ""
}

func (t toolset) answering() []*command.Command {
	return []*command.Command{
		command.Define(command.Spec{
			Name: "live requests", Summary: "List the writes that wait for your answer, one on each line, starting with its id.",
			Examples: []string{"live requests"},
		}, func(context.Context, *command.Call, command.None) (requestList, error) {
			open, _ := t.sessions.Questions.List()
			return requestList{open}, nil
		}),
		command.Define(command.Spec{
			Name: "live answer", Args: "id answer", Effect: command.Write, Summary: "Answer a write that waits.",
			Details: "yes sends it once. kind also allows the requests with the same method and path, and site every write to that site, " +
				"until the session ends. To a first visit, any but no allows the site to be read.",
			Examples: []string{"live answer k3x7qa yes", "live answer k3x7qa no"},
		}, func(_ context.Context, call *command.Call, p answerParams) (command.Told, error) {
			q, err := t.sessions.Questions.Answer(p.ID, writes.Answer(p.Answer), call.Client.Front)
			verb := "allowed "
			if writes.Answer(p.Answer) == writes.No {
				verb = "refused "
			}
			return command.Tell(verb+q.Subject(), "ok", true), err
		}),
	}
}
