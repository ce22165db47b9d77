package flow

import (
	"slices"
	"strings"

	"github.com/deckhand/deckhand/internal/base/store"
	"github.com/deckhand/deckhand/internal/command"
)

const (
	publishedFile    = "published.json"
	publishedVersion = 1
)

// An Approved flow is a copy of what a person saw, with the grants that it needed then. Nobody
// gains those grants by editing the flow, or one that it runs, afterwards.
type Approved struct {
	Sources  map[string]string `json:"sources"`
	Toolsets []string          `json:"toolsets"`
	// AnySite lets its caller set the variable site, and so send it anywhere.
	AnySite bool `json:"any_site,omitempty"`
}

// Approve copies a program.
func Approve(p *Program) Approved { return Approved{Sources: p.Sources, Toolsets: p.Toolsets()} }

// Load reads the copy.
func (a Approved) Load(name string, registry *command.Registry) (*Program, error) {
	return Load(name, func(wanted string) (string, error) { return a.Sources[wanted], nil }, registry)
}

// Parameters lists the variables of the copy that its caller may set.
func (a Approved) Parameters(p *Program) []Variable {
	return slices.DeleteFunc(slices.Clone(p.Variables), func(v Variable) bool {
		return v.Name == SiteVariable && v.Default != nil && v.Enum == nil && !a.AnySite
	})
}

// HasChanged reports whether a stored flow differs from the copy of it, or has gone.
func (s Store) HasChanged(a Approved) bool {
	for name, text := range a.Sources {
		if now, err := s.Source(name); err != nil || now != text {
			return true
		}
	}
	return false
}

// ToolName is what a published flow is called.
func ToolName(name string) string { return "flow_" + strings.ReplaceAll(name, "-", "_") }

type publications struct {
	Version int                 `json:"version"`
	Flows   map[string]Approved `json:"flows"`
}

// PublishedPath is the file that changes when a flow is published or withdrawn.
func (s Store) PublishedPath() string { return s.Home.Path(folder, publishedFile) }

// Published returns the flows that are tools, by name.
func (s Store) Published() (map[string]Approved, error) {
	stored := publications{Flows: map[string]Approved{}}
	_, err := store.ReadJSON(s.PublishedPath(), publishedVersion, &stored)
	return stored.Flows, err
}

// EditPublished changes them under a lock.
func (s Store) EditPublished(change func(map[string]Approved) error) error {
	return s.Home.Locked(folder, func() error {
		flows, err := s.Published()
		if err == nil {
			err = change(flows)
		}
		if err != nil {
			return err
		}
		return store.WriteJSON(s.PublishedPath(), publications{publishedVersion, flows})
	})
}
