package ssh

import (
	"context"
	"io/fs"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/deckhand/deckhand/internal/base/errcode"
	"github.com/deckhand/deckhand/internal/base/textfmt"
	"github.com/deckhand/deckhand/internal/command"
)

const maxTransferEntries = 10_000

// A TransferRequest asks for a copy of a file or a folder, in either direction.
type TransferRequest struct {
	HostID, Local, Remote string
	Overwrite             bool
}

// A Transfer is what has been copied.
type Transfer struct {
	Local, Remote string
	Files         int
	Bytes         int64
	Skipped       []Skipped
}

// Skipped is an entry of a folder that was left out.
type Skipped struct {
	Path   string `json:"path"`
	Reason string `json:"reason"`
}

// An entry is a file or a folder to copy. A folder comes before what it holds.
type entry struct {
	name          string // with slashes, from the top of the transfer, which is "."
	local, remote string
	info          fs.FileInfo // of the source
	existing      fs.FileInfo // at the destination, or nil
	digest        []byte      // set only for an approval
}

// A plan is all of a transfer. It is checked as a whole before anything is copied.
type plan struct {
	entries []*entry
	skipped []Skipped
	total   int64
}

func (p *plan) add(e *entry) error {
	if len(p.entries)+len(p.skipped) >= maxTransferEntries {
		return errcode.Invalid("the folder has more than %d entries; copy its subfolders one by one", maxTransferEntries)
	}
	p.entries = append(p.entries, e)
	if !e.info.IsDir() {
		p.total += e.info.Size()
	}
	return nil
}

func (p *plan) skip(name, reason string) { p.skipped = append(p.skipped, Skipped{name, reason}) }

// whyNotCopied is empty for a file or a folder. A link inside a folder is never followed, since it may lead anywhere.
func whyNotCopied(mode fs.FileMode) string {
	switch {
	case mode&fs.ModeSymlink != 0:
		return "it is a link"
	case !mode.IsDir() && !mode.IsRegular():
		return "it is not a regular file"
	}
	return ""
}

// checkConflict refuses to replace what is at the destination, unless both are files and that was asked for.
func (e *entry) checkConflict(destination string, overwrite bool) error {
	switch {
	case e.existing == nil || e.existing.IsDir() && e.info.IsDir():
		return nil
	case e.info.IsDir() || !e.existing.Mode().IsRegular():
		return errcode.Invalid("%.200q exists as another kind of file, so nothing was copied", destination)
	case !overwrite:
		return errcode.Invalid("%.200q exists, so nothing was copied; choose another name, or pass %s", destination,
			command.Option("overwrite"))
	}
	return nil
}

// goesInside reports whether a destination names the folder to copy into. For a folder only the spelling
// decides, so that the same transfer goes to the same place the second time.
func goesInside(destination string, source, existing fs.FileInfo) bool {
	slashed := filepath.ToSlash(destination)
	return strings.HasSuffix(slashed, "/") || slices.Contains([]string{".", "..", "~"}, path.Base(slashed)) ||
		!source.IsDir() && existing != nil && existing.IsDir()
}

// newMode is the source's, without what a common umask would take away.
func newMode(source fs.FileInfo) fs.FileMode {
	if source.IsDir() {
		return source.Mode().Perm()&^0o022 | 0o700
	}
	return source.Mode().Perm() &^ 0o022
}

// A meter counts a transfer's bytes, and fails it once the call is cancelled.
type meter struct {
	done, total int64
	cancelled   func() error
	report      func(done, total int64)
}

func (m *meter) Write(chunk []byte) (int, error) {
	m.done += int64(len(chunk))
	m.report(m.done, max(m.done, m.total))
	return len(chunk), m.cancelled()
}

// copyAll runs copyOne on each entry. A failure says how far it got.
func (p *plan) copyAll(ctx context.Context, opts FileOptions, copyOne func(*entry, *meter) error) (Transfer, error) {
	transfer := Transfer{Local: p.entries[0].local, Remote: p.entries[0].remote, Skipped: p.skipped}
	counted := &meter{total: p.total, cancelled: ctx.Err, report: opts.Progress}
	for _, e := range p.entries {
		err := ctx.Err()
		if err == nil {
			err = copyOne(e, counted)
		}
		if err != nil {
			return transfer, err
		}
		if !e.info.IsDir() {
			transfer.Files, transfer.Bytes = transfer.Files+1, counted.done
		}
	}
	return transfer, nil
}

// explain adds to a failure what had been copied by then.
func (t Transfer) explain(err error) error {
	if err == nil || t.Files == 0 {
		return err
	}
	return errcode.Errorf(errcode.Of(err), "%s; %s had been copied, each whole", errcode.From(err).Message, textfmt.Count(t.Files, "file"))
}
