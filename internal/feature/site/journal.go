package site

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"slices"
	"sync"
	"time"

	"github.com/deckhand/deckhand/internal/base/store"
)

const journalVersion = 1

// A Journal remembers an account's recent writes on the disk, so that a client that repeats a call
// does not repeat the write. It holds digests and ids, and no content.
type Journal struct {
	path string
	mu   sync.Mutex
}

// An Entry is a write that was sent.
type Entry struct {
	Key     string    `json:"key"`
	Sent    time.Time `json:"sent"`
	Expires time.Time `json:"expires"`
	// Accepted is false while the outcome is unknown.
	Accepted bool   `json:"accepted"`
	ID       string `json:"id,omitempty"`
}

type journalFile struct {
	Version int     `json:"version"`
	Owner   string  `json:"owner,omitempty"`
	Entries []Entry `json:"entries"`
}

// Key is the same for two writes only if all their parts are.
func Key(parts ...string) string {
	sum := sha256.Sum256(fmt.Appendf(nil, "%q", parts))
	return hex.EncodeToString(sum[:])
}

// edit writes the file if change says that it made one.
func (j *Journal) edit(change func(*journalFile) bool) error {
	j.mu.Lock()
	defer j.mu.Unlock()
	var file journalFile
	if _, err := store.ReadJSON(j.path, journalVersion, &file); err != nil {
		return fmt.Errorf("%w; it is under sites/ in deckhand's home, and without it a repeated write is not recognised", err)
	}
	file.Entries = slices.DeleteFunc(file.Entries, func(e Entry) bool { return time.Now().After(e.Expires) })
	if !change(&file) {
		return nil
	}
	file.Version = journalVersion
	return store.WriteJSON(j.path, file)
}

// Entries lists those that have not expired, oldest first.
func (j *Journal) Entries() (entries []Entry, err error) {
	err = j.edit(func(file *journalFile) bool {
		entries = file.Entries
		return false
	})
	return entries, err
}

// Find returns the latest entry with a key, or nil.
func (j *Journal) Find(key string) (*Entry, error) {
	entries, err := j.Entries()
	for _, entry := range slices.Backward(entries) {
		if entry.Key == key {
			return &entry, nil
		}
	}
	return nil, err
}

// Begin records a write before it is sent, so that a crash leaves it unknown and not forgotten.
func (j *Journal) Begin(key string, remember time.Duration) (Entry, error) {
	now := time.Now()
	entry := Entry{Key: key, Sent: now, Expires: now.Add(remember)}
	return entry, j.edit(func(file *journalFile) bool {
		file.Entries = append(file.Entries, entry)
		return true
	})
}

func (e Entry) is(other Entry) bool { return e.Key == other.Key && e.Sent.Equal(other.Sent) }

// Accept records that the site took a write, and what it called it.
func (j *Journal) Accept(entry Entry, id string) error {
	return j.edit(func(file *journalFile) bool {
		at := slices.IndexFunc(file.Entries, entry.is)
		if at >= 0 {
			file.Entries[at].Accepted, file.Entries[at].ID = true, id
		}
		return at >= 0
	})
}

// Withdraw forgets a write that is known not to have happened.
func (j *Journal) Withdraw(entry Entry) error {
	return j.edit(func(file *journalFile) bool {
		file.Entries = slices.DeleteFunc(file.Entries, entry.is)
		return true
	})
}

// Own says who is signed in. What someone else wrote from this profile is forgotten.
func (j *Journal) Own(user string) error {
	return j.edit(func(file *journalFile) bool {
		if user == "" || user == file.Owner {
			return false
		}
		if file.Owner != "" {
			file.Entries = nil
		}
		file.Owner = user
		return true
	})
}
