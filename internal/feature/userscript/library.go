package userscript

import (
	"cmp"
	"crypto/rand"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/deckhand/deckhand/internal/base/errcode"
	"github.com/deckhand/deckhand/internal/base/store"
	"github.com/deckhand/deckhand/internal/command"
	"github.com/deckhand/deckhand/internal/driver/page"
)

const (
	fileName    = "userscripts.json"
	fileVersion = 1
	maxScripts  = 200
	// A script that does not persist is kept this long, for commands to be sent to it.
	transientTTL = 24 * time.Hour
)

// Contents is all that is stored.
type Contents struct {
	Version int `json:"version"`
	// Off is the switch that stops them all.
	Off     bool     `json:"off"`
	Scripts []Script `json:"scripts"`
}

// A Library is the scripts of one home.
type Library struct {
	Home store.Home

	running store.Cached[[]page.Script]
}

// Read returns what is stored now.
func (l *Library) Read() (Contents, error) {
	contents := Contents{Scripts: []Script{}}
	_, err := store.ReadJSON(l.Home.Path(fileName), fileVersion, &contents)
	return contents, err
}

func (l *Library) edit(change func(*Contents) error) error {
	return l.Home.Locked(fileName, func() error {
		contents, err := l.Read()
		if err != nil {
			return err
		}
		isExpired := func(s Script) bool { return !s.Persist && time.Since(s.Updated) > transientTTL }
		contents.Scripts = slices.DeleteFunc(contents.Scripts, isExpired)
		if err := change(&contents); err != nil {
			return err
		}
		contents.Version = fileVersion
		return store.WriteJSON(l.Home.Path(fileName), contents)
	})
}

// Find takes an id, or a name that only one script has.
func (c *Contents) Find(id string) (*Script, error) {
	var named []*Script
	for i := range c.Scripts {
		if s := &c.Scripts[i]; s.ID == id {
			return s, nil
		} else if s.Name == id {
			named = append(named, s)
		}
	}
	switch len(named) {
	case 0:
		return nil, errcode.Errorf(errcode.NotFound, "there is no userscript %.100q; list them to see their ids", id)
	case 1:
		return named[0], nil
	}
	return nil, errcode.Errorf(errcode.Ambiguous, "%d userscripts are called %.100q; give an id", len(named), id)
}

// Get returns one script.
func (l *Library) Get(id string) (Script, error) {
	contents, err := l.Read()
	if err != nil {
		return Script{}, err
	}
	found, err := contents.Find(id)
	return *cmp.Or(found, &Script{}), err
}

// A Filter chooses scripts.
type Filter struct {
	Query  string `json:"query" help:"text in the name, description or tags"`
	Status string `json:"status" enum:"enabled,disabled,pending,transient" help:"pending ones wait for a person's approval"`
	Domain string `json:"domain" help:"a site that they run on"`
}

// Admits reports whether a script passes.
func (f Filter) Admits(s Script) bool {
	words := strings.ToLower(strings.Join(append([]string{s.Name, s.Description}, s.Tags...), " "))
	onSite := strings.Contains(strings.Join(s.Sites(), " "), f.Domain) || s.Covers("https://"+f.Domain+"/")
	return strings.Contains(words, strings.ToLower(f.Query)) && (f.Status == "" || f.Status == s.Status()) && onSite
}

// New makes a script that is not stored yet. With no patterns, it is for the site of address.
func New(f Fields, persist bool, address string) (s Script, warnings []string, err error) {
	s = Script{ID: "us_" + strings.ToLower(rand.Text()[:10]), Channel: rand.Text(), Enabled: true, Created: time.Now(), Updated: time.Now()}
	s.AllFrames, s.Persist = true, persist
	warnings = s.apply(f)
	if site, err := url.Parse(address); len(s.Sites()) == 0 && err == nil && strings.HasPrefix(site.Scheme, "http") {
		s.Matches = []string{site.Scheme + "://" + site.Host + "/*"}
	}
	s.Name = cmp.Or(s.Name, s.ID)
	return s, warnings, s.check()
}

