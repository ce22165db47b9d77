//go:build unix

package process

import (
	"os/exec"
	"syscall"
)

// Detach makes cmd outlive its parent's terminal and process group.
func Detach(cmd *exec.Cmd) { cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true} }

// StartDaemon starts cmd, which runs this program, so that it outlives us and whatever ends us.
func StartDaemon(cmd *exec.Cmd) error {
	Detach(cmd)
	if err := cmd.Start(); err != nil {
		return err
	}
	go func() { _ = cmd.Wait() }() // a long-lived parent would otherwise keep a zombie
	return nil
}

// Respawn has nothing to do, since [StartDaemon] needs no middle process here.
func Respawn([]string) (isMiddle bool, err error) { return false, nil }

// HideConsole has nothing to do, since only Windows opens a window for a console program.
func HideConsole(*exec.Cmd) {}
