package manifest

import (
	"fmt"
	"slices"
	"strings"

	"github.com/deckhand/deckhand/internal/base/config"
	"github.com/deckhand/deckhand/internal/base/urlmatch"
)

// AnyDomain is the domain that covers every other.
const AnyDomain = "*"

const maxGrants = 200

// Grants are what a plugin may reach beyond its own storage.
type Grants struct {
	// Domains cover their subdomains too, for pages and for fetch.
	Domains []string `json:"domains,omitempty"`
	// Secrets are names of stored secrets.
	Secrets    []string `json:"secrets,omitempty"`
	ReadFiles  bool     `json:"read_files,omitempty"`
	WriteFiles bool     `json:"write_files,omitempty"`
}

// Normalize reduces addresses to domains, and refuses what is neither.
func (g *Grants) Normalize() error {
	if count := len(g.Domains) + len(g.Secrets); count > maxGrants {
		return fmt.Errorf("it asks for %d domains and secrets, and may ask for %d", count, maxGrants)
	}
	for i, given := range g.Domains {
		if given == AnyDomain {
			continue
		}
		domain, err := urlmatch.Parse(given)
		if err != nil {
			return err
		}
		g.Domains[i] = domain
	}
	for _, name := range g.Secrets {
		if err := config.CheckName(name); err != nil {
			return fmt.Errorf("the secret %w", err)
		}
	}
	*g = g.With(Grants{})
	return nil
}

// With is both grants together.
func (g Grants) With(more Grants) Grants {
	union := func(a, b []string) []string { return slices.Compact(slices.Sorted(slices.Values(slices.Concat(a, b)))) }
	return Grants{
		Domains:    union(g.Domains, more.Domains),
		Secrets:    union(g.Secrets, more.Secrets),
		ReadFiles:  g.ReadFiles || more.ReadFiles,
		WriteFiles: g.WriteFiles || more.WriteFiles,
	}
}

// Beyond is the part of the grants that held does not cover.
func (g Grants) Beyond(held Grants) Grants {
	return Grants{
		Domains:    slices.DeleteFunc(slices.Clone(g.Domains), held.Covers),
		Secrets:    slices.DeleteFunc(slices.Clone(g.Secrets), func(name string) bool { return slices.Contains(held.Secrets, name) }),
		ReadFiles:  g.ReadFiles && !held.ReadFiles,
		WriteFiles: g.WriteFiles && !held.WriteFiles,
	}
}

// Covers reports whether a host may be reached.
func (g Grants) Covers(host string) bool {
	return slices.Contains(g.Domains, AnyDomain) || urlmatch.Covers(g.Domains, host)
}

// Lines words the grants for the person who decides on them, one kind a line. There are none if nothing is granted.
func (g Grants) Lines() (lines []string) {
	if slices.Contains(g.Domains, AnyDomain) {
		lines = append(lines, "reach ANY site, this machine and its network included")
	} else if len(g.Domains) > 0 {
		lines = append(lines, "reach "+strings.Join(g.Domains, ", ")+", with subdomains")
	}
	if len(g.Secrets) > 0 {
		lines = append(lines, "use the secrets "+strings.Join(g.Secrets, ", "))
	}
	if g.ReadFiles {
		lines = append(lines, "read and upload files from the caller's file roots")
	}
	if g.WriteFiles {
		lines = append(lines, "save new files in the caller's file roots")
	}
	return lines
}
