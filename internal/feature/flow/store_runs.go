package flow

import (
	"encoding/json"
	"fmt"
	"os"
	"slices"

	"github.com/gofrs/flock"

	"github.com/deckhand/deckhand/internal/base/errcode"
	"github.com/deckhand/deckhand/internal/base/store"
	"github.com/deckhand/deckhand/internal/command"
)

func (s Store) runPath(id, suffix string) string { return s.Home.Path(folder, runsFolder, id+suffix) }

// begin locks a file for the length of the run. A running record without that lock was left by a crash.
func (s Store) begin(record *Record) (release func(), err error) {
	if _, err := s.Home.Dir(folder, runsFolder); err != nil {
		return nil, err
	}
	lock := flock.New(s.runPath(record.ID, ".lock"))
	if held, err := lock.TryLock(); err != nil {
		return nil, err
	} else if !held {
		return nil, errcode.Errorf(errcode.Busy, "the run %s is still going", record.ID)
	}
	record.Status = Running
	ids := slices.DeleteFunc(s.RunIDs(), func(id string) bool { return id == record.ID })
	for _, old := range ids[min(len(ids), maxRecords):] {
		for _, suffix := range []string{".json", ".png", ".rows", ".lock"} {
			_ = os.Remove(s.runPath(old, suffix)) // most have only the first
		}
	}
	return func() { _, _ = lock.Close(), os.Remove(lock.Path()) }, nil
}

// SaveUnstarted stores the record of a run that could not begin.
func (s Store) SaveUnstarted(record *Record, cause error, mask func(string) string) error {
	release, err := s.begin(record)
	if err != nil {
		return err
	}
	defer release()
	record.finish(nil, cause, mask)
	return s.saveRecord(record, mask)
}

func (s Store) saveRecord(record *Record, mask func(string) string) error {
	data, err := masked(record, mask, "stage", "started", "finished", "digest", "step_digest", "ran_digest", "leftover")
	if err != nil {
		return err
	}
	return store.WriteFile(s.runPath(record.ID, ".json"), data)
}

func (s Store) saveScreenshot(record *Record, png []byte) (string, error) {
	path := s.runPath(record.ID, ".png")
	if err := store.WriteFile(path, png); err != nil {
		return "", err
	}
	return path, nil
}

// RunIDs lists the stored runs, newest first.
func (s Store) RunIDs() []string {
	ids := s.list(".json", folder, runsFolder)
	slices.Reverse(ids)
	return ids
}

// Record reads a run's record.
func (s Store) Record(id string) (*Record, error) {
	missing := errcode.Errorf(errcode.NotFound, "there is no run %.60q; %s lists them", id, command.Mention("flow runs"))
	if CheckName(id) != nil {
		return nil, missing
	}
	// Check the lock first: a run writes its final record before it unlocks.
	running := s.isRunning(id)
	var raw json.RawMessage
	if found, err := store.ReadJSON(s.runPath(id, ".json"), recordVersion, &raw); err != nil {
		return nil, err
	} else if !found {
		return nil, missing
	}
	record := &Record{}
	if err := FromJSON(raw, record); err != nil {
		return nil, fmt.Errorf("the record of the run %s is damaged: %w", id, err)
	}
	if record.Status == Running && !running {
		record.Status = Interrupted
	}
	return record, nil
}

func (s Store) isRunning(id string) bool {
	lock := flock.New(s.runPath(id, ".lock"), flock.SetFlag(os.O_RDONLY))
	free, err := lock.TryRLock()
	defer lock.Close()
	return err == nil && !free
}
