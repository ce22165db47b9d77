package store

import (
	"io/fs"
	"os"
	"sync"
)

// Cached keeps what was read from a file until that changes, whichever process changes it.
// The zero value is ready to use.
type Cached[T any] struct {
	mu    sync.Mutex
	info  fs.FileInfo
	value T
}

// Load costs one stat while the file stays the same. With no file, the value is zero.
func (c *Cached[T]) Load(path string, read func() T) (value T) {
	info, err := os.Stat(path)
	if err != nil {
		return value
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	if !IsUnchanged(c.info, info) {
		c.info, c.value = info, read()
	}
	return c.value
}

// IsUnchanged compares two stats of a file. Each is nil if the file was missing.
func IsUnchanged(before, now fs.FileInfo) bool {
	if before == nil || now == nil {
		return before == nil && now == nil
	}
	return os.SameFile(before, now) && before.ModTime().Equal(now.ModTime()) && before.Size() == now.Size()
}
