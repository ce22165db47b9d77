package remote

import (
	"crypto/rand"
	"errors"
	"io"
	"io/fs"
	"os"
	"path"
	"strings"

	"github.com/pkg/sftp"

	"github.com/deckhand/deckhand/internal/base/errcode"
)

// packetBytes is what the client asks for at a time. It reads a larger file in parallel.
const packetBytes = 32 << 10

// A Window is a part of a file or a log.
type Window struct {
	Data  string
	Start int64 // the offset of Data
	Size  int64 // of the whole
}

// open refuses all but regular files: a FIFO would block the session, and a device may never end.
func (f *Files) open(file string) (*sftp.File, fs.FileInfo, error) {
	info, err := f.client.Lstat(file)
	switch {
	case err != nil:
		return nil, nil, f.failure("read", file, err)
	case info.IsDir():
		return nil, nil, errcode.Invalid("%.200q is a folder", file)
	case !info.Mode().IsRegular():
		return nil, nil, errcode.Invalid("%.200q is not a regular file", file)
	}
	opened, err := f.client.Open(file)
	return opened, info, f.failure("read", file, err)
}

// Read returns up to length bytes from offset, which counts from the end if it is negative, and margin more on each side.
func (f *Files) Read(file string, offset, length, margin int64) (Window, error) {
	opened, info, err := f.open(file)
	if err != nil {
		return Window{}, err
	}
	defer opened.Close()
	if offset < 0 {
		offset = max(info.Size()+offset, 0)
	}
	start := max(offset-margin, 0)
	var data strings.Builder
	section := io.NewSectionReader(opened, start, offset-start+length+margin)
	read, err := io.CopyBuffer(&data, section, make([]byte, min(max(info.Size()+1, packetBytes), 1<<20)))
	if err != nil {
		return Window{}, f.failure("read", file, err)
	}
	// Files in /proc and /sys give a size that is not theirs, and a log grows.
	size := start + read
	switch {
	case read == 0:
		size = min(start, info.Size())
	case read == section.Size():
		size = max(size, info.Size())
	}
	return Window{Data: data.String(), Start: min(start, size), Size: size}, nil
}

// Fetch copies a file to w.
func (f *Files) Fetch(file string, w io.Writer) error {
	opened, info, err := f.open(file)
	if err != nil {
		return err
	}
	defer opened.Close()
	written, err := opened.WriteTo(w)
	if err == nil && written < info.Size() && info.Size() > packetBytes {
		return errcode.Errorf(errcode.SSHSession, "only %d of the %d bytes of %.200q came; it may have shrunk", written, info.Size(), file)
	}
	return f.failure("read", file, err)
}

// A Replacement is new content for a file.
type Replacement struct {
	Content io.Reader
	Mode    fs.FileMode // of a new file
	// Old is the file that is replaced, whose mode and owner are kept. If it is nil, nothing is replaced.
	Old fs.FileInfo
	// Verify has the last word before the file is put in place.
	Verify func() error
}

// Store writes a temporary file beside file and renames it, so that a reader sees the old content or the new.
func (f *Files) Store(file string, r Replacement) error {
	if _, has := f.client.HasExtension("posix-rename@openssh.com"); !has && r.Old != nil {
		return errcode.Errorf(errcode.Unsupported,
			"the SFTP server of %s cannot replace a file in one step, so it was left as it is", f.host)
	}
	temp := path.Join(path.Dir(file), ".deckhand-"+rand.Text()[:12]+".part")
	opened, err := f.client.OpenFile(temp, os.O_WRONLY|os.O_CREATE|os.O_EXCL)
	if err != nil {
		return f.failure("create a file in", path.Dir(file), err)
	}
	f.temp = temp
	err = f.fill(opened, file, r)
	closeErr := opened.Close()
	if err == nil {
		err = closeErr
	}
	if err == nil {
		err = r.Verify()
	}
	if err != nil {
		if f.client.Remove(temp) == nil {
			f.temp = ""
		}
		return f.failure("write", file, err)
	}
	rename := f.client.Rename // which fails if the name is taken
	if r.Old != nil {
		rename = f.client.PosixRename
	}
	err = rename(temp, file)
	switch {
	case err == nil:
		f.temp = ""
	case !isAnswer(err):
		return errcode.Errorf(errcode.OutcomeUnknown, "the session on %s was lost as %.200q was put in place; it is whole, but old or new",
			f.host, file)
	}
	return f.failure("write", file, err)
}

func (f *Files) fill(temp *sftp.File, file string, r Replacement) error {
	if err := temp.Chmod(0o600); err != nil {
		return err
	}
	mode := r.Mode
	if r.Old != nil {
		mode = r.Old.Mode()
		if err := keepOwner(temp, file, r.Old); err != nil {
			return err
		}
	}
	if _, err := temp.ReadFromWithConcurrency(r.Content, 0); err != nil {
		return err
	}
	if err := temp.Chmod(mode); err != nil {
		return err
	}
	if _, has := f.client.HasExtension("fsync@openssh.com"); has && r.Old != nil {
		return temp.Sync() // or a crash could leave neither the old content nor the new
	}
	return nil
}

func keepOwner(temp *sftp.File, file string, old fs.FileInfo) error {
	info, err := temp.Stat()
	if err != nil {
		return err
	}
	want, _ := old.Sys().(*sftp.FileStat)
	got, _ := info.Sys().(*sftp.FileStat)
	if want == nil || got == nil || got.UID == want.UID && got.GID == want.GID {
		return nil
	}
	err = temp.Chown(int(want.UID), int(want.GID))
	if isAnswer(err) {
		return errcode.Errorf(errcode.SSHCommandFailed,
			"%.200q belongs to %d:%d, and the account cannot give a new file that owner, so it was left as it is", file, want.UID, want.GID)
	}
	return err
}

// CheckWritable refuses a file that the account could replace by a rename, but may not write.
func (f *Files) CheckWritable(file string) error {
	opened, err := f.client.OpenFile(file, os.O_WRONLY)
	if err == nil {
		return f.failure("write", file, opened.Close())
	}
	if errors.Is(err, fs.ErrPermission) || !isAnswer(err) {
		return f.failure("write", file, err)
	}
	return nil // a program that is running cannot be opened, and can be replaced
}
