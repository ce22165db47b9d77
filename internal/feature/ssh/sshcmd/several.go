package sshcmd

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/deckhand/deckhand/internal/base/errcode"
	"github.com/deckhand/deckhand/internal/base/textfmt"
	"github.com/deckhand/deckhand/internal/command"
	"github.com/deckhand/deckhand/internal/command/middleware"
)

// maxPendingLine is how much of a line waits for its end before it is printed.
const maxPendingLine = 64 << 10

type hostResult struct {
	HostID  string
	Result  any
	Failure *errcode.Error
}

// MarshalJSON gives the members that the tool has for one host, or the error.
func (r hostResult) MarshalJSON() ([]byte, error) {
	members := map[string]any{}
	if r.hasResult() {
		encoded, err := textfmt.JSON(r.Result)
		if err != nil {
			return nil, err
		}
		var own map[string]json.RawMessage
		if err := json.Unmarshal(encoded, &own); err != nil {
			return nil, err
		}
		for name, value := range own {
			members[name] = value
		}
	}
	if r.Failure != nil {
		maps.Copy(members, r.Failure.Fields)
		members["error"], members["message"] = r.Failure.Code, r.Failure.Message
	}
	members["host_id"], members["success"] = r.HostID, r.Failure == nil
	return textfmt.JSON(members)
}

func (r hostResult) hasResult() bool {
	partial, isPartial := r.Result.(command.Partial)
	return r.Failure == nil || isPartial && partial.GotSomewhere()
}

type hostResults struct {
	Success bool         `json:"success"`
	Results []hostResult `json:"results"`
}

// GotSomewhere keeps one host's failure from hiding the others' results.
func (hostResults) GotSomewhere() bool { return true }

func (h hostResults) Print() string {
	var lines []string
	for _, r := range h.Results {
		if printer, prints := r.Result.(command.Printer); prints && r.hasResult() {
			for line := range strings.Lines(printer.Print()) {
				lines = append(lines, r.HostID+": "+strings.TrimSuffix(line, "\n"))
			}
		}
	}
	return strings.Join(lines, "\n")
}

// onSeveralHosts lets commands take a list or a pattern for host_id.
func (t Toolset) onSeveralHosts(commands ...*command.Command) []*command.Command {
	for i, cmd := range commands {
		commands[i] = cmd.Through(t.fanOut)
	}
	return commands
}

// fanOut makes a call of its own for each host, so that each has its own policy, approval and audit lines.
func (t Toolset) fanOut(next command.Handler) command.Handler {
	forOne := middleware.Compose(next, middleware.Audit(t.Home, t.Logger), middleware.RecoverPanics(t.Logger), middleware.Validate)
	return func(ctx context.Context, call *command.Call) (any, error) {
		params := call.Params.(interface{ hosts() string })
		if !t.NamesSeveral(call.Client, params.hosts()) {
			return next(ctx, call)
		}
		auditFanOut(call)
		ids, err := t.HostsMatching(call.Client, params.hosts())
		if err != nil {
			return nil, err
		}
		results, shared := make([]hostResult, len(ids)), &sharedProgress{call: call}
		var running sync.WaitGroup
		for i, id := range ids {
			running.Go(func() { results[i] = t.callFor(ctx, call, id, shared, forOne) })
		}
		running.Wait()
		return summarise(call, results)
	}
}

func (p hostsParam) hosts() string { return p.HostID }

// auditFanOut leaves the details to each host's own line, which masks them.
func auditFanOut(call *command.Call) {
	for name := range call.Loggable() {
		if name != "host_id" {
			call.Audit(name, "(see each host's line)")
		}
	}
}

func (t Toolset) callFor(ctx context.Context, call *command.Call, id string, shared *sharedProgress, run command.Handler) hostResult {
	child := &command.Call{Request: call.Request, Command: call.Command, Client: call.Client, Parent: call, Redactor: call.Redactor}
	var err error
	child.Args, err = argsFor(call, id)
	if err != nil {
		return hostResult{HostID: id, Failure: errcode.From(err)}
	}
	lines := &prefixer{prefix: id + ": ", report: shared.report}
	if call.Progress != nil {
		child.Progress = lines.add
	}
	result, err := run(ctx, child)
	lines.flush()
	done := hostResult{HostID: id, Result: result}
	if err != nil {
		done.Failure = errcode.From(err)
		done.Failure.Message = t.Registry.Word(done.Failure.Message, call.Client.Front) // the front words no data
	}
	shared.note(id, child.Notes())
	return done
}

