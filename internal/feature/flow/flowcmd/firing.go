package flowcmd

import (
	"context"
	"errors"
	"strconv"

	"github.com/deckhand/deckhand/internal/base/config"
	"github.com/deckhand/deckhand/internal/base/errcode"
	"github.com/deckhand/deckhand/internal/base/textfmt"
	"github.com/deckhand/deckhand/internal/command"
	"github.com/deckhand/deckhand/internal/feature/flow"
	"github.com/deckhand/deckhand/internal/feature/flow/trigger"
	"github.com/deckhand/deckhand/internal/session"
)

// fire sends a trigger's run down the pipeline, as the person who added it.
func (t *Toolset) fire(ctx context.Context, name string, fired trigger.Trigger) error {
	if reply := t.fireFor(ctx, command.CLI, command.Request{}, name, fired); reply.Err != nil {
		return reply.Err
	}
	return nil
}

// fireFor words the run for a front. request says what is wanted beside the reply's text.
func (t *Toolset) fireFor(
	ctx context.Context, front command.Front, request command.Request, name string, fired trigger.Trigger,
) command.Reply {
	request.Name = "trigger fire"
	request.Args, _ = textfmt.JSON(triggerParams{name}) // a string always can be
	client := &command.Client{Front: front, Person: true, WorkDir: fired.WorkDir, Settings: fired.CurrentSettings(t.Home)}
	reply := t.CallAs(ctx, client, request, nil, false)
	if _, wasHandled := reply.Result.(*report); reply.Err != nil && !wasHandled && ctx.Err() == nil { // its session could not be had
		record := flow.NewRecord(fired.Flow)
		record.Trigger, record.Session = name, fired.Settings.Session
		t.concludeFiring(ctx, fired, record, reply.Err, func(masked string) string { return masked })
	}
	return reply
}

// A relayed result is another call's reply, in which the secrets of that call's session are masked already.
type relayed struct{ reply command.Reply }

func (r relayed) Text() string                 { return r.reply.Text }
func (r relayed) GotSomewhere() bool           { return r.reply.Data != nil }
func (r relayed) MarshalJSON() ([]byte, error) { return r.reply.Data, nil }

func (t *Toolset) runInOwnSession(ctx context.Context, call *command.Call, p triggerParams) (relayed, error) {
	fired, err := t.findTrigger(p.Name)
	if err != nil {
		return relayed{}, err
	}
	if fired.IsInBrowser() {
		return relayed{}, errcode.Invalid("a shortcut or a menu item has no session of its own; run it with %s",
			command.Mention("trigger fire"))
	}
	// The trigger's session would keep the caller's setting for its later runs.
	if call.Client.Settings.Writes == config.WritesDeny && fired.CurrentSettings(t.Home).Writes != config.WritesDeny {
		return relayed{}, errcode.Errorf(errcode.SecurityDeny, "writes is deny, and the trigger's settings allow them, so nothing ran; "+
			"%s runs it with yours", command.Mention("trigger fire"))
	}
	reply := t.fireFor(ctx, call.Client.Front, command.Request{WantsData: true, Progress: call.Progress}, p.Name, fired)
	if reply.Err != nil {
		return relayed{reply}, reply.Err
	}
	return relayed{reply}, nil
}

func (t *Toolset) runTrigger(ctx context.Context, call *command.Call, p fireParams) (*report, error) {
	fired, err := t.findTrigger(p.Name)
	if err != nil {
		return &report{}, err
	}
	record := flow.NewRecord(fired.Flow)
	record.Trigger, record.Session = p.Name, session.NameOf(call.Client)
	err = t.runCopy(ctx, call, fired, record, p)
	t.concludeFiring(ctx, fired, record, err, call.Mask)
	r, err := t.conclude(call, record, 0, err)
	if t.store.HasChanged(fired.Approved) {
		r.lines = append(r.lines, p.Name+": "+staleCopyNote())
	}
	return r, err
}

func (t *Toolset) runCopy(ctx context.Context, call *command.Call, fired trigger.Trigger, record *flow.Record, p fireParams) error {
	program, err := fired.Approved.Load(fired.Flow, t.Registry)
	if err != nil {
		return err
	}
	values, err := program.Bind(fired.Vars)
	if err != nil {
		return err
	}
	turn, host := session.Of(call), t.host(call, call.Client, pace{})
	if p.Tab != 0 {
		if _, err := turn.SwitchToID(ctx, strconv.Itoa(p.Tab)); err != nil {
			return err
		}
	}
	if turn.Name == ownSession(p.Name) && hasDialog(turn) { // nobody else would ever answer it
		host.Recover(ctx, program)
	}
	return host.Run(ctx, program, values, record)
}

// concludeFiring puts a firing on record, also one that could not start, and notifies of it.
func (t *Toolset) concludeFiring(ctx context.Context, fired trigger.Trigger, record *flow.Record, failure error, mask func(string) string) {
	var err error
	if record.Status == "" {
		err = t.store.SaveUnstarted(record, failure, mask)
	}
	event := trigger.Event{Trigger: record.Trigger, Run: record.ID, Outcome: flow.Succeeded, Outputs: record.MaskedOutputs(mask)}
	if failure != nil {
		event.Outcome, event.Error = flow.Failed, mask(t.Registry.Word(failure.Error(), command.CLI))
	}
	if ctx.Err() == nil { // otherwise the trigger was removed, or the daemon is stopping
		err = errors.Join(err, fired.Conclude(ctx, t.Home, event))
	}
	if err != nil {
		t.Logger.Error("a trigger's outcome was not stored", "trigger", record.Trigger, "error", err)
	}
}
