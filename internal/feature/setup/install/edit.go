package install

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"

	"github.com/deckhand/deckhand/internal/base/errcode"
	"github.com/deckhand/deckhand/internal/base/store"
	"github.com/deckhand/deckhand/internal/base/textfile"
	"github.com/deckhand/deckhand/internal/base/textfmt"
)

const byteOrderMark = "\ufeff"

// A syntax edits the text of one file format in place. Lines end in "\n".
type syntax interface {
	decode(text string) (map[string]any, error)
	set(text string, path []string, value any) (string, error)
	remove(text string, path []string) (string, error)
}

// An Edit is a change to a settings file that has been worked out and checked, but not yet made.
type Edit struct {
	Path          string
	Before, After string // with "\n" line ends

	client Client
	syntax syntax
	saved  []byte // as on disk
	exists bool
}

// Open reads a client's settings file, which may be absent.
func (c Client) Open(path string) (*Edit, error) {
	edit := &Edit{Path: path, client: c, syntax: jsonWithComments{}}
	if filepath.Ext(path) == ".toml" {
		edit.syntax = tomlTables{}
	}
	saved, err := os.ReadFile(path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return edit, nil
	case err != nil:
		return nil, edit.refusal(textfile.Cause(err))
	case bytes.IndexByte(saved, 0) >= 0:
		return nil, edit.refusal(fmt.Errorf("it is UTF-16 or no text at all, which %s cannot read either; save it as UTF-8", c.Title))
	}
	edit.Before, err = textfile.Decode(saved)
	if err == nil {
		_, err = edit.syntax.decode(edit.Before)
	}
	if err != nil {
		return nil, edit.refusal(err)
	}
	edit.saved, edit.exists, edit.After = saved, true, edit.Before
	return edit, nil
}

func (e *Edit) refusal(cause error) error {
	return errcode.Invalid("%s was left as it is: %v", e.Path, cause)
}

func (e *Edit) entryPath() []string { return []string{e.client.servers, serverName} }

func (e *Edit) valueAt(path ...string) any {
	document, _ := e.syntax.decode(e.After) // each change is checked
	var value any = document
	for _, key := range path {
		object, _ := value.(map[string]any)
		value = object[key]
	}
	return value
}

// Program is what the file has the client start as deckhand, or "".
func (e *Edit) Program() string {
	value := e.valueAt(append(e.entryPath(), "command")...)
	if words, isList := value.([]any); isList && len(words) > 0 {
		value = words[0]
	}
	program, _ := value.(string)
	return program
}

// Repoint has the entry start another program, with the arguments that it had.
func (e *Edit) Repoint(program string) error {
	path := append(e.entryPath(), "command")
	var value any = program
	if words, isList := e.valueAt(path...).([]any); isList && len(words) > 0 {
		value = append([]any{program}, words[1:]...)
	}
	return e.accept(e.syntax.set(e.After, path, value))
}

// Add puts deckhand's entry in, or brings it up to date.
func (e *Edit) Add(launch Launch) error {
	if e.valueAt(e.entryPath()...) != nil && e.Program() == "" {
		return e.refusal(fmt.Errorf(
			"it has a server named deckhand that is no local program; rename that, or run `deckhand uninstall %s` first", e.client.Name))
	}
	for _, setting := range append(e.client.settings(launch), e.passOn(launch.Variables)...) {
		if sameValue(e.valueAt(setting.path...), setting.value) {
			continue
		}
		if err := e.accept(e.syntax.set(e.After, setting.path, setting.value)); err != nil {
			return err
		}
		if !sameValue(e.valueAt(setting.path...), setting.value) {
			return e.refusal(e.byHand())
		}
	}
	return nil
}

// passOn adds variables to the entry's list of them. A list that holds tables is the user's to keep.
func (e *Edit) passOn(variables []string) []setting {
	if e.client.passedOn == "" || len(variables) == 0 {
		return nil
	}
	path := append(e.entryPath(), e.client.passedOn)
	names, _ := e.valueAt(path...).([]any)
	for _, name := range names {
		if _, isName := name.(string); !isName {
			return nil
		}
	}
	for _, name := range variables {
		if !slices.Contains(names, any(name)) {
			names = append(names, name)
		}
	}
	return []setting{{path, names}}
}

// Remove takes deckhand's entry out.
func (e *Edit) Remove() error {
	if e.valueAt(e.entryPath()...) == nil {
		return nil
	}
	if err := e.accept(e.syntax.remove(e.After, e.entryPath())); err != nil {
		return err
	}
	if e.valueAt(e.entryPath()...) != nil {
		return e.refusal(e.byHand())
	}
	return nil
}