// argsFor is the call's arguments for one host. What is downloaded goes into a folder for each.
func argsFor(call *command.Call, id string) (json.RawMessage, error) {
	var given map[string]json.RawMessage
	if err := json.Unmarshal(call.Args, &given); err != nil {
		return nil, err
	}
	replaced := map[string]any{"host_id": id}
	if p, downloads := call.Params.(downloadParams); downloads {
		replaced["local"] = filepath.Join(p.Local, id) + "/"
	}
	args := maps.Clone(replaced)
	for name, value := range given {
		if param := command.FindParam(call.Command.Params(), name); param == nil || replaced[param.Name] == nil {
			args[name] = value
		}
	}
	return textfmt.JSON(args)
}

// summarise fails the command line, a chain or a flow if any host did. An agent reads success for itself.
func summarise(call *command.Call, results []hostResult) (hostResults, error) {
	var failures []string
	for _, r := range results {
		if r.Failure != nil {
			failures = append(failures, fmt.Sprintf("%s: %s: %s", r.HostID, r.Failure.Code, r.Failure.Message))
		}
	}
	all := hostResults{Success: failures == nil, Results: results}
	if all.Success || call.Client.Front != command.CLI && call.Parent == nil {
		return all, nil
	}
	failure := &errcode.Error{
		Code:    errcode.SSHCommandFailed,
		Message: fmt.Sprintf("it failed on %d of %s\n%s", len(failures), textfmt.Count(len(results), "host"), strings.Join(failures, "\n")),
	}
	if call.AsksForData() {
		// The front masks only the fields that are text.
		encoded, err := textfmt.JSON(results)
		if err != nil {
			return all, err
		}
		failure.Fields = map[string]any{"results": json.RawMessage(call.Redactor.JSON(encoded))}
	}
	return all, failure
}

// sharedProgress passes on the reports of all hosts, one at a time.
type sharedProgress struct {
	mu   sync.Mutex
	call *command.Call
	done float64
}

func (s *sharedProgress) report(progress command.Progress) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.done++ // MCP wants it to rise
	progress.Done, progress.Total = s.done, 0
	s.call.Report(progress)
}

func (s *sharedProgress) note(id string, notes []string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, note := range notes {
		s.call.Note(id + ": " + note)
	}
}

// A prefixer puts a host's id before each whole line of its output, so that the hosts' lines do not mix.
type prefixer struct {
	prefix         string
	report         func(command.Progress)
	stdout, stderr []byte
}

func (p *prefixer) add(progress command.Progress) {
	if progress.Raw == nil {
		progress.Message = p.prefix + progress.Message
	} else {
		progress.Raw = &command.RawOutput{Stdout: p.lines(&p.stdout, progress.Raw.Stdout), Stderr: p.lines(&p.stderr, progress.Raw.Stderr)}
	}
	p.report(progress)
}

func (p *prefixer) lines(pending *[]byte, chunk []byte) (prefixed []byte) {
	text := slices.Concat(*pending, chunk)
	end := bytes.LastIndexByte(text, '\n') + 1
	if len(text)-end > maxPendingLine {
		text, end = append(text, '\n'), len(text)+1
	}
	*pending = text[end:]
	for line := range bytes.Lines(text[:end]) {
		prefixed = append(append(prefixed, p.prefix...), line...)
	}
	return prefixed
}

func (p *prefixer) flush() {
	if len(p.stdout) > 0 {
		p.add(command.Progress{Raw: &command.RawOutput{Stdout: []byte("\n")}})
	}
	if len(p.stderr) > 0 {
		p.add(command.Progress{Raw: &command.RawOutput{Stderr: []byte("\n")}})
	}
}
