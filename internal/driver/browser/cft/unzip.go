package cft

import (
	"archive/zip"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
)

const maxUnpackedSize = 4 << 30

// unzip keeps the modes and the links, which a macOS bundle needs. The reader checks each file's size and checksum.
func unzip(archive, dir string) error {
	reader, err := zip.OpenReader(archive)
	if err != nil {
		return err
	}
	defer reader.Close()
	root, err := os.OpenRoot(dir) // no name or link leads a write out of it
	if err != nil {
		return err
	}
	defer root.Close()
	left := uint64(maxUnpackedSize)
	for _, file := range reader.File {
		if file.UncompressedSize64 > left {
			return fmt.Errorf("it holds more than the limit of %d GB", maxUnpackedSize>>30)
		}
		left -= file.UncompressedSize64
		if err := extract(root, file); err != nil {
			return err
		}
	}
	return nil
}

func extract(root *os.Root, file *zip.File) error {
	name := path.Clean(file.Name)
	if file.Mode().IsDir() {
		return root.MkdirAll(name, 0o755)
	}
	if err := root.MkdirAll(path.Dir(name), 0o755); err != nil {
		return err
	}
	content, err := file.Open()
	if err != nil {
		return err
	}
	defer content.Close()
	if file.Mode()&fs.ModeSymlink != 0 {
		target, err := io.ReadAll(io.LimitReader(content, 4<<10))
		if err != nil {
			return err
		}
		if path.IsAbs(string(target)) || !filepath.IsLocal(path.Join(path.Dir(name), string(target))) {
			return fmt.Errorf("the link %q leads out of the archive", name)
		}
		return root.Symlink(string(target), name)
	}
	out, err := root.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o644|file.Mode().Perm()&0o111)
	if err != nil {
		return err
	}
	_, err = io.Copy(out, content)
	return errors.Join(err, out.Close())
}
