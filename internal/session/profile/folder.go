package profile

import (
	"context"
	"encoding/json"
	"maps"
	"reflect"
	"slices"

	"github.com/deckhand/deckhand/internal/driver/browser"
)

// PrepareFolder comes before a browser is started there. A folder that does not exist yet gets all that the file holds,
// which is also how a profile of format 1 is migrated.
func (p *Profile) PrepareFolder() error {
	isNew := !p.Folder.Exists()
	p.edit(func(state *State) bool {
		p.hasFolder = true
		for _, behind := range p.backlogs {
			behind.applied = false
		}
		if !isNew {
			return false
		}
		changed := len(p.backlogs)+len(state.Origins) > 0 || p.windowUsed
		p.backlogs, p.windowUsed = map[string]*backlog{}, false
		for _, origin := range state.Origins {
			p.backlogs[origin.Origin] = wholeBacklog(&origin)
		}
		return changed
	})
	return p.flush()
}

// NoteWindow comes before a browser that no keeper can watch. The next keeper of the folder takes its logins from there.
func (p *Profile) NoteWindow() error {
	p.edit(func(*State) bool {
		p.windowUsed = true
		return true
	})
	return p.flush()
}

// WindowUsed reports whether the folder holds logins that the file has yet to get.
func (p *Profile) WindowUsed() bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.windowUsed
}

// KeepFolder is [Profile.Keep] for the context of the profile's own folder.
func (p *Profile) KeepFolder(ctx context.Context, own browser.Context) (_ *Keeper, err error) {
	k := &Keeper{profile: p, context: own, databases: map[string]bool{}, inFolder: true}
	k.cookies, err = k.current(ctx)
	if err != nil {
		return nil, err
	}
	var wanted []browser.Cookie
	p.edit(func(state *State) bool {
		k.awaited = slices.Collect(maps.Keys(p.backlogs))
		taken := p.windowUsed
		if taken {
			state.Cookies, p.windowUsed = slices.AppendSeq([]browser.Cookie{}, maps.Values(k.cookies)), false
		}
		wanted = slices.DeleteFunc(slices.Clone(state.Cookies), hasExpired)
		return taken
	})
	differs := func(cookie browser.Cookie) bool { return !reflect.DeepEqual(cookie, k.cookies[keyOf(cookie)]) }
	if len(wanted) == len(k.cookies) && !slices.ContainsFunc(wanted, differs) {
		return k, nil
	}
	// The browser writes its cookies only twice a minute, so the file has the last word, also on those that were deleted.
	if err := own.ClearCookies(ctx); err != nil {
		return nil, err
	}
	return k, k.setCookies(ctx, wanted)
}

// Revisited lists the awaited origins that the folder has held before.
func (k *Keeper) Revisited() []string {
	awaited := k.Awaited()
	k.profile.mu.Lock()
	defer k.profile.mu.Unlock()
	return slices.DeleteFunc(awaited, func(origin string) bool {
		behind := k.profile.backlogs[origin]
		return behind == nil || behind.Unvisited
	})
}

// Adopt puts what the folder holds of an origin in the file.
func (k *Keeper) Adopt(origin string, items map[string]string, databases json.RawMessage) {
	k.profile.edit(func(state *State) bool {
		stored := state.origin(origin)
		stored.LocalStorage, stored.IndexedDB = []Item{}, orNone(databases)
		for _, name := range slices.Sorted(maps.Keys(items)) {
			stored.LocalStorage = append(stored.LocalStorage, Item{name, items[name]})
		}
		return true
	})
}

// FolderWritten follows a browser's orderly exit, in which it has written all that it held.
func (p *Profile) FolderWritten() error {
	p.edit(func(*State) bool {
		before := len(p.backlogs)
		maps.DeleteFunc(p.backlogs, func(_ string, behind *backlog) bool { return behind.applied })
		return len(p.backlogs) != before
	})
	return p.flush()
}

// backlogOf returns the one to note a change in. It runs under the profile's lock.
func (k *Keeper) backlogOf(origin string) *backlog {
	p := k.profile
	if !p.hasFolder {
		return &backlog{}
	}
	if p.backlogs[origin] == nil {
		p.backlogs[origin] = &backlog{applied: true}
	}
	behind := p.backlogs[origin]
	behind.applied = behind.applied && k.inFolder
	return behind
}
