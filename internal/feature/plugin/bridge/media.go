package bridge

import (
	"context"
	"encoding/json"
	"strings"
	"sync"

	"github.com/deckhand/deckhand/internal/base/errcode"
	"github.com/deckhand/deckhand/internal/command"
	"github.com/deckhand/deckhand/internal/feature/site/mediafile"
)

const maxMediaMegabytes = 2000

// checkedMedia are the files that ctx.files.media has checked, and which the script may therefore upload.
type checkedMedia struct {
	// mu lets one file be checked at a time.
	mu        sync.Mutex
	workspace mediafile.Workspace
	paths     sync.Map
}

func (m *checkedMedia) has(path string) bool {
	_, found := m.paths.Load(path)
	return found
}

// checkMedia takes a URL only from the caller's own arguments, since an address can carry data away.
func (b *Bridge) checkMedia(ctx context.Context, raw json.RawMessage) (any, error) {
	args, err := decode[struct {
		Source string
		mediafile.Rule
	}]("files.media", raw)
	switch {
	case err != nil:
		return nil, err
	case !b.Grants.ReadFiles:
		return nil, b.notGranted("files to read", `files: ["read"]`)
	case len(args.Formats) == 0 || args.Megabytes < 1 || args.Megabytes > maxMediaMegabytes:
		return nil, errcode.Invalid("files.media needs formats, and megabytes from 1 to %d", maxMediaMegabytes)
	case strings.Contains(args.Source, "://") && !b.isArgument(args.Source):
		return nil, errcode.Errorf(errcode.SecurityDeny, "files.media downloads only a URL that the command was given; use fetch")
	}
	b.media.mu.Lock()
	defer b.media.mu.Unlock()
	b.media.workspace.Access = b.access(args.Source)
	file, err := b.media.workspace.Get(ctx, args.Source, args.Rule)
	if err != nil {
		return nil, err
	}
	b.media.paths.Store(file.Path, true)
	return command.Members("path", file.Path, "digest", file.Digest), nil
}
