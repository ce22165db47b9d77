package flow

import (
	"strings"

	"github.com/deckhand/deckhand/internal/command"
	"github.com/deckhand/deckhand/internal/store"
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
}

// Approve copies a program.
func Approve(p *Program) Approved { return Approved{p.Sources, p.Toolsets()} }

// Load reads the copy.
func (a Approved) Load(name string, registry *command.Registry) (*Program, error) {
	return Load(name, func(wanted string) (string, error) { return a.Sources[wanted], nil }, registry)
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
