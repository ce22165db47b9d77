package ssh

import (
	"crypto/sha256"
	"fmt"
	"os"
	"strings"

	"github.com/deckhand/deckhand/internal/base/store"
	"github.com/deckhand/deckhand/internal/base/textfmt"
	"github.com/deckhand/deckhand/internal/command"
	"github.com/deckhand/deckhand/internal/feature/ssh/inventory"
)

const seenWarningsFile = "ssh-warnings.seen"

// showWarnings tells a server's owner of them at its start, and a person when they run an ssh command.
// Commands whose output a script may read show them only when they are new.
func (s *Service) showWarnings(client *command.Client, inv *inventory.Inventory) {
	name := ""
	if client.Command != nil && client.Person {
		name = client.Command.Name
	}
	if name == "" && !isGranted(client) || name != "" && !strings.HasPrefix(name, "ssh ") {
		return
	}
	for _, host := range inv.Hosts {
		s.warn(host.Warning())
	}
	if name == "" || name == "ssh hosts" || name == "ssh check" || s.areNew(inv.Warnings) {
		s.warn(inv.Warnings...)
	}
}

// areNew reports whether the warnings differ from those of the last time, and remembers them.
func (s *Service) areNew(warnings []string) bool {
	path, digest := s.home.Path(seenWarningsFile), ""
	if len(warnings) > 0 {
		digest = fmt.Sprintf("%x", sha256.Sum256([]byte(strings.Join(warnings, "\n"))))
	}
	if seen, _ := os.ReadFile(path); string(seen) == digest {
		return false
	}
	_ = store.WriteFile(path, []byte(digest)) // otherwise they are shown again
	return true
}

func (s *Service) warn(warnings ...string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, warning := range warnings {
		if warning != "" && !s.warned[warning] {
			s.warned[warning] = true
			fmt.Fprintln(s.warnings, "warning:", textfmt.ForTerminal(s.redactor.Text(warning)))
		}
	}
}
