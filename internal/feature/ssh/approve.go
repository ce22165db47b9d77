package ssh

import (
	"fmt"
	"slices"
	"time"

	"github.com/deckhand/deckhand/internal/base/errcode"
	"github.com/deckhand/deckhand/internal/base/textfmt"
	"github.com/deckhand/deckhand/internal/command"
	"github.com/deckhand/deckhand/internal/feature/ssh/approval"
	"github.com/deckhand/deckhand/internal/feature/ssh/policy"
	"github.com/deckhand/deckhand/internal/feature/ssh/shell"
)

// A longer command cannot be reviewed in an approval dialog.
const maxQuestionLength = 2000

// Terms bound an approval.
type Terms struct {
	Duration time.Duration
	Uses     int
	Notes    string
}

// deniedCall is a host's latest refusal, which a request for approval need not spell out again.
type deniedCall struct {
	conversation string
	request      policy.Request
	at           time.Time
}

func (t target) account() string { return t.Endpoint.User + "@" + t.Endpoint.Addr }

// resolveSubject makes an order the same request that its tool would look for an approval of.
func (s *Service) resolveSubject(client *command.Client, order ExecRequest) (target, policy.Request, error) {
	t, request, err := s.resolve(client, order)
	if err != nil {
		return t, request, err
	}
	switch request.Kind {
	case policy.RunsPipeline:
		_, err = parseLine(request)
	case policy.Uploads:
		var sources *plan
		sources, err = s.listLocal(client, request.Command)
		if err == nil {
			err = sources.bind(&request)
		}
	default:
	}
	return t, request, err
}

func (t target) subject(request policy.Request) approval.Subject {
	return approval.Subject{HostID: t.ID, Account: t.account(), Request: request}
}

func (t target) denial(client *command.Client, request policy.Request, refusal *policy.Refusal) error {
	t.state.lastRefused.Store(&deniedCall{client.Conversation, request, time.Now()})
	way, how := command.Mention("ssh ask"), " with tool "
	if client.Person {
		way, how = command.Mention("ssh approve"), " with --tool "
	}
	if request.Kind != policy.RunsCommand {
		way += how + string(request.Kind)
	}
	return fmt.Errorf("%w. A person can make an exception, through %s", refusal.Err(), way)
}

// Approvals is where the approvals are kept.
func (s *Service) Approvals() approval.Store { return s.approvals }

// Approve stores an approval. Only a command that no agent can reach may call it.
func (s *Service) Approve(client *command.Client, order ExecRequest, terms Terms) (approval.Approval, error) {
	t, request, err := s.resolveSubject(client, order)
	if err != nil {
		return approval.Approval{}, err
	}
	return grant(s.approvals, t.subject(request), terms)
}

func grant(approvals approval.Store, subject approval.Subject, terms Terms) (approval.Approval, error) {
	granted := approval.Approval{
		Subject: subject, ExpiresAt: time.Now().Add(terms.Duration).UTC(), UsesLeft: terms.Uses, Notes: terms.Notes,
	}
	return granted, approvals.Grant(granted)
}

// Ask puts an approval to the person behind the client, and stores it if they agree.
func (s *Service) Ask(call *command.Call, order ExecRequest, terms Terms) (approval.Approval, error) {
	order, err := s.completeOrder(call.Client, order)
	if err != nil {
		return approval.Approval{}, err
	}
	t, request, err := s.resolveSubject(call.Client, order)
	if err != nil {
		return approval.Approval{}, err
	}
	call.Audit("host_id", t.ID)
	unasked := "only a person can approve a command, and this client cannot ask one; they can answer in deckhand's UI, or run `" +
		approveLine(call.Client, t, request) + "`"
	details := detailsOf(t, request, terms)
	question := details.question(t.ID, terms)
	if len(question) > maxQuestionLength {
		return approval.Approval{}, errcode.Errorf(errcode.SecurityDeny,
			"the command is too long to show in a question; a person can approve it with `deckhand ssh approve`")
	}
	subject := t.subject(request)
	if call.Answer == nil && s.requests.takeRefusal(subject) {
		return approval.Approval{}, errRefused()
	}
	if _, err := s.questions.Confirm(call, question, unasked); err != nil {
		if call.Answer == nil {
			s.requests.add(subject, terms, details, errcode.From(err).Question)
		}
		return approval.Approval{}, err
	}
	return s.requests.answerFromClient(call.Answer, subject, terms)
}

