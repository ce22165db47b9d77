package testkit

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"
)

const maxTraceLines = 150

// readLog splits the user's deckhand.log into its CDP trace and the rest.
func (u *User) readLog() (rest string, trace []string) {
	var others strings.Builder
	for _, name := range []string{"deckhand.log.1", "deckhand.log"} {
		log, _ := os.ReadFile(filepath.Join(u.Home, name)) // there may be none
		for line := range strings.Lines(string(log)) {
			if strings.Contains(line, `"msg":"cdp `) {
				trace = append(trace, line)
			} else {
				others.WriteString(line)
			}
		}
	}
	return others.String(), trace
}

// printTrace prints the last CDP messages between deckhand and its browsers.
func (u *User) printTrace() {
	_, trace := u.readLog()
	if len(trace) == 0 {
		return
	}
	last := trace[max(0, len(trace)-maxTraceLines):]
	var out strings.Builder
	for _, line := range last {
		var entry struct {
			Time                      time.Time
			Msg, Target, Method, Data string
			ID                        json.Number
		}
		if json.Unmarshal([]byte(line), &entry) != nil {
			continue // the daemon is still writing it
		}
		fmt.Fprintf(&out, "%s %-6s %4s %-8s %s %s\n",
			entry.Time.Format("15:04:05.000"), strings.TrimPrefix(entry.Msg, "cdp "), entry.ID, entry.Target, entry.Method, entry.Data)
	}
	u.T.Logf("the last %d of %d CDP messages:\n%s", len(last), len(trace), out.String())
}