func sameValue(a, b any) bool {
	first, _ := textfmt.JSON(a)
	second, _ := textfmt.JSON(b)
	return bytes.Equal(first, second)
}

// accept takes a new text only if it still parses and nothing but deckhand's entry has changed.
func (e *Edit) accept(text string, err error) error {
	if err != nil {
		return e.refusal(err)
	}
	before, _ := e.others(e.Before)
	if after, err := e.others(text); err != nil || !reflect.DeepEqual(before, after) {
		return e.refusal(e.byHand())
	}
	e.After = text
	return nil
}

func (e *Edit) byHand() error {
	return fmt.Errorf("%s is written inline or twice, which deckhand cannot edit safely; write it out once, or edit it by hand",
		strings.Join(e.entryPath(), "."))
}

func (e *Edit) others(text string) (map[string]any, error) {
	document, err := e.syntax.decode(text)
	servers, _ := document[e.client.servers].(map[string]any)
	delete(servers, serverName)
	if len(servers) == 0 {
		delete(document, e.client.servers)
	}
	return document, err
}

// Save writes the file, with its own line ends and permissions, and through a link if it is one.
// It returns where the old content is kept, or "" for a new file.
func (e *Edit) Save() (backup string, err error) {
	target, mode := e.Path, fs.FileMode(0o600)
	if linked, err := filepath.EvalSymlinks(e.Path); err == nil {
		target = linked
	}
	if info, err := os.Stat(target); err == nil {
		mode = info.Mode().Perm()
	}
	if mode&0o200 == 0 {
		return "", e.refusal(errors.New("it is read-only"))
	}
	if e.exists {
		backup, err = backUp(e.Path, e.saved)
		if err != nil {
			return "", e.refusal(fmt.Errorf("no backup could be written beside it: %w", textfile.Cause(err)))
		}
	}
	// Claude Code rewrites its file all the time.
	if now, _ := os.ReadFile(target); !bytes.Equal(now, e.saved) {
		return backup, e.refusal(errors.New("another program changed it just now; try again"))
	}
	if err := store.WriteFile(target, e.encoded()); err != nil {
		return backup, e.refusal(textfile.Cause(err))
	}
	return backup, os.Chmod(target, mode)
}

func (e *Edit) encoded() []byte {
	text := e.After
	if 2*bytes.Count(e.saved, []byte("\r\n")) > bytes.Count(e.saved, []byte("\n")) {
		text = strings.ReplaceAll(text, "\n", "\r\n")
	}
	if bytes.HasPrefix(e.saved, []byte(byteOrderMark)) {
		text = byteOrderMark + text
	}
	return []byte(text)
}

// backUp never replaces an earlier backup, which may be the only copy from before deckhand.
func backUp(original string, content []byte) (string, error) {
	for n := 1; ; n++ {
		path := original + ".deckhand-backup"
		if n > 1 {
			path = fmt.Sprintf("%s-%d", path, n)
		}
		file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
		if errors.Is(err, fs.ErrExist) {
			continue
		}
		if err != nil {
			return "", err
		}
		_, err = file.Write(content)
		return path, errors.Join(err, file.Sync(), file.Close())
	}
}

// Diff shows the lines that change, with - and + before them.
func (e *Edit) Diff() string {
	before, after := differing(linesOf(e.Before), linesOf(e.After))
	if len(before) == 1 && len(before[0]) > maxWholeLineLength && len(after) > 0 {
		// A file on one line holds other servers' keys too.
		was, is := differing([]rune(before[0]), []rune(strings.Join(after, "\n")))
		before, after = linesOf(string(was)), linesOf(string(is))
	}
	var lines []string
	for _, line := range before {
		lines = append(lines, "- "+line)
	}
	for _, line := range after {
		lines = append(lines, "+ "+line)
	}
	return strings.Join(lines, "\n")
}

const maxWholeLineLength = 60

// differing drops the start and the end that before and after share.
func differing[T comparable](before, after []T) (was, is []T) {
	for len(before) > 0 && len(after) > 0 && before[0] == after[0] {
		before, after = before[1:], after[1:]
	}
	for len(before) > 0 && len(after) > 0 && before[len(before)-1] == after[len(after)-1] {
		before, after = before[:len(before)-1], after[:len(after)-1]
	}
	return before, after
}

func linesOf(text string) []string {
	if text == "" {
		return nil
	}
	return strings.Split(strings.TrimSuffix(text, "\n"), "\n")
}
