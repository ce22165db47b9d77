package store

import (
	"errors"
	"os"
	"path/filepath"
	"sync"
)

// A Log is a file that only grows at its end. It is opened for each write, so that several
// processes can share it and it can be moved away at any time.
type Log struct {
	Path string
	// Limit is the size at which the file becomes Path.1, replacing the last one. Zero keeps all.
	Limit int64

	mu sync.Mutex
}

func (l *Log) Write(line []byte) (int, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.Limit > 0 {
		if info, err := os.Stat(l.Path); err == nil && info.Size() > l.Limit {
			_ = os.Rename(l.Path, l.Path+".1") // if it fails, the log only grows on
		}
	}
	file, err := l.open()
	if errors.Is(err, os.ErrNotExist) && makePrivateDir(filepath.Dir(l.Path)) == nil {
		file, err = l.open()
	}
	if err != nil {
		return 0, err
	}
	n, err := file.Write(line)
	if err != nil && n > 0 {
		// On a full disk, half a line would spoil the next one too.
		if info, unknown := file.Stat(); unknown == nil {
			_ = os.Truncate(l.Path, info.Size()-int64(n))
		}
	}
	return n, errors.Join(err, file.Close())
}

func (l *Log) open() (*os.File, error) {
	return os.OpenFile(l.Path, os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o600)
}
