package flowcmd

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/deckhand/deckhand/internal/base/errcode"
	"github.com/deckhand/deckhand/internal/command"
	"github.com/deckhand/deckhand/internal/driver/browser"
	"github.com/deckhand/deckhand/internal/feature/flow"
	"github.com/deckhand/deckhand/internal/feature/flow/trigger"
	"github.com/deckhand/deckhand/internal/session"
	"github.com/deckhand/deckhand/internal/session/secret"
)

type triggerParams struct {
	Name string `json:"name" is:"required" help:"the trigger"`
}

type fireParams struct {
	triggerParams
	Tab int `json:"tab_id" help:"with --cdp extension, the browser's id of the tab to start in"`
}

type addTriggerParams struct {
	triggerParams
	Flow string `json:"flow" is:"required" help:"the stored flow to run, as it is now"`
	trigger.Cause
	assignments
	Notify    string `json:"notify" is:"private" help:"a URL to post to, or desktop, when runs begin to fail, recover or give other outputs"`
	Overwrite bool   `json:"overwrite" help:"replace a trigger of that name"`
}

func (t *Toolset) triggering() []*command.Command {
	return []*command.Command{
		command.Define(command.Spec{
			Name: "trigger add", Args: "name flow", Effect: command.Write,
			Summary: "Have the daemon run a flow at set times, when a page does something, or from your browser.",
			Details: "A timed trigger runs in a session of its own, with the default profile's logins, unless --session names one. " +
				"One with --shortcut or --menu runs in the tab that you are in, through the extension. The others watch the session, " +
				"and run in it.",
			Examples: []string{"trigger add morning report --cron '0 9 * * MON-FRI' --zone Asia/Shanghai",
				"trigger add relogin login --url '*/login'", "trigger add clip save-page --menu 'Save this page'"},
		}, t.addTrigger),
		command.Define(command.Spec{Name: "trigger list", Summary: "List the triggers.", Examples: []string{"trigger list"}},
			t.listTriggers),
		command.Define(command.Spec{
			Name: "trigger remove", Args: "name", Effect: command.Write, Summary: "Remove a trigger.",
			Examples: []string{"trigger remove morning"},
		}, func(ctx context.Context, _ *command.Call, p triggerParams) (command.Told, error) {
			return command.Tell("removed the trigger "+p.Name, "ok", true), t.removeTrigger(ctx, p.Name)
		}),
		command.Define(command.Spec{
			Name: "trigger update", Args: "name", Effect: command.Write, Summary: "Have a trigger run its flow as that is now.",
			Examples: []string{"trigger update morning"},
		}, t.updateTrigger),
		command.Define(runSpec(command.Spec{
			Name: "trigger fire", Args: "name", Summary: "Run a trigger's flow now, in this session.",
			Examples: []string{"trigger fire morning"}, Writes: command.Preapproved,
		}), t.runTrigger),
		command.Define(command.Spec{
			Name: "trigger run", Args: "name", Effect: command.Write, Timeout: -1,
			Summary:  "Run a trigger's flow now, in the trigger's own session and with its settings.",
			Examples: []string{"trigger run morning"},
		}, t.runInOwnSession),
	}
}

func (t *Toolset) addTrigger(ctx context.Context, call *command.Call, p addTriggerParams) (command.Told, error) {
	if err := flow.CheckName(p.Name); err != nil {
		return command.Told{}, err
	}
	program, err := flow.Load(p.Flow, t.store.Source, t.Registry)
	if err != nil {
		return command.Told{}, err
	}
	values, err := p.values()
	if err != nil {
		return command.Told{}, err
	}
	if err := p.Check(time.Now()); err != nil {
		return command.Told{}, err
	}
	if err := errors.Join(trigger.CheckNotify(p.Notify), t.checkStart(program, values)); err != nil {
		return command.Told{}, err
	}
	for name, value := range values {
		if program.Variable(name).Type == flow.Secret && !strings.HasPrefix(flow.Text(value), secret.Prefix) {
			return command.Told{}, errcode.Invalid("a trigger stores its values, so give %s as secret:NAME; %s stores one", name,
				command.Mention("secret set"))
		}
	}
	added := trigger.Trigger{Cause: p.Cause, Flow: p.Flow, Approved: flow.Approve(program), Vars: values, Settings: call.Client.Settings,
		WorkDir: call.Client.WorkDir, Notify: p.Notify}
	settings := &added.Settings
	if p.IsInBrowser() {
		choosesBrowser := slices.ContainsFunc([]string{"session", "profile", "isolated", "grid"}, settings.IsExplicit)
		if choosesBrowser || settings.IsExplicit("cdp") && !session.UsesExtension(settings) {
			return command.Told{}, errcode.Invalid("a shortcut or a menu item runs its flow in the tab that you are in; " +
				"leave out --session, --profile, --isolated, --grid and --cdp")
		}
		settings.CDP, settings.Session, settings.Profile, settings.Isolated, settings.Grid = browser.ThroughExtension, "", "", false, ""
	}
	defer t.refreshExtensions(ctx)
	if settings.Session == "" && p.IsTimed() {
		settings.Session = ownSession(p.Name)
		if !settings.Isolated && !session.UsesExtension(settings) {
			settings.Profile = cmp.Or(settings.Profile, session.DefaultName)
		}
	}
	if !p.IsInBrowser() {
		settings.Session = cmp.Or(settings.Session, session.DefaultName)
	}
	added.Next, _ = p.After(time.Now()) // checked above
	return command.Tell("added "+describeTrigger(p.Name, added), "ok", true, "next", added.Next),
		t.scheduler.Set(p.Name, &added, p.Overwrite)
}

