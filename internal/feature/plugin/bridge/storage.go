package bridge

import (
	"encoding/json"
	"maps"
	"path/filepath"
	"slices"

	"github.com/deckhand/deckhand/internal/base/errcode"
	"github.com/deckhand/deckhand/internal/base/store"
)

const (
	storageVersion = 1
	maxStorageSize = 5 << 20
)

type storage struct {
	Version int                        `json:"version"`
	Values  map[string]json.RawMessage `json:"values"`
}

// store is ctx.storage. It locks the file, since a standalone process has a queue of its own.
func (b *Bridge) store(op string, raw json.RawMessage) (result any, err error) {
	args, err := decode[struct {
		Key   string
		Value json.RawMessage
	}]("storage."+op, raw)
	if err != nil {
		return nil, err
	}
	account := b.Operation.Account()
	path := account.Path("storage.json")
	stored := storage{storageVersion, map[string]json.RawMessage{}}
	if op == "get" || op == "keys" {
		_, err = store.ReadJSON(path, storageVersion, &stored)
		if op == "get" {
			b.Credentials.addJSON(args.Key, stored.Values[args.Key])
			return stored.Values[args.Key], err
		}
		return slices.Sorted(maps.Keys(stored.Values)), err
	}
	b.Credentials.addJSON(args.Key, args.Value)
	if _, err := account.Home().Dir("sites", account.Profile); err != nil {
		return nil, err
	}
	return nil, store.Home(filepath.Dir(path)).Locked("storage", func() error {
		if op == "clear" {
			return store.WriteJSON(path, stored)
		}
		if _, err := store.ReadJSON(path, storageVersion, &stored); err != nil {
			return err
		}
		delete(stored.Values, args.Key)
		if op == "set" {
			stored.Values[args.Key] = args.Value
		}
		size := 0
		for key, value := range stored.Values {
			size += len(key) + len(value)
		}
		if op == "set" && size > maxStorageSize {
			return errcode.Invalid("storage holds up to %d MB for an account, so this value was not kept; delete some keys",
				maxStorageSize>>20)
		}
		return store.WriteJSON(path, stored)
	})
}
