package process

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"sync"
	"syscall"
	"unsafe"

	"golang.org/x/sys/windows"
)

// Command is [exec.Command] for a program that may be a batch file.
func Command(program string, args ...string) *exec.Cmd {
	if !isBatchFile(runtime.GOOS, program) {
		return exec.Command(program, args...)
	}
	cmd := exec.Command(interpreter())
	line, err := batchLine(program, args)
	attributes(cmd).CmdLine, cmd.Err = line, cmp.Or(err, cmd.Err)
	return cmd
}

// interpreter is cmd.exe, which a client's PATH may not lead to.
func interpreter() string {
	dir, _ := windows.GetSystemDirectory() // without it, the PATH is searched
	return filepath.Join(dir, "cmd.exe")
}

// systemEnv is what the user's programs get at login.
func systemEnv() []string {
	var token windows.Token
	if windows.OpenProcessToken(windows.CurrentProcess(), windows.TOKEN_QUERY|windows.TOKEN_DUPLICATE, &token) != nil {
		return nil
	}
	defer token.Close()
	env, _ := token.Environ(false) // without it, the client's variables must do
	return env
}

// StartTree starts cmd with two extra pipes, and returns what kills it with all its children.
// The child is told the pipes' handles through pipeFlag. Its job object also ends it if we die.
func StartTree(cmd *exec.Cmd, reads, writes *os.File, pipeFlag string) (kill func(), err error) {
	handles := []syscall.Handle{syscall.Handle(reads.Fd()), syscall.Handle(writes.Fd())}
	for _, handle := range handles {
		if err := syscall.SetHandleInformation(handle, syscall.HANDLE_FLAG_INHERIT, syscall.HANDLE_FLAG_INHERIT); err != nil {
			return nil, err
		}
	}
	cmd.Args = append(cmd.Args, fmt.Sprintf("%s=%d,%d", pipeFlag, handles[0], handles[1]))
	attributes(cmd).AdditionalInheritedHandles = handles
	HideConsole(cmd)
	if err := cmd.Start(); err != nil {
		return nil, err
	}
	job, err := confine(cmd.Process)
	if err != nil {
		return nil, errors.Join(err, cmd.Process.Kill(), cmd.Wait())
	}
	return sync.OnceFunc(func() { _ = windows.CloseHandle(job) }), nil
}

func confine(child *os.Process) (windows.Handle, error) {
	job, err := windows.CreateJobObject(nil, nil)
	if err != nil {
		return 0, err
	}
	var limits windows.JOBOBJECT_EXTENDED_LIMIT_INFORMATION
	limits.BasicLimitInformation.LimitFlags = windows.JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE
	_, err = windows.SetInformationJobObject(job, windows.JobObjectExtendedLimitInformation,
		uintptr(unsafe.Pointer(&limits)), uint32(unsafe.Sizeof(limits)))
	var assigned error
	err = errors.Join(err, child.WithHandle(func(handle uintptr) {
		assigned = windows.AssignProcessToJobObject(job, windows.Handle(handle))
	}))
	err = errors.Join(err, assigned)
	if err != nil {
		return 0, errors.Join(err, windows.CloseHandle(job))
	}
	return job, nil
}

// IsAlive reports whether a process with that id exists.
func IsAlive(pid int) bool {
	handle, err := windows.OpenProcess(windows.PROCESS_QUERY_LIMITED_INFORMATION, false, uint32(pid))
	if err != nil {
		return errors.Is(err, windows.ERROR_ACCESS_DENIED)
	}
	defer windows.CloseHandle(handle) //nolint:errcheck // it was only read
	// One that has exited keeps its id while anyone holds a handle to it.
	const stillActive = 259
	var code uint32
	return windows.GetExitCodeProcess(handle, &code) != nil || code == stillActive
}

// IsLockedElsewhere is false, since no child that [StartTree] started outlives its parent here.
func IsLockedElsewhere(*os.File) bool { return false }

// Inherit has nothing to do, for the same reason.
func Inherit(*exec.Cmd, *os.File) {}

// Shell runs a command line as the system's shell does, which has its own rules for quotes.
func Shell(ctx context.Context, line string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, interpreter())
	cmd.SysProcAttr = &syscall.SysProcAttr{CmdLine: `cmd.exe /d /s /c "` + line + `"`, HideWindow: true}
	return cmd
}
