// Package mediafile turns the paths and URLs that a caller gives into checked files that a page can upload.
package mediafile

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/deckhand/deckhand/internal/base/errcode"
	"github.com/deckhand/deckhand/internal/command/files"
)

// A Format is known by its first bytes, never by a name.
type Format string

// The formats.
const (
	JPEG Format = "JPEG"
	PNG  Format = "PNG"
	WebP Format = "WebP"
	MP4  Format = "MP4"
	MOV  Format = "MOV"
)

// extensions has the preferred one first.
func (f Format) extensions() []string {
	if f == JPEG {
		return []string{".jpg", ".jpeg"}
	}
	return []string{"." + strings.ToLower(string(f))}
}

func formatOf(head []byte) Format {
	if len(head) >= 12 && string(head[4:8]) == "ftyp" {
		switch string(head[8:12]) {
		case "qt  ":
			return MOV
		case "heic", "heix", "mif1", "msf1", "avif", "avis", "M4A ", "M4B ": // pictures and sound in the same container
			return ""
		}
		return MP4
	}
	return map[string]Format{"image/jpeg": JPEG, "image/png": PNG, "image/webp": WebP}[http.DetectContentType(head)]
}

// A Rule is what a site takes.
type Rule struct {
	Formats   []Format
	Megabytes int64
}

func (r Rule) bytes() int64 { return r.Megabytes << 20 }

func (r Rule) tooLarge(name string) error {
	return errcode.Invalid("%s is larger than %d MB, which is the limit", name, r.Megabytes)
}

// A File has passed a rule.
type File struct {
	Path string
	// Digest is the SHA-256 of its content, in hex.
	Digest string
}

// A Workspace holds the copies and downloads of one call. Clear it afterwards.
type Workspace struct {
	Access files.Access
	dir    string
}

// Clear deletes the copies and downloads.
func (s *Workspace) Clear() {
	if s.dir != "" {
		os.RemoveAll(s.dir)
	}
}

// Get checks a file under the client's roots, or downloads an http or https URL and checks that.
func (s *Workspace) Get(ctx context.Context, source string, rule Rule) (File, error) {
	if scheme, _, isURL := strings.Cut(source, "://"); isURL {
		scheme = strings.ToLower(scheme)
		if scheme != "http" && scheme != "https" {
			return File{}, errcode.Invalid("media are paths, or http or https URLs, and not %.20q ones", scheme+":")
		}
		return s.download(ctx, source, rule)
	}
	if slices.Contains(strings.FieldsFunc(source, func(r rune) bool { return r == '/' || r == '\\' }), "..") {
		return File{}, errcode.Errorf(errcode.SecurityDeny, "%q has .. in it; give the path without", source)
	}
	path, err := s.Access.Readable(source)
	if err != nil {
		return File{}, err
	}
	file, err := os.Open(path)
	if err != nil {
		return File{}, err
	}
	defer file.Close()
	name := fmt.Sprintf("%q", source)
	if info, err := file.Stat(); err == nil && info.Size() > rule.bytes() {
		return File{}, rule.tooLarge(name)
	}
	return s.take(file, name, path, rule)
}

// take reads content to its end. It makes a copy unless path holds it under a fitting name, since pages go by the name.
func (s *Workspace) take(content io.Reader, name, path string, rule Rule) (_ File, err error) {
	head := make([]byte, 512)
	n, err := io.ReadFull(content, head)
	if err != nil && !errors.Is(err, io.EOF) && !errors.Is(err, io.ErrUnexpectedEOF) {
		return File{}, err
	}
	format := formatOf(head[:n])
	if !slices.Contains(rule.Formats, format) {
		return File{}, errcode.Invalid("%s is none of %v, to judge by its content; convert it", name, rule.Formats)
	}
	digest := sha256.New()
	var into io.Writer = digest
	if !slices.Contains(format.extensions(), strings.ToLower(filepath.Ext(path))) {
		var copied *os.File
		copied, err = s.create(format)
		if err != nil {
			return File{}, err
		}
		defer func() { err = errors.Join(err, copied.Close()) }()
		into, path = io.MultiWriter(digest, copied), copied.Name()
	}
	size, err := io.Copy(into, io.LimitReader(io.MultiReader(strings.NewReader(string(head[:n])), content), rule.bytes()+1))
	if size > rule.bytes() {
		return File{}, rule.tooLarge(name)
	}
	return File{Path: path, Digest: hex.EncodeToString(digest.Sum(nil))}, err
}

func (s *Workspace) create(format Format) (_ *os.File, err error) {
	if s.dir == "" {
		s.dir, err = os.MkdirTemp("", "deckhand-media-")
		if err != nil {
			return nil, err
		}
	}
	return os.CreateTemp(s.dir, "*"+format.extensions()[0])
}
