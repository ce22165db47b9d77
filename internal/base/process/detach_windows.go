package process

import (
	"errors"
	"os"
	"os/exec"
	"syscall"

	"golang.org/x/sys/windows"
)

const respawnArgument = "--respawn"

func attributes(cmd *exec.Cmd) *syscall.SysProcAttr {
	if cmd.SysProcAttr == nil {
		cmd.SysProcAttr = &syscall.SysProcAttr{}
	}
	return cmd.SysProcAttr
}

// Detach makes cmd outlive its parent's console.
func Detach(cmd *exec.Cmd) {
	attributes(cmd).CreationFlags |= windows.DETACHED_PROCESS | windows.CREATE_NEW_PROCESS_GROUP
}

// HideConsole gives cmd a console with no window. It would otherwise get a visible one whenever we have none.
func HideConsole(cmd *exec.Cmd) { attributes(cmd).CreationFlags |= windows.CREATE_NO_WINDOW }

// StartDaemon starts cmd, which runs this program, so that it outlives us and whatever ends us. Agent programs end their
// children with a job object, which it leaves if it may, or with `taskkill /T`, which follows parents and so stops at
// a middle process that has exited. The program must call [Respawn] first of all.
func StartDaemon(cmd *exec.Cmd) error {
	run := func(flags uint32) error {
		middle := exec.Command(cmd.Path, append([]string{respawnArgument}, cmd.Args[1:]...)...)
		middle.Dir, middle.Env, middle.Stdout, middle.Stderr = cmd.Dir, cmd.Env, cmd.Stdout, cmd.Stderr
		attributes(middle).CreationFlags = flags
		Detach(middle)
		if err := middle.Start(); err != nil {
			return err
		}
		_ = middle.Wait() // it tells of a failure on the daemon's output
		return nil
	}
	err := run(windows.CREATE_BREAKAWAY_FROM_JOB)
	if errors.Is(err, windows.ERROR_ACCESS_DENIED) {
		return run(0)
	}
	return err
}

// Respawn starts the daemon if args, the program's own, are those of the middle process, which must then exit.
func Respawn(args []string) (isMiddle bool, err error) {
	if len(args) == 0 || args[0] != respawnArgument {
		return false, nil
	}
	self, err := os.Executable()
	if err != nil {
		return true, err
	}
	daemon := exec.Command(self, args[1:]...)
	daemon.Stdout, daemon.Stderr = os.Stdout, os.Stderr
	HideConsole(daemon) // its children share that console, so none of them opens a window
	return true, daemon.Start()
}
