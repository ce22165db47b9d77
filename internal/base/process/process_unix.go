//go:build unix

package process

import (
	"context"
	"errors"
	"os"
	"os/exec"
	"os/user"
	"runtime"
	"syscall"
)

// Command is [exec.Command]. Only on Windows does a script need more.
func Command(program string, args ...string) *exec.Cmd { return exec.Command(program, args...) }

// systemEnv is the least that a login would have set.
func systemEnv() []string {
	env := []string{"PATH=/usr/local/bin:/usr/bin:/bin"}
	if runtime.GOOS == "darwin" {
		env[0] += ":/opt/homebrew/bin"
	}
	if me, err := user.Current(); err == nil {
		env = append(env, "HOME="+me.HomeDir, "USER="+me.Username)
	}
	return env
}

// StartTree starts cmd with two extra pipes, and returns what kills it with all its children.
// The child finds the pipes at descriptors 3 and 4, so pipeFlag is not needed here.
func StartTree(cmd *exec.Cmd, reads, writes *os.File, _ string) (kill func(), err error) {
	cmd.ExtraFiles = append([]*os.File{reads, writes}, cmd.ExtraFiles...)
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	if err := cmd.Start(); err != nil {
		return nil, err
	}
	return func() { _ = syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) }, nil
}

// IsAlive reports whether a process with that id exists.
func IsAlive(pid int) bool { return !errors.Is(syscall.Kill(pid, 0), syscall.ESRCH) }

// IsLockedElsewhere takes a file's lock, unless another process has it. The lock lasts while any process has inherited the file.
func IsLockedElsewhere(file *os.File) bool {
	return errors.Is(syscall.Flock(int(file.Fd()), syscall.LOCK_EX|syscall.LOCK_NB), syscall.EWOULDBLOCK)
}

// Inherit has cmd hold a file open while it runs.
func Inherit(cmd *exec.Cmd, file *os.File) { cmd.ExtraFiles = append(cmd.ExtraFiles, file) }

// Shell runs a command line as the system's shell does. The end of ctx kills it with all its children.
func Shell(ctx context.Context, line string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, "/bin/sh", "-c", line)
	Detach(cmd)
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) }
	return cmd
}
