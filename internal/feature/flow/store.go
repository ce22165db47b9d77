package flow

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"regexp"
	"slices"
	"strings"

	"github.com/gofrs/flock"

	"github.com/deckhand/deckhand/internal/base/errcode"
	"github.com/deckhand/deckhand/internal/base/spelling"
	"github.com/deckhand/deckhand/internal/base/store"
	"github.com/deckhand/deckhand/internal/base/textfile"
	"github.com/deckhand/deckhand/internal/command"
)

const (
	folder      = "flows"
	runsFolder  = "runs"
	mostRecords = 2000
)

// A Store keeps flows and their runs in the home. It reads at each use, since people edit the files.
type Store struct{ Home store.Home }

// CheckName refuses what cannot be both a file's name and a part of a tool's.
func CheckName(name string) error {
	if !regexp.MustCompile(`^[a-z0-9][a-z0-9_-]{0,47}$`).MatchString(name) {
		return errcode.Invalid("%.60q is no name for a flow; use up to 48 small letters, digits, - and _", name)
	}
	return nil
}

// Path is the file of a flow.
func (s Store) Path(name string) string { return s.Home.Path(folder, name+".yaml") }

func (s Store) list(suffix string, dir ...string) (names []string) {
	entries, _ := os.ReadDir(s.Home.Path(dir...)) // a folder that is not there holds nothing
	for _, entry := range entries {
		if name, is := strings.CutSuffix(entry.Name(), suffix); is && !strings.HasPrefix(name, ".") {
			names = append(names, name)
		}
	}
	return names
}

// Names lists the stored flows.
func (s Store) Names() []string { return s.list(".yaml", folder) }

// Source is the text of a stored flow.
func (s Store) Source(name string) (string, error) {
	if err := CheckName(name); err != nil {
		return "", err
	}
	text, err := textfile.Read(s.Path(name), MaxBytes)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		if nearest := spelling.Nearest(name, s.Names()); nearest != "" {
			return "", errcode.Errorf(errcode.NotFound, "there is no flow %q; did you mean %q?", name, nearest)
		}
		return "", errcode.Errorf(errcode.NotFound, "there is no flow %q; %s shows those that there are", name, command.Mention("flow list"))
	case err != nil:
		return "", errcode.Invalid("cannot read the flow %s: %v", name, err)
	}
	return text, nil
}

// With is a source in which one name stands for a text, and the others for stored flows.
func (s Store) With(name, text string) func(string) (string, error) {
	return func(wanted string) (string, error) {
		if wanted == name {
			return text, nil
		}
		return s.Source(wanted)
	}
}

// Save stores a flow's text.
func (s Store) Save(name, text string, overwrite bool) error {
	if err := CheckName(name); err != nil {
		return err
	}
	return s.Home.Locked(folder, func() error {
		if _, err := os.Stat(s.Path(name)); err == nil && !overwrite {
			return errcode.Invalid("there is a flow %q already; choose another name, or set overwrite", name)
		}
		return store.WriteFile(s.Path(name), []byte(text))
	})
}

func (s Store) runPath(id, suffix string) string { return s.Home.Path(folder, runsFolder, id+suffix) }

// begin holds a lock for as long as the run goes, so that anyone can tell a run from what a crash left.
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
	ids := s.RunIDs()
	for _, old := range ids[min(len(ids), mostRecords):] {
		for _, suffix := range []string{".json", ".png", ".lock"} {
			_ = os.Remove(s.runPath(old, suffix)) // most have only the first
		}
	}
	return func() { _, _ = lock.Close(), os.Remove(lock.Path()) }, nil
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
	// Asked first: a run writes its last record before it lets go.
	going := s.isGoing(id)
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
	if record.Status == Running && !going {
		record.Status = Interrupted
	}
	return record, nil
}

func (s Store) isGoing(id string) bool {
	lock := flock.New(s.runPath(id, ".lock"), flock.SetFlag(os.O_RDONLY))
	free, err := lock.TryRLock()
	defer lock.Close()
	return err == nil && !free
}