// Add stores a script. A person's own needs no further approval.
func (l *Library) Add(s *Script, byPerson bool) error {
	if byPerson {
		s.Approved = s.Revision()
	}
	return l.edit(func(c *Contents) error {
		c.Scripts = append(c.Scripts, *s)
		if len(c.Scripts) > maxScripts {
			return errcode.Errorf(errcode.Busy, "there are %d userscripts, which is the limit; remove some", maxScripts)
		}
		return nil
	})
}

func (l *Library) change(id string, change func(*Script) error) (changed Script, err error) {
	err = l.edit(func(c *Contents) error {
		s, err := c.Find(id)
		if err != nil {
			return err
		}
		err = change(s)
		s.Updated = time.Now()
		changed = *s
		return err
	})
	return changed, err
}

// Update changes a script. An agent's change to its behaviour needs a new approval.
func (l *Library) Update(id string, f Fields, persist *bool, byPerson bool) (updated Script, warnings []string, err error) {
	updated, err = l.change(id, func(s *Script) error {
		wasApproved := s.Approved == s.Revision()
		warnings = s.apply(f)
		s.Persist = *cmp.Or(persist, &s.Persist)
		if byPerson && wasApproved {
			s.Approved = s.Revision()
		}
		return s.check()
	})
	return updated, warnings, err
}

// Enable turns a script on or off. It gives no approval.
func (l *Library) Enable(id string, on, byPerson bool) (Script, error) {
	return l.change(id, func(s *Script) error {
		if on && s.HeldBack && !byPerson {
			return errcode.Errorf(errcode.SecurityDeny, "a person disabled this script, so only they can enable it, with %s",
				command.Mention("userscript enable"))
		}
		s.Enabled = on
		if byPerson {
			s.HeldBack = !on
		}
		return nil
	})
}

// Approve lets a script run by itself, as it is now. revision, if given, is the one that the person read.
func (l *Library) Approve(id, revision string) (Script, error) {
	return l.change(id, func(s *Script) error {
		if revision != "" && revision != s.Revision() {
			return errcode.Errorf(errcode.SecurityDeny, "the script has changed since that revision; read it again with %s",
				command.Mention("userscript get"))
		}
		s.Persist, s.Enabled, s.HeldBack = true, true, false
		s.Approved = s.Revision()
		return nil
	})
}

// Remove deletes a script.
func (l *Library) Remove(id string) (removed Script, err error) {
	err = l.edit(func(c *Contents) error {
		s, err := c.Find(id)
		if err == nil {
			removed = *s
			c.Scripts = slices.DeleteFunc(c.Scripts, func(other Script) bool { return other.ID == removed.ID })
		}
		return err
	})
	return removed, err
}

// Switch stops all scripts, or lets them run again.
func (l *Library) Switch(on bool) error {
	return l.edit(func(c *Contents) error {
		c.Off = !on
		return nil
	})
}

// RefuseWhileOff keeps a script from being run by a command while the switch is off.
func (l *Library) RefuseWhileOff() error {
	contents, err := l.Read()
	if contents.Off {
		return errcode.Errorf(errcode.SecurityDeny, "a person has switched all userscripts off; they can undo that with %s",
			command.Mention("userscript on"))
	}
	return err
}

// Running lists the scripts that run by themselves. None does while the file cannot be read.
func (l *Library) Running() []Script {
	contents, err := l.Read()
	if err != nil || contents.Off {
		return nil
	}
	return slices.DeleteFunc(contents.Scripts, func(s Script) bool { return s.Status() != Enabled })
}

// Preloads returns [Library.Running] as scripts for new documents. The caller must not change the list.
func (l *Library) Preloads() []page.Script {
	return l.running.Load(l.Home.Path(fileName), func() (scripts []page.Script) {
		for _, s := range l.Running() {
			scripts = append(scripts, page.Script{Source: s.Code(), World: s.world()})
		}
		return scripts
	})
}