// completeOrder serves ExecMCP's callers, which name no host: they mean the call that was just refused.
func (s *Service) completeOrder(client *command.Client, order ExecRequest) (ExecRequest, error) {
	inv, err := s.Inventory(client)
	if err != nil || order.HostID != "" {
		return order, err
	}
	var latest time.Time
	bare := order.Equal(policy.Request{Kind: order.Kind, Command: order.Command, Args: order.Args})
	for _, host := range inv.Hosts {
		last := s.stateOf(host.ID).lastRefused.Load()
		if last != nil && last.conversation == client.Conversation && last.at.After(latest) &&
			last.request.Kind == order.Kind && slices.Equal(last.request.Words(), order.Words()) {
			latest, order.HostID = last.at, host.ID
			if bare {
				order.Request, order.ShellGiven = last.request, true
			}
		}
	}
	switch {
	case order.HostID != "" || len(inv.Hosts) == 0:
	case len(inv.Hosts) == 1:
		order.HostID = inv.Hosts[0].ID
	default:
		return order, errcode.Invalid("an approval is for one host; give host_id: one of %s", hostIDs(inv))
	}
	return order, nil
}

// Details are the parts of a question, for a front that words it in another language.
type Details struct {
	User    string `json:"user"`
	Command string `json:"command"`
	// Sudo has a line for each command that runs as another user.
	Sudo string `json:"sudo,omitempty"`
	// Rule is the one that refuses the command. With none, the approval lets it reach outside the allowed folders.
	Rule    string  `json:"rule,omitempty"`
	Uses    int     `json:"uses"`
	Seconds float64 `json:"seconds"`
	Note    string  `json:"note,omitempty"`
}

func detailsOf(t target, request policy.Request, terms Terms) Details {
	d := Details{
		User: t.Endpoint.User, Command: request.String(), Sudo: t.sudoNotice(request), Uses: terms.Uses, Seconds: terms.Duration.Seconds(),
		Note: textfmt.Shorten(terms.Notes, 300),
	}
	if verdict := t.judge(request); verdict.Refusal != nil {
		d.Rule = verdict.Refusal.Rule
	}
	return d
}

func (d Details) question(hostID string, terms Terms) string {
	text := fmt.Sprintf("Let the agent run this on %s (as %s)?\n\n%s\n\n%s", hostID, d.User, d.Command, d.Sudo)
	if d.Rule != "" {
		text += "It is refused by " + d.Rule + ".\n"
	} else {
		text += "It may then reach outside the allowed folders.\n"
	}
	text += fmt.Sprintf("Uses: %d, within %v.", terms.Uses, terms.Duration)
	if terms.Notes != "" {
		text += fmt.Sprintf("\nThe agent's note: %.300q", terms.Notes)
	}
	return text
}

func (t target) sudoNotice(request policy.Request) (notice string) {
	if prefix := t.Group.Sudo.Prefix(request.Command); prefix != nil && request.Kind == policy.RunsCommand {
		return "It will run under " + shell.Show(prefix...) + ".\n"
	}
	if request.Kind != policy.RunsPipeline {
		return ""
	}
	steps, _ := parseLine(request) // it has been read before
	for _, stage := range slices.Concat(steps...) {
		if prefix := t.Group.Sudo.Prefix(stage[0].Text); prefix != nil {
			notice += stage[0].Text + " will run under " + shell.Show(prefix...) + ".\n"
		}
	}
	return notice
}

// approveLine is safe to paste into a shell.
func approveLine(client *command.Client, t target, request policy.Request) string {
	words := []string{"deckhand", "ssh", "approve", t.ID}
	if client.Settings.ConfigFile != "" {
		words = append(words, "--config", "FILE")
	}
	if request.Kind != policy.RunsCommand {
		words = append(words, "--tool", string(request.Kind))
	}
	if request.Overwrite {
		words = append(words, "--overwrite")
	}
	if request.Dir != "" {
		words = append(words, "--working-dir", request.Dir)
	}
	if len(request.Env) > 0 {
		options, _ := textfmt.JSON(map[string]any{"env": request.Env}) // only strings
		words = append(words, "--options", string(options))
	}
	if request.Shell {
		words = append(words, "--use-shell")
	}
	if request.PTY {
		words = append(words, "--enable-pty")
	}
	line := ""
	for _, word := range slices.Concat(words, []string{"--"}, request.Words()) {
		if !shell.IsPlain(word) {
			word = shell.Quote(word)
		}
		line += " " + word
	}
	return line[1:]
}
