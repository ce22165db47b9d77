package ssh

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/deckhand/deckhand/internal/base/errcode"
	"github.com/deckhand/deckhand/internal/command"
)

// NamesSeveral reports whether text is a list or a pattern of hosts, however many it matches, and not one's id.
func (s *Service) NamesSeveral(client *command.Client, text string) bool {
	if !strings.ContainsAny(text, ",*?[") {
		return false
	}
	inv, err := s.Inventory(client)
	return err == nil && inv.Host(text) == nil
}

// HostsMatching lists the ids that a comma-separated list of ids and patterns names, or all if it is empty.
// An item that names none is an error, since a host that was meant would be left out.
func (s *Service) HostsMatching(client *command.Client, list string) (ids []string, _ error) {
	inv, err := s.Inventory(client)
	switch {
	case err != nil:
		return nil, err
	case inv.Host(list) != nil:
		return []string{list}, nil
	case list == "":
		for _, host := range inv.Hosts {
			ids = append(ids, host.ID)
		}
		return ids, nil
	}
	for item := range strings.SplitSeq(list, ",") {
		found := false
		for _, host := range inv.Hosts {
			matches, _ := path.Match(strings.TrimSpace(item), host.ID) // a malformed pattern matches nothing
			found = found || matches
			if matches && !slices.Contains(ids, host.ID) {
				ids = append(ids, host.ID)
			}
		}
		if !found {
			return nil, errcode.Invalid("no host matches %.80q, so nothing ran; choose from %s", item, cmp.Or(hostIDs(inv), "none"))
		}
	}
	return ids, nil
}
