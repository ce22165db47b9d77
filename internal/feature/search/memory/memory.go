// Package memory keeps pages after they are closed: a folder for each owner, and a file for each address.
package memory

import (
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/deckhand/deckhand/internal/base/store"
	"github.com/deckhand/deckhand/internal/feature/search/index"
)

const (
	// Lifetime is how long a page is kept after its last visit.
	Lifetime = 30 * 24 * time.Hour
	// Beyond either of an owner's limits, the oldest pages go.
	maxPages  = 5000
	maxBytes  = 256 << 20
	maxVisits = 30
	// Of the readings within this time, only the first and the last are kept as visits.
	visitLength   = 30 * time.Minute
	formatVersion = 1
)

// A Record is a page as it was last read, with the times of the visits to it, oldest first.
type Record struct {
	Page   *index.Page
	Visits []time.Time
}

// Last is the time of the latest visit.
func (r Record) Last() time.Time { return r.Visits[len(r.Visits)-1] }

// A Period includes its start, but not its end. A zero time leaves that side open.
type Period struct{ Since, Before time.Time }

// HoldsAny reports whether one of the times lies in the period.
func (p Period) HoldsAny(times []time.Time) bool {
	return slices.ContainsFunc(times, func(t time.Time) bool { return !t.Before(p.Since) && (p.Before.IsZero() || t.Before(p.Before)) })
}

type stored struct {
	Version  int                      `json:"version"`
	URL      string                   `json:"url"`
	Title    string                   `json:"title"`
	Visits   []time.Time              `json:"visits"`
	Passages []string                 `json:"passages"`
	Vectors  map[string]storedVectors `json:"vectors,omitempty"`
}

type storedVectors struct {
	Rows   []byte    `json:"rows"`
	Scales []float32 `json:"scales"`
}

// A Store is the files, and what it has read of them. The files decide, since another process may change them.
// A file's time of modification is set to its last visit, so that it can expire unread.
type Store struct {
	Home store.Home

	mu     sync.Mutex
	loaded map[string]loaded // by path
}

type loaded struct {
	Record
	info fs.FileInfo
}

const folder = "remembered"

func (s *Store) pathOf(owner, url string) string {
	sum := sha256.Sum256([]byte(url))
	return s.Home.Path(folder, owner, hex.EncodeToString(sum[:16])+".json")
}

// Find returns the page that is remembered for an address, or nil.
func (s *Store) Find(owner, url string) *index.Page {
	s.mu.Lock()
	defer s.mu.Unlock()
	record, _ := s.read(s.pathOf(owner, url))
	return record.Page
}

// Remember stores a page in place of any earlier reading of its address.
func (s *Store) Remember(owner string, page *index.Page, at time.Time) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	path := s.pathOf(owner, page.URL)
	record, _ := s.read(path) // one that cannot be read is replaced
	visits := record.Visits
	if n := len(visits); n > 1 && at.Sub(visits[n-2]) < visitLength {
		visits = visits[:n-1]
	}
	visits = append(slices.Clone(visits), at)
	return s.write(path, Record{page, visits[max(len(visits)-maxVisits, 0):]})
}

// SaveVectors stores those that a page has gained, unless it was forgotten or replaced meanwhile.
func (s *Store) SaveVectors(owner string, page *index.Page) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	path := s.pathOf(owner, page.URL)
	if record, _ := s.read(path); page.Equal(record.Page) {
		return s.write(path, Record{page, record.Visits})
	}
	return nil
}

// All returns an owner's pages, the latest first, and counts the files that cannot be read.
func (s *Store) All(owner string) (records []Record, unreadable int, err error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	paths, err := s.current(owner)
	for _, path := range paths {
		if record, err := s.read(path); err != nil {
			unreadable++
		} else if record.Page != nil {
			records = append(records, record)
		}
	}
	return records, unreadable, err
}

// Forget deletes those of an owner's pages that match, or with a nil matches all of them, and counts them.
func (s *Store) Forget(owner string, matches func(Record) bool) (count int, err error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	paths, err := s.current(owner)
	for _, path := range paths {
		if matches != nil {
			if record, _ := s.read(path); record.Page == nil || !matches(record) {
				continue
			}
		}
		if err := s.remove(path); err != nil {
			return count, err
		}
		count++
	}
	if matches == nil && err == nil {
		err = os.RemoveAll(s.Home.Path(folder, owner)) // with any file that a crash left half written
	}
	return count, err
}

