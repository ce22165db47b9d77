// Package approval stores the exceptions that a person has made to the policy. They are in a file,
// so that one given at the command line reaches an agent in any process.
package approval

import (
	"slices"
	"time"

	"github.com/deckhand/deckhand/internal/base/store"
	"github.com/deckhand/deckhand/internal/feature/ssh/policy"
)

const (
	fileName    = "ssh-approvals"
	fileVersion = 1
)

// A Subject is what is approved: one exact request on one host.
type Subject struct {
	HostID string `json:"host_id"`
	// Account is user@address, since two config files can give one id to different hosts.
	Account string `json:"account"`
	policy.Request
}

// An Approval lets its subject run some times, until it expires.
type Approval struct {
	Subject
	ExpiresAt time.Time `json:"expires_at"`
	UsesLeft  int       `json:"uses_left"`
	Notes     string    `json:"notes,omitempty"`
}

// Same reports whether both are the same request on the same host.
func (s Subject) Same(other Subject) bool {
	return s.HostID == other.HostID && s.Account == other.Account && s.Equal(other.Request)
}

func (s Subject) coveredBy(a Approval) bool { return s.Same(a.Subject) }

// A Store is the approvals of one home.
type Store struct{ Home store.Home }

type file struct {
	Version   int        `json:"version"`
	Approvals []Approval `json:"approvals"`
}

// List returns the approvals that can still be used.
func (s Store) List() ([]Approval, error) {
	var stored file
	_, err := store.ReadJSON(s.Home.Path(fileName+".json"), fileVersion, &stored)
	spent := func(a Approval) bool { return a.UsesLeft <= 0 || !time.Now().Before(a.ExpiresAt) }
	return slices.DeleteFunc(stored.Approvals, spent), err
}

func (s Store) edit(change func([]Approval) []Approval) error {
	return s.Home.Locked(fileName, func() error {
		approvals, err := s.List()
		if err != nil {
			return err
		}
		return store.WriteJSON(s.Home.Path(fileName+".json"), file{fileVersion, change(approvals)})
	})
}

// Grant stores an approval, in place of any for the same subject.
func (s Store) Grant(a Approval) error {
	return s.edit(func(all []Approval) []Approval { return append(slices.DeleteFunc(all, a.coveredBy), a) })
}

// Withdraw removes the approval for a subject, if there is one.
func (s Store) Withdraw(subject Subject) error {
	return s.edit(func(all []Approval) []Approval { return slices.DeleteFunc(all, subject.coveredBy) })
}

// Covers reports whether there is an approval for the subject, without using it.
func (s Store) Covers(subject Subject) (bool, error) {
	approvals, err := s.List()
	return slices.ContainsFunc(approvals, subject.coveredBy), err
}

// Use spends one use, and reports whether there was one.
func (s Store) Use(subject Subject) (used bool, err error) {
	err = s.edit(func(all []Approval) []Approval {
		if i := slices.IndexFunc(all, subject.coveredBy); i >= 0 {
			all[i].UsesLeft--
			used = true
		}
		return all
	})
	return used && err == nil, err
}

// Revoke removes the approvals for a host, or all if hostID is empty, and counts them.
func (s Store) Revoke(hostID string) (removed int, err error) {
	err = s.edit(func(all []Approval) []Approval {
		kept := slices.DeleteFunc(all, func(a Approval) bool { return hostID == "" || a.HostID == hostID })
		removed = len(all) - len(kept)
		return kept
	})
	return removed, err
}
