package bridge

import (
	"encoding/json"
	"io"
	"maps"
	"os"
	"slices"

	"github.com/deckhand/deckhand/internal/base/config"
	"github.com/deckhand/deckhand/internal/base/errcode"
	"github.com/deckhand/deckhand/internal/base/textfile"
	"github.com/deckhand/deckhand/internal/command/files"
)

const (
	// maxBodySize bounds a file, and an answer to fetch.
	maxBodySize = 20 << 20
	// maxSavedBytes bounds the files of one call, each of which counts as minFileCost at least.
	maxSavedBytes = 1 << 30
	minFileCost   = maxSavedBytes / 10_000
)

// access confines a plugin to the file roots, as an agent is. A path that a person gave as an argument is exempt.
func (b *Bridge) access(path string) files.Access {
	client := *b.Operation.Client
	client.Person = client.Person && b.isArgument(path)
	return files.Access{Home: b.Operation.Account().Home(), Client: &client}
}

func (b *Bridge) isArgument(text string) bool {
	var given any
	_ = json.Unmarshal(b.Operation.Args, &given) // they have been validated
	return holds(given, text)
}

func holds(value any, text string) bool {
	switch value := value.(type) {
	case map[string]any:
		return holds(slices.Collect(maps.Values(value)), text)
	case []any:
		return slices.ContainsFunc(value, func(item any) bool { return holds(item, text) })
	}
	return value == text
}

func (b *Bridge) readable(path string) (string, error) {
	if !b.Grants.ReadFiles {
		return "", b.notGranted("files to read", `files: ["read"]`)
	}
	return b.access(path).Readable(path)
}

func (b *Bridge) save(path string, data []byte) (string, error) {
	if !b.Grants.WriteFiles {
		return "", b.notGranted("files to write", `files: ["write"]`)
	}
	if len(data) > maxBodySize {
		return "", errcode.Invalid("%.200q would be larger than the %d MB that a plugin can write", path, maxBodySize>>20)
	}
	saved := b.saved.Add(max(int64(len(data)), minFileCost))
	if saved > maxSavedBytes {
		return "", errcode.Invalid("one call may save %d MB in %d files, so %.200q was not written",
			maxSavedBytes>>20, maxSavedBytes/minFileCost, path)
	}
	// A person's access would overwrite the file, but a path that they gave a plugin may have been meant for reading.
	access := b.access(path)
	if _, err := os.Lstat(config.AbsPath(path, access.Client.WorkDir)); err == nil && access.Client.Person {
		return "", errcode.Errorf(errcode.SecurityDeny, "%q exists, and a plugin replaces no file; choose another name", path)
	}
	return access.Save(path, data, false)
}

// file is ctx.files.
func (b *Bridge) file(op string, raw json.RawMessage) (any, error) {
	args, err := decode[struct {
		Path string
		Data []byte
	}]("files", raw)
	if err != nil {
		return nil, err
	}
	if op == "write" {
		return b.save(args.Path, args.Data)
	}
	path, err := b.readable(args.Path)
	if err != nil {
		return nil, err
	}
	data, err := readFile(path, args.Path)
	if err != nil || op == "bytes" {
		return data, err
	}
	text, err := textfile.Decode(data)
	if err != nil {
		return nil, errcode.Invalid("cannot read %q as text: %v", args.Path, err)
	}
	return text, nil
}

func readFile(path, name string) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return readBody(file, name)
}

func readBody(from io.Reader, name string) ([]byte, error) {
	data, err := io.ReadAll(io.LimitReader(from, maxBodySize+1))
	if len(data) > maxBodySize {
		return nil, errcode.Invalid("%.200q is larger than the %d MB that a plugin can read", name, maxBodySize>>20)
	}
	return data, err
}
