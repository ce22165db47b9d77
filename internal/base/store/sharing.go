package store

import (
	"errors"
	"os"
	"runtime"
	"syscall"
	"time"
)

// sharingTimeout is how long a reader or a virus scanner may keep a file from us.
const sharingTimeout = 2 * time.Second

// Rename is [os.Rename] that outwaits another process's hold on either file.
func Rename(from, to string) error {
	return whileHeld(runtime.GOOS, sharingTimeout, func() error { return os.Rename(from, to) })
}

// readFile is [os.ReadFile] that outwaits a rename onto the file.
func readFile(path string) (data []byte, err error) {
	err = whileHeld(runtime.GOOS, sharingTimeout, func() error {
		data, err = os.ReadFile(path)
		return err
	})
	return data, err
}

// whileHeld repeats an operation that Windows refuses because the file is open elsewhere. It offers no way to wait for that.
func whileHeld(system string, timeout time.Duration, operation func() error) error {
	const accessDenied, sharingViolation = syscall.Errno(5), syscall.Errno(32)
	deadline := time.Now().Add(timeout)
	for pause := time.Millisecond; ; pause = min(2*pause, 100*time.Millisecond) {
		err := operation()
		isHeld := system == "windows" && (errors.Is(err, accessDenied) || errors.Is(err, sharingViolation))
		if !isHeld || time.Now().After(deadline) {
			return err
		}
		time.Sleep(pause)
	}
}
