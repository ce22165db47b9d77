package session

import (
	"fmt"
	"sync"
)

const maxNotices = 10

// notices are the lines for a session's next reply, about what happened between calls.
type notices struct {
	noticesMu sync.Mutex
	lines     []string
}

func (n *notices) announce(format string, args ...any) {
	n.noticesMu.Lock()
	defer n.noticesMu.Unlock()
	if len(n.lines) < maxNotices {
		n.lines = append(n.lines, fmt.Sprintf(format, args...))
	}
}

func (n *notices) takeNotices() []string {
	n.noticesMu.Lock()
	defer n.noticesMu.Unlock()
	lines := n.lines
	n.lines = nil
	return lines
}
