package install

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/deckhand/deckhand/internal/base/store"
	"github.com/deckhand/deckhand/internal/base/textfile"
)

const programHint = "\ndeckhand is not on the PATH here. In its place, run: "

// SkillFile is where the client looks for deckhand's skill. It is "" if the client reads no skills from a folder.
func (c Client) SkillFile(m Machine, project bool) string {
	switch {
	case c.userSkills == nil:
		return ""
	case project:
		return filepath.Join(m.WorkDir, filepath.FromSlash(c.projectSkills), serverName, "SKILL.md")
	}
	return filepath.Join(c.userSkills(m)[0], serverName, "SKILL.md")
}

// A Skill is deckhand's skill at one path.
type Skill struct {
	Path, Text string
	// Program is where deckhand is, if a shell would not find it.
	Program string
}

func (s Skill) content() string {
	if s.Program == "" {
		return s.Text
	}
	return s.Text + programHint + s.Program + "\n"
}

// State says whether there is a file, whether it is what Write would write, and whether it holds nothing but our words.
func (s Skill) State() (exists, isCurrent, isOurs bool) {
	found, err := os.ReadFile(s.Path)
	text, hint, _ := strings.Cut(string(found), programHint)
	return !errors.Is(err, fs.ErrNotExist), string(found) == s.content(), text == s.Text && strings.Count(hint, "\n") <= 1
}

// Write returns where it has kept a file that said something else, or "".
func (s Skill) Write() (backup string, err error) {
	if exists, _, isOurs := s.State(); exists && !isOurs {
		var old []byte
		old, err = os.ReadFile(s.Path)
		if err == nil {
			backup, err = backUp(s.Path, old)
		}
	}
	if err == nil {
		err = store.WriteFile(s.Path, []byte(s.content()))
	}
	if err != nil {
		return backup, fmt.Errorf("cannot write the skill %s: %w", s.Path, textfile.Cause(err))
	}
	return backup, nil
}

// Remove deletes the file, and its folder if that holds nothing else.
func (s Skill) Remove() error {
	if err := os.Remove(s.Path); err != nil {
		return fmt.Errorf("cannot remove the skill %s: %w", s.Path, textfile.Cause(err))
	}
	_ = os.Remove(filepath.Dir(s.Path))
	return nil
}
