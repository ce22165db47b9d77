package flow

import (
	"errors"
	"io/fs"
	"os"
	"regexp"
	"strings"

	"github.com/deckhand/deckhand/internal/base/errcode"
	"github.com/deckhand/deckhand/internal/base/spelling"
	"github.com/deckhand/deckhand/internal/base/store"
	"github.com/deckhand/deckhand/internal/base/textfile"
	"github.com/deckhand/deckhand/internal/command"
)

const (
	folder     = "flows"
	runsFolder = "runs"
	maxRecords = 2000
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
		return "", errcode.Errorf(errcode.NotFound, "there is no flow %q; %s shows those that there are", name,
			command.Mention("flow list"))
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
			return errcode.Invalid("there is a flow %q already; choose another name, or pass %s", name, command.Option("overwrite"))
		}
		return store.WriteFile(s.Path(name), []byte(text))
	})
}
