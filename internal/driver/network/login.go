package network

import (
	"context"
	"net/url"
	"slices"
	"time"
)

// silentTime is how long a request must have had no response before it may be waiting for a login.
const silentTime = 300 * time.Millisecond

// TakeSilent returns the address of the newest request that has had no response for a while, or "". Each is considered once.
func (m *Monitor) TakeSilent() (address string) {
	m.mu.Lock()
	defer m.mu.Unlock()
	var newest time.Time
	for id, r := range m.silent {
		if time.Since(r.began) > silentTime {
			delete(m.silent, id)
			if r.began.After(newest) {
				address, newest = r.url, r.began
			}
		}
	}
	return address
}

type silentRequest struct {
	url   string
	began time.Time
}

// followSilent runs under the lock.
func (m *Monitor) followSilent(stage Stage, r Request) {
	switch {
	case stage == Sent && r.Doc != nil && len(m.silent) < maxOpen:
		m.silent[r.id] = silentRequest{r.URL, time.Now()}
	case stage == Responded, stage == Ended:
		delete(m.silent, r.id)
	}
}

// CancelLogins has the later requests to an address's origin get its 401 response, in place of the browser's prompt.
func (m *Monitor) CancelLogins(ctx context.Context, address string) error {
	parsed, err := url.Parse(address)
	if err != nil {
		return err
	}
	pattern := parsed.Scheme + "://" + parsed.Host + "/*"
	m.Traffic.changeRules(func(r *rules) {
		if !slices.Contains(r.logins, pattern) {
			r.logins = append(r.logins, pattern)
		}
	})
	return m.Reroute(ctx)
}
