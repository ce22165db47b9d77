package chrome

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/deckhand/deckhand/internal/base/errcode"
	"github.com/deckhand/deckhand/internal/command"
	"github.com/deckhand/deckhand/internal/feature/userscript"
	"github.com/deckhand/deckhand/internal/reply/paging"
)

type scriptArgs struct {
	ID string `json:"id"`
	userscript.Fields
	Persist     *bool  `json:"persist"`
	Mode        string `json:"mode" enum:"auto,css,persistent,once"`
	DNRFallback bool   `json:"dnrFallback"` // without effect: no page's policy stops a script here
	userscript.Filter
	Action  string `json:"action"`
	Payload any    `json:"payload"`
	TabID   *int   `json:"tabId"`
}

type userscriptParams struct {
	Action string     `json:"action" is:"required" enum:"create,list,get,enable,disable,update,remove,send_command,export" help:"what to do"`
	Args   scriptArgs `json:"args" is:"private" help:"its arguments, as a JSON object"`
}

func (p userscriptParams) Validate() error {
	switch {
	case p.Action == "create" && p.Args.Script == nil:
		return errors.New("args.script is required")
	case p.Action != "create" && p.Action != "list" && p.Action != "export" && p.Args.ID == "":
		return errors.New("args.id is required")
	}
	return nil
}

// userscript approves nothing, whoever calls: it can be a step of a chain or a flow that an agent wrote.
func (j *job) userscript(ctx context.Context, p userscriptParams) (result, error) {
	library, args := j.Userscripts.Library, p.Args
	args.Kind = cmp.Or(map[string]string{"css": userscript.CSS, "persistent": userscript.JS, "once": userscript.JS}[args.Mode], args.Kind)
	var s userscript.Script
	var err error
	switch p.Action {
	case "create":
		return j.createScript(ctx, args)
	case "list":
		return j.listScripts(args.Filter)
	case "get":
		s, err = library.Get(args.ID)
		s.Source = paging.Cap(j.call, s.Source)
		return plain("ok", true, "record", s.Record()), err
	case "export":
		text, err := library.Export(args.ID)
		return plain("ok", true, "data", asJSON(text)), err
	case "send_command":
		return j.commandScript(ctx, args)
	case "remove":
		s, err = library.Remove(args.ID)
		s.Enabled = false
	case "update":
		var warnings []string
		s, warnings, err = library.Update(args.ID, args.Fields, args.Persist, false)
		j.call.Note(warnings...)
	default:
		s, err = library.Enable(args.ID, p.Action == "enable", false)
	}
	if err != nil {
		return result{}, err
	}
	return j.scriptChanged(ctx, s, args.TabID)
}

// scriptChanged brings the browsers and the open pages in line with a script that was just stored or removed.
func (j *job) scriptChanged(ctx context.Context, s userscript.Script, tabID *int) (result, error) {
	j.call.Note(j.Userscripts.Sync(ctx)...)
	if !s.Enabled {
		for _, open := range j.turn.Pages() {
			s.Retire(ctx, open)
		}
		j.call.Audit("userscript", s.ID)
		const message = "it runs in no page from now on; what its JavaScript has done to an open one stays until that loads again"
		return plain("ok", true, "message", message), nil
	}
	applied, err := j.applyNow(ctx, s, tabID)
	if err != nil {
		return result{}, fmt.Errorf("the change is stored; but %w", err)
	}
	return plain("ok", true).with(j.standing(s, applied)...), nil
}

// standing says where a script runs now, and what it needs to go on running.
func (j *job) standing(s userscript.Script, applied bool) []any {
	j.call.Audit("userscript", s.ID)
	j.call.Audit("revision", s.Revision())
	members := []any{"status", map[bool]string{true: "applied", false: "queued"}[applied], "approved", s.Status() == userscript.Enabled}
	if s.Status() != userscript.Pending {
		return members
	}
	const format = "it will run in pages that load later only once a person has approved it: " +
		"ask them to run `deckhand userscript get %s`, which ends with the command for that"
	return append(members, "message", fmt.Sprintf(format, s.ID))
}

// enterForScript enters a tab, if scripts may run now.
func (j *job) enterForScript(ctx context.Context, tabID *int) error {
	if err := j.Userscripts.CheckMayRun(j.turn); err != nil {
		return err
	}
	return j.enter(ctx, tabSelector{TabID: tabID})
}

// applyNow runs a script in the tab that is meant, if there is one and the script is for it.
func (j *job) applyNow(ctx context.Context, s userscript.Script, tabID *int) (bool, error) {
	t, err := j.find(ctx, tabSelector{TabID: tabID})
	if err != nil && tabID != nil {
		return false, err
	}
	if err != nil || !s.Covers(t.URL) {
		return false, nil
	}
	if err := j.enterForScript(ctx, &t.ID); err != nil {
		return false, err
	}
	frames, err := s.Start(ctx, j.page)
	return frames > 0, err
}

func (j *job) createScript(ctx context.Context, args scriptArgs) (result, error) {
	t, noTab := j.find(ctx, tabSelector{TabID: args.TabID})
	if args.Mode == "once" {
		args.Matches = []string{"<all_urls>"}
	}
	s, warnings, err := userscript.New(args.Fields, *cmp.Or(args.Persist, new(true)), t.URL)
	j.call.Note(warnings...)
	if err != nil {
		return result{}, err
	}
	strategy := command.Members("kind", s.Kind, "world", s.World, "runAt", s.RunAt)
	if args.Mode == "once" {
		if noTab != nil {
			return result{}, noTab
		}
		if err := j.enterForScript(ctx, &t.ID); err != nil {
			return result{}, err
		}
		value, err := s.Once(ctx, j.page)
		masked := maskerFor(ctx, j.page).mask(cmp.Or(string(value), "null"))
		return plain("id", s.ID, "status", "applied", "strategy", strategy, "onceResult", asJSON(paging.Cap(j.call, masked))), err
	}
	// It runs first, so that one that throws is not kept.
	applied, err := j.applyNow(ctx, s, args.TabID)
	if err == nil && !applied && !s.Persist {
		err = cmp.Or(noTab, errcode.Invalid("the script is not for this tab's page, and does not persist, so it would never run"))
	}
	if err == nil {
		err = j.Userscripts.Library.Add(&s, false)
	}
	return plain("id", s.ID, "strategy", strategy).with(j.standing(s, applied)...), err
}

func (j *job) listScripts(filter userscript.Filter) (result, error) {
	contents, err := j.Userscripts.Library.Read()
	items := []command.Object{}
	for _, s := range contents.Scripts {
		if filter.Admits(s) {
			items = append(items, s.Summary())
		}
	}
	return plain("ok", true, "items", items, "switchedOff", contents.Off), err
}

func (j *job) commandScript(ctx context.Context, args scriptArgs) (result, error) {
	s, err := j.Userscripts.Library.Get(args.ID)
	if err == nil {
		err = j.enterForScript(ctx, args.TabID)
	}
	if err != nil {
		return result{}, err
	}
	answer, err := s.Send(ctx, j.page, cmp.Or(args.Action, "userscript:command"), args.Payload)
	return plain("ok", true, "result", maskerFor(ctx, j.page).value(answer)), err
}
