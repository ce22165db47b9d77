package flowcmd

import (
	"context"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"

	"github.com/deckhand/deckhand/internal/base/errcode"
	"github.com/deckhand/deckhand/internal/command"
	"github.com/deckhand/deckhand/internal/feature/flow"
	"github.com/deckhand/deckhand/internal/feature/flow/trigger"
)

type deleteParams struct {
	nameParams
	Force bool `json:"force" help:"also remove the triggers and tools that use it"`
}

// users are what runs a flow, by itself or as a sub-flow.
type users struct{ triggers, published, flows []string }

func (t *Toolset) usersOf(name string) (u users, err error) {
	triggers, err := trigger.Load(t.Home)
	if err != nil {
		return u, err
	}
	for _, other := range slices.Sorted(maps.Keys(triggers)) {
		if _, uses := triggers[other].Approved.Sources[name]; uses {
			u.triggers = append(u.triggers, other)
		}
	}
	published, err := t.store.Published()
	for _, other := range slices.Sorted(maps.Keys(published)) {
		if _, uses := published[other].Sources[name]; uses {
			u.published = append(u.published, other)
		}
	}
	for _, other := range t.store.Names() {
		text, _ := t.store.Source(other)
		parsed, _ := flow.Parse(other, text, t.Registry) // one with a mistake counts as far as it can be read
		isCall := func(step *flow.Step) bool { return step.Flow == name }
		if other != name && parsed != nil && slices.ContainsFunc(slices.Collect(flow.All(parsed.Steps)), isCall) {
			u.flows = append(u.flows, other)
		}
	}
	return u, err
}

func (u users) String() string {
	var named []string
	for _, name := range u.triggers {
		named = append(named, "the trigger "+name)
	}
	for _, name := range u.published {
		named = append(named, "the published tool "+flow.ToolName(name))
	}
	for _, name := range u.flows {
		named = append(named, "the flow "+name)
	}
	return strings.Join(named, ", ")
}

// noteCopies says what goes on with the old text of a flow that is changed.
func (t *Toolset) noteCopies(call *command.Call, name string) {
	u, err := t.usersOf(name)
	u.flows = nil
	if err == nil && u.String() != "" {
		call.Note(fmt.Sprintf("the old copy is still run by %s, until a person renews it with %s or %s", u,
			command.Mention("trigger update"), command.Mention("flow publish")))
	}
}

func (t *Toolset) remove(ctx context.Context, _ *command.Call, p deleteParams) (command.Told, error) {
	if _, err := t.store.Source(p.Name); errcode.Of(err) == errcode.NotFound || flow.CheckName(p.Name) != nil {
		return command.Told{}, err
	}
	u, err := t.usersOf(p.Name)
	if err != nil {
		return command.Told{}, err
	}
	if u.String() != "" && !p.Force {
		return command.Told{}, errcode.Invalid("%s is used by %s; %s deletes it, and removes such triggers and tools too", p.Name, u,
			command.Option("force"))
	}
	for _, name := range u.triggers {
		if err := t.removeTrigger(ctx, name); err != nil {
			return command.Told{}, err
		}
	}
	if u.published != nil {
		err = t.store.EditPublished(func(published map[string]flow.Approved) error {
			maps.DeleteFunc(published, func(name string, _ flow.Approved) bool { return slices.Contains(u.published, name) })
			return nil
		})
	}
	if err == nil {
		err = os.Remove(t.store.Path(p.Name))
	}
	words := "deleted the flow " + p.Name
	if removed := (users{triggers: u.triggers, published: u.published}).String(); removed != "" {
		words += ", and removed " + removed
	}
	if u.flows != nil {
		words += "; without it, " + users{flows: u.flows}.String() + " cannot run"
	}
	return command.Tell(words, "ok", true, "name", p.Name), err
}
