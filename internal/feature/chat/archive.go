package chat

import (
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"net/http"
	"os"
	"path/filepath"
	"regexp"

	"github.com/deckhand/deckhand/internal/base/errcode"
	"github.com/deckhand/deckhand/internal/base/store"
	"github.com/deckhand/deckhand/internal/command"
)

const formatVersion = 1

// An archive is the folder of one conversation. The header has a file of its own, so that a list reads no items.
type archive string

type headerFile struct {
	Version int `json:"version"`
	Header
}

type itemsFile struct {
	Version int    `json:"version"`
	Items   []Item `json:"items"`
}

func (a archive) path(name string) string { return filepath.Join(string(a), name) }

func (a archive) header() (header Header, found bool, err error) {
	var file headerFile
	found, err = store.ReadJSON(a.path("chat.json"), formatVersion, &file)
	return file.Header, found, err
}

func (a archive) items() ([]Item, error) {
	var file itemsFile
	_, err := store.ReadJSON(a.path("items.json"), formatVersion, &file)
	return file.Items, err
}

func (a archive) save(header Header, items []Item) error {
	itemsErr := store.WriteJSON(a.path("items.json"), itemsFile{formatVersion, items})
	headerErr := store.WriteJSON(a.path("chat.json"), headerFile{formatVersion, header})
	return errors.Join(itemsErr, headerErr)
}

// saveImage returns the name that [archive.image] takes.
func (a archive) saveImage(image []byte) (string, error) {
	sum := sha256.Sum256(image)
	name := hex.EncodeToString(sum[:8]) + extensionOf(image)
	return name, store.WriteFile(a.path(name), image)
}

func (a archive) image(name string) (command.Image, error) {
	if regexp.MustCompile(`^[0-9a-f]{16}\.(png|jpg|gif|webp)$`).MatchString(name) {
		if data, err := os.ReadFile(a.path(name)); err == nil {
			return command.Image{MIME: http.DetectContentType(data), Data: data}, nil
		}
	}
	return command.Image{}, errcode.Errorf(errcode.NotFound, "the conversation has no image %.40q", name)
}
