package livecmd

import (
	"context"
	"encoding/base64"
	"os"
	"sync"

	"github.com/deckhand/deckhand/internal/base/errcode"
	"github.com/deckhand/deckhand/internal/command"
	"github.com/deckhand/deckhand/internal/command/files"
	"github.com/deckhand/deckhand/internal/session"
)

type pickedFile struct {
	Name    string `json:"name" is:"required"`
	Content string `json:"content" help:"in base64"`
}

type chooseParams struct {
	tabParams
	Option *int         `json:"option" min:"0" help:"the index of an option in the list that is open"`
	Files  []pickedFile `json:"files" is:"private" help:"for the file chooser that is open, as JSON"`
}

func (t toolset) chooseCommand() *command.Command {
	return command.Define(command.Spec{
		Name: "live choose", Args: "[id]", Effect: command.Write,
		Summary:  "For the UI: answer a tab's native list or file chooser, or with no choice close it.",
		Examples: []string{"live choose work --option 2"},
	}, func(ctx context.Context, call *command.Call, p chooseParams) (command.Told, error) {
		s, tab, err := t.findTab(call, p.tabParams)
		if err != nil {
			return command.Told{}, err
		}
		s.Takeover.NoteInput(tab)
		switch {
		case p.Option != nil:
			err = tab.Remote.PickOption(ctx, *p.Option)
		case len(p.Files) > 0:
			var paths []string
			paths, err = session.Attach[spool](s).write(p.Files)
			if err == nil {
				err = tab.Remote.PickFiles(ctx, paths)
			}
		default:
			err = tab.Remote.PickNothing(ctx)
		}
		return command.Tell("answered", "ok", true), err
	})
}

// A spool keeps files for as long as the session, since a page reads one only when it wants to.
type spool struct {
	mu      sync.Mutex
	folders []string
}

func (s *spool) write(picked []pickedFile) (paths []string, err error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	folder, err := os.MkdirTemp("", "deckhand-uploads-")
	if err != nil {
		return nil, err
	}
	s.folders = append(s.folders, folder)
	for _, file := range picked {
		content, err := base64.StdEncoding.DecodeString(file.Content)
		if err != nil {
			return nil, errcode.Invalid("a file's content is not base64: %v", err)
		}
		path, err := files.Claim(folder, file.Name)
		if err == nil {
			err = os.WriteFile(path, content, 0o600)
		}
		if err != nil {
			return nil, err
		}
		paths = append(paths, path)
	}
	return paths, nil
}

// Close implements [session.Attachment].
func (s *spool) Close() {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, folder := range s.folders {
		_ = os.RemoveAll(folder) // the system clears what is left
	}
}