// Owners lists those that have a folder.
func (s *Store) Owners() (owners []string, err error) {
	entries, err := readDir(s.Home.Path(folder))
	for _, entry := range entries {
		if entry.IsDir() {
			owners = append(owners, entry.Name())
		}
	}
	return owners, err
}

// Expire deletes everyone's pages that are too old, or too many.
func (s *Store) Expire() error {
	s.mu.Lock()
	defer s.mu.Unlock()
	owners, err := s.Owners()
	for _, owner := range owners {
		_, failure := s.current(owner)
		err = errors.Join(err, failure)
	}
	return err
}

// current deletes an owner's files that have expired, and lists the rest, the latest first.
func (s *Store) current(owner string) (paths []string, err error) {
	entries, err := readDir(s.Home.Path(folder, owner))
	var files []fs.FileInfo
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil {
			files = append(files, info)
		}
	}
	slices.SortFunc(files, func(a, b fs.FileInfo) int { return b.ModTime().Compare(a.ModTime()) })
	var bytes int64
	for _, info := range files {
		bytes += info.Size()
		path := s.Home.Path(folder, owner, info.Name())
		if len(paths) == maxPages || bytes > maxBytes || time.Since(info.ModTime()) > Lifetime {
			err = errors.Join(err, s.remove(path))
		} else if strings.HasSuffix(path, ".json") {
			paths = append(paths, path)
		}
	}
	return paths, err
}

func readDir(path string) ([]fs.DirEntry, error) {
	entries, err := os.ReadDir(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	return entries, err
}

func (s *Store) remove(path string) error {
	delete(s.loaded, path)
	if err := os.Remove(path); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}

// read returns a record with no page if there is no file, or if that has expired.
func (s *Store) read(path string) (Record, error) {
	info, err := os.Stat(path)
	if errors.Is(err, fs.ErrNotExist) {
		return Record{}, s.remove(path)
	} else if err != nil {
		return Record{}, err
	}
	if known, is := s.loaded[path]; is && known.info.Size() == info.Size() && known.info.ModTime().Equal(info.ModTime()) {
		return known.Record, nil
	}
	var file stored
	if _, err := store.ReadJSON(path, formatVersion, &file); err != nil {
		return Record{}, err
	}
	if len(file.Visits) == 0 {
		return Record{}, errors.New(filepath.Base(path) + " is damaged")
	}
	record := Record{index.PageOf(file.URL, file.Title, file.Passages), file.Visits}
	if time.Since(record.Last()) > Lifetime { // a copy of the home has newer files than pages
		return Record{}, s.remove(path)
	}
	for model, v := range file.Vectors {
		record.Page.Restore(model, index.Vectors{Rows: recast[int8](v.Rows), Scales: v.Scales})
	}
	s.keep(path, record, info)
	return record, nil
}

func (s *Store) write(path string, record Record) error {
	page := record.Page
	file := stored{formatVersion, page.URL, page.Title, record.Visits, page.Passages, map[string]storedVectors{}}
	for model, v := range page.Vectors() {
		file.Vectors[model] = storedVectors{recast[byte](v.Rows), v.Scales}
	}
	if err := store.WriteJSON(path, file); err != nil {
		return err
	}
	if err := os.Chtimes(path, time.Time{}, record.Last()); err != nil {
		return err
	}
	info, err := os.Stat(path)
	if err == nil {
		s.keep(path, record, info)
	}
	return err
}

func (s *Store) keep(path string, record Record, info fs.FileInfo) {
	if s.loaded == nil {
		s.loaded = map[string]loaded{}
	}
	s.loaded[path] = loaded{record, info}
}

// recast is needed because JSON has a compact form only for unsigned bytes.
func recast[To, From int8 | byte](values []From) []To {
	out := make([]To, len(values))
	for i, value := range values {
		out[i] = To(value)
	}
	return out
}