func ownSession(triggerName string) string { return "trigger-" + triggerName }

// checkStart refuses a flow that would fail before its first step.
func (t *Toolset) checkStart(program *flow.Program, given map[string]any) error {
	values, err := program.Bind(given)
	if err != nil {
		return err
	}
	return flow.CheckSecrets(t.Secrets, program, values)
}

func (t *Toolset) findTrigger(name string) (trigger.Trigger, error) {
	triggers, err := trigger.Load(t.Home)
	found, exists := triggers[name]
	if err == nil && !exists {
		err = errcode.Errorf(errcode.NotFound, "there is no trigger %q", name)
	}
	return found, err
}

func (t *Toolset) updateTrigger(_ context.Context, _ *command.Call, p triggerParams) (command.Told, error) {
	renewed, err := t.findTrigger(p.Name)
	if err != nil {
		return command.Told{}, err
	}
	if !t.store.HasChanged(renewed.Approved) {
		return command.Tell(p.Name+" runs its flow as it is now already", "ok", true, "changed", false), nil
	}
	program, err := flow.Load(renewed.Flow, t.store.Source, t.Registry)
	if err == nil {
		err = t.checkStart(program, renewed.Vars)
	}
	if err != nil {
		return command.Told{}, err
	}
	renewed.Approved = flow.Approve(program)
	return command.Tell("updated "+describeTrigger(p.Name, renewed), "ok", true, "changed", true), t.scheduler.Set(p.Name, &renewed, true)
}

func (t *Toolset) removeTrigger(ctx context.Context, name string) error {
	defer t.refreshExtensions(ctx)
	if err := t.scheduler.Set(name, nil, false); err != nil {
		return err
	}
	return trigger.SetOutcome(t.Home, name, nil)
}

// refreshExtensions brings their context menus up to date. One that is not connected reads the triggers when it next connects.
func (t *Toolset) refreshExtensions(ctx context.Context) {
	browser.EachExtension(ctx, t.Home, func(ctx context.Context, running *browser.Relayed) { _ = running.Refresh(ctx) })
}

func describeTrigger(name string, t trigger.Trigger) string {
	if t.IsInBrowser() {
		return fmt.Sprintf("%s: runs %s, %s, in your browser's tab", name, t.Flow, t.Cause)
	}
	line := fmt.Sprintf("%s: runs %s, %s, in the session %s", name, t.Flow, t.Cause, t.Settings.Session)
	if t.Off != "" {
		return line + "; off, since " + t.Off
	} else if !t.Next.IsZero() {
		return line + "; next at " + t.Next.Format(time.RFC3339)
	}
	return line
}

func describeOutcome(last trigger.Outcome) string {
	words := fmt.Sprintf("; its last run, %s, %s", last.Run, last.Status)
	if cause, _, _ := strings.Cut(last.Error, "\n"); cause != "" {
		words += ": " + cause
	}
	if last.Undelivered != "" {
		words += "; the notification failed: " + last.Undelivered
	}
	return words
}

func (t *Toolset) listTriggers(context.Context, *command.Call, command.None) (command.Told, error) {
	triggers, err := trigger.Load(t.Home)
	outcomes, unread := trigger.Outcomes(t.Home)
	var lines []string
	listed := []command.Object{}
	for _, name := range slices.Sorted(maps.Keys(triggers)) {
		one := triggers[name]
		line, changed := describeTrigger(name, one), t.store.HasChanged(one.Approved)
		members := command.Members("name", name, "flow", one.Flow, "cause", one.Cause, "session", one.Settings.Session,
			"next", one.Next, "off", one.Off, "changed", changed)
		if changed {
			line += "; " + staleCopyNote()
		}
		if last, has := outcomes[name]; has {
			last.Known = ""
			line, members = line+describeOutcome(last), append(members, command.Member{Name: "last", Value: last})
		}
		lines, listed = append(lines, line), append(listed, members)
	}
	return command.Tell(cmp.Or(strings.Join(lines, "\n"), "no trigger is set"), "triggers", listed), errors.Join(err, unread)
}

func staleCopyNote() string {
	return "its flow has changed, and it runs the old copy until " + command.Mention("trigger update")
}
