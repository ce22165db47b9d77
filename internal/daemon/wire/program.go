package wire

import (
	"hash/crc32"
	"io"
	"os"
	"runtime"
)

// A Program identifies an executable by its content, since a rebuild keeps the version and a copy changes the path.
type Program struct {
	Path     string `json:"path"`
	Size     int64  `json:"size"`
	Modified int64  `json:"modified"` // in Unix nanoseconds
	Checksum uint32 `json:"checksum"`
}

// RunningProgram describes the executable of this process. It is zero if that cannot be read.
func RunningProgram() Program {
	path, err := os.Executable()
	if err != nil {
		return Program{}
	}
	image := path
	if runtime.GOOS == "linux" {
		image = "/proc/self/exe" // still ours if the file was replaced a moment ago
	}
	info, err := os.Stat(image)
	if err != nil {
		return Program{}
	}
	sum, err := checksum(image)
	if err != nil {
		return Program{}
	}
	return Program{Path: path, Size: info.Size(), Modified: info.ModTime().UnixNano(), Checksum: sum}
}

// IsOutdated reports whether a daemon that this process started now would be another program than p.
// It looks at the file and not at this process, so a client from before an upgrade accepts the new daemon.
func (p Program) IsOutdated() bool {
	path, err := os.Executable()
	if err != nil {
		return false
	}
	info, err := os.Stat(path)
	switch {
	case err != nil:
		return false
	case info.Size() == p.Size && path == p.Path && info.ModTime().UnixNano() == p.Modified:
		return false
	}
	sum, err := checksum(path)
	return err == nil && (sum != p.Checksum || info.Size() != p.Size)
}

// checksum is a CRC because a second copy of the program computes it on every call, and it guards against no attacker.
func checksum(path string) (uint32, error) {
	file, err := os.Open(path)
	if err != nil {
		return 0, err
	}
	defer file.Close()
	hash := crc32.NewIEEE()
	_, err = io.Copy(hash, file)
	return hash.Sum32(), err
}
