//go:build unix

package store

import "os"

// IsPrivate reports whether other users are kept out of the home.
func (h Home) IsPrivate() (bool, error) {
	info, err := os.Stat(string(h))
	return err == nil && info.Mode().Perm()&0o077 == 0, err
}

// MakePrivate keeps them out.
func (h Home) MakePrivate() error { return os.Chmod(string(h), 0o700) }

func makePrivateDir(path string) error { return os.MkdirAll(path, 0o700) }
