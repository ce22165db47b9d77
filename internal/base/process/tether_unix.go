//go:build unix

package process

import (
	"errors"
	"os"
	"os/exec"
	"strconv"
	"sync"
	"syscall"
)

// watchdog ends its process group once its input closes, which it does however we die.
const watchdog = `trap '' TERM; read _; kill -s TERM 0; sleep 2; kill -s KILL 0`

// StartTethered starts cmd so that neither it nor its children outlive this process, even if that is
// killed. ask requests a graceful exit; kill forces one, and must always be called.
func StartTethered(cmd *exec.Cmd) (ask, kill func(), err error) {
	guard := exec.Command("/bin/sh", "-c", watchdog)
	guard.Env, guard.SysProcAttr = []string{"PATH=/usr/bin:/bin"}, &syscall.SysProcAttr{Setpgid: true}
	lifeline, err := guard.StdinPipe()
	if err != nil {
		return nil, nil, err
	}
	if err := guard.Start(); err != nil {
		return nil, nil, errors.New("cannot start /bin/sh to watch over it")
	}
	kill = sync.OnceFunc(func() {
		_ = syscall.Kill(-guard.Process.Pid, syscall.SIGKILL)
		_ = guard.Wait()
	})
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true, Pgid: guard.Process.Pid}
	if err := cmd.Start(); err != nil {
		kill()
		return nil, nil, err
	}
	return func() { _ = lifeline.Close() }, kill, nil
}

// KillWithUs kills a tree from [StartTree] if this process dies before release is called. It keeps a pipe open until then,
// so that the tree never sees its end.
func KillWithUs(cmd *exec.Cmd, pipe *os.File) (release func(), err error) {
	guard := exec.Command("/bin/sh", "-c", `read _ || kill -s KILL -- -$0`, strconv.Itoa(cmd.Process.Pid))
	guard.Env, guard.SysProcAttr = []string{"PATH=/usr/bin:/bin"}, &syscall.SysProcAttr{Setpgid: true}
	guard.ExtraFiles = []*os.File{pipe}
	lifeline, err := guard.StdinPipe()
	if err != nil {
		return nil, err
	}
	if err := guard.Start(); err != nil {
		return nil, errors.New("cannot start /bin/sh to watch over it")
	}
	return func() {
		_, _ = lifeline.Write([]byte("\n")) // it fails only if the guard has gone already
		_ = guard.Wait()
	}, nil
}
