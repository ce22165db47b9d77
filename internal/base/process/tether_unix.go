//go:build unix

package process

import (
	"errors"
	"os/exec"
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
