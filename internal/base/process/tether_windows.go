package process

import (
	"errors"
	"os"
	"os/exec"
	"sync"

	"golang.org/x/sys/windows"
)

// StartTethered starts cmd so that neither it nor its children outlive this process, even if that is
// killed. Windows has no way to request an end, so ask and kill both end them.
func StartTethered(cmd *exec.Cmd) (ask, kill func(), err error) {
	HideConsole(cmd)
	if err := cmd.Start(); err != nil {
		return nil, nil, err
	}
	job, err := confine(cmd.Process)
	if err != nil {
		return nil, nil, errors.Join(err, cmd.Process.Kill(), cmd.Wait())
	}
	kill = sync.OnceFunc(func() { _ = windows.CloseHandle(job) })
	return kill, kill, nil
}

// KillWithUs has nothing to do, since the job object of a tree from [StartTree] ends it with this process.
func KillWithUs(*exec.Cmd, *os.File) (release func(), err error) { return func() {}, nil }
