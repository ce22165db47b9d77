package testkit

import (
	"bufio"
	"os"
	"os/exec"
	"strings"
	"testing"
)

// Display starts an X server, and returns the variable that names it.
func Display(t testing.TB) string {
	cmd := exec.Command("Xvfb", "-displayfd", "1", "-nolisten", "tcp")
	output, _ := cmd.StdoutPipe()
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _, _ = cmd.Process.Signal(os.Interrupt), cmd.Wait() })
	number, _ := bufio.NewReader(output).ReadString('\n')
	return "DISPLAY=:" + strings.TrimSpace(number)
}
