package source

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"

	"github.com/deckhand/deckhand/internal/base/textfile"
)

const (
	maxUnpackedSize = 100 << 20
	maxEntries      = 10_000
	maxPathDepth    = 32
)

type budget struct {
	bytes   int64
	entries int
}

func newBudget() *budget { return &budget{maxUnpackedSize, maxEntries} }

func (b *budget) spend(size int64) error {
	b.entries--
	if b.entries < 0 {
		return fmt.Errorf("it holds more than %d files", maxEntries)
	}
	if size < 0 || size > b.bytes {
		return fmt.Errorf("it holds more than %d MB", maxUnpackedSize>>20)
	}
	b.bytes -= size
	return nil
}

// Unpack writes the files of a zip, tar or gzipped tar into dir, and nowhere else.
func Unpack(data []byte, dir string) error {
	root, err := os.OpenRoot(dir)
	if err != nil {
		return err
	}
	defer root.Close()
	u := unpacker{root, newBudget()}
	const tarMagicAt = 257
	switch {
	case bytes.HasPrefix(data, []byte("PK")):
		return u.zip(data)
	case bytes.HasPrefix(data, []byte("\x1f\x8b")):
		unzipped, err := gzip.NewReader(bytes.NewReader(data))
		if err != nil {
			return err
		}
		// Headers and padding count against no file's size.
		return u.tar(io.LimitReader(unzipped, 2*maxUnpackedSize))
	case bytes.HasPrefix(data[min(len(data), tarMagicAt):], []byte("ustar")):
		return u.tar(bytes.NewReader(data))
	}
	return errors.New("it is no zip, tar or tar.gz archive")
}

type unpacker struct {
	root *os.Root
	left *budget
}

func (u unpacker) zip(data []byte) error {
	archive, err := zip.NewReader(bytes.NewReader(data), int64(len(data)))
	if err != nil && !errors.Is(err, zip.ErrInsecurePath) { // write names the path
		return err
	}
	for _, file := range archive.File {
		content, err := file.Open()
		if err == nil {
			err = errors.Join(u.write(file.Name, file.Mode(), int64(file.UncompressedSize64), content), content.Close())
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (u unpacker) tar(from io.Reader) error {
	for archive := tar.NewReader(from); ; {
		header, err := archive.Next()
		switch {
		case errors.Is(err, io.EOF):
			return nil
		case err != nil && !errors.Is(err, tar.ErrInsecurePath):
			return err
		case header.Typeflag == tar.TypeXGlobalHeader:
			err = u.left.spend(0)
		case header.Typeflag == tar.TypeLink:
			err = u.write(header.Name, fs.ModeSymlink, 0, archive)
		default:
			err = u.write(header.Name, header.FileInfo().Mode(), header.Size, archive)
		}
		if err != nil {
			return err
		}
	}
}

// write relies on both readers to give no more than the size that an entry declares.
func (u unpacker) write(name string, mode fs.FileMode, size int64, content io.Reader) error {
	clean := path.Clean(strings.ReplaceAll(name, `\`, "/"))
	err := u.left.spend(size)
	switch {
	case err != nil:
		return err
	case !filepath.IsLocal(clean):
		return fmt.Errorf("its entry %.100q would be written outside the plugin's folder", name)
	case strings.Count(clean, "/") > maxPathDepth:
		return fmt.Errorf("its folders nest more than %d deep", maxPathDepth)
	case mode.IsDir(), strings.HasPrefix(clean, "__MACOSX/"), strings.HasPrefix(path.Base(clean), "._"):
		return nil
	case !mode.IsRegular():
		return fmt.Errorf("its entry %.100q is a link or a device, and a plugin may hold only files", name)
	}
	err = u.root.MkdirAll(path.Dir(clean), 0o700)
	var file *os.File
	if err == nil {
		file, err = u.root.OpenFile(clean, os.O_WRONLY|os.O_CREATE|os.O_TRUNC, 0o600)
	}
	if err == nil {
		_, err = io.Copy(file, content)
		err = errors.Join(err, file.Close())
	}
	if err != nil {
		return fmt.Errorf("its entry %.100q: %w", name, textfile.Cause(err))
	}
	return nil
}
