package testkit

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
)

// DaemonPID is the process of the user's running daemon.
func (u *User) DaemonPID() int {
	u.T.Helper()
	var record struct{ PID int }
	data, _ := os.ReadFile(filepath.Join(u.Home, "daemon.json"))
	if err := json.Unmarshal(data, &record); err != nil || record.PID == 0 {
		u.T.Fatalf("no daemon is on record: %v", err)
	}
	return record.PID
}

// BrowserProcesses lists those of a daemon's browsers whose command line holds mark, or with "main", their first processes.
func (u *User) BrowserProcesses(daemon int, mark string) (pids []int) {
	paths, _ := filepath.Glob("/proc/[0-9]*/cmdline")
	for _, path := range paths {
		data, _ := os.ReadFile(path)
		line := string(data)
		isMain := !strings.Contains(line, "--type=") && strings.Contains(line, "--remote-debugging-pipe")
		isMarked := mark == "main" && isMain || mark != "main" && strings.Contains(line, mark)
		isOurs := strings.Contains(line, fmt.Sprintf("deckhand-browser-%d-", daemon)) || strings.Contains(line, "--user-data-dir="+u.Home)
		if isMarked && isOurs {
			pid, _ := strconv.Atoi(filepath.Base(filepath.Dir(path)))
			pids = append(pids, pid)
		}
	}
	return pids
}

// ShortTempDir is a temporary folder whose path leaves room for a socket's name.
func ShortTempDir(t testing.TB) string {
	dir, err := os.MkdirTemp("", "t")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { os.RemoveAll(dir) })
	return dir
}
