package setup

import (
	_ "embed"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/deckhand/deckhand/internal/base/process"
	"github.com/deckhand/deckhand/internal/feature/setup/install"
)

//go:embed SKILL.md
var skillText string

type skill string

func (s skill) Text() string { return strings.TrimSpace(string(s)) }

// A skillChange is what install or uninstall did about the skill.
type skillChange struct {
	File    string `json:"file"`
	Changed bool   `json:"changed"`
	Backup  string `json:"backup,omitempty"`

	words string
}

// isInNpxCache reports whether npx fetched a program for one run.
func isInNpxCache(program string) bool { return strings.Contains(filepath.ToSlash(program), "/_npx/") }

func (p installParams) addSkill(path string) (*skillChange, error) {
	wanted := install.Skill{Path: path, Text: skillText}
	// A project's skill is shared, so it names no path of this machine.
	if onPath, err := exec.LookPath("deckhand"); (err != nil || isInNpxCache(onPath)) && !p.Project {
		wanted.Program, _ = process.OwnPath() // the entry has just been made with it
	}
	if _, isCurrent, _ := wanted.State(); isCurrent {
		return &skillChange{File: path}, nil
	}
	if p.DryRun {
		return &skillChange{File: path, Changed: true, words: "would write the skill " + path}, nil
	}
	backup, err := wanted.Write()
	done := &skillChange{File: path, Changed: true, Backup: backup, words: "wrote the skill " + path}
	if backup != "" {
		done.words += ", and kept the old one as " + backup
	}
	return done, err
}

func (p installParams) removeSkill(path string) (*skillChange, error) {
	installed := install.Skill{Path: path, Text: skillText}
	switch exists, _, isOurs := installed.State(); {
	case !exists:
		return nil, nil
	case !isOurs:
		return &skillChange{File: path, words: "left the skill " + path + ", which was edited or is another version's"}, nil
	case p.DryRun:
		return &skillChange{File: path, Changed: true, words: "would remove the skill " + path}, nil
	}
	return &skillChange{File: path, Changed: true, words: "removed the skill " + path}, installed.Remove()
}
