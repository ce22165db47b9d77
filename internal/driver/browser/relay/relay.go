// Package relay joins the extension to engines. The browser starts this program as the extension's native
// messaging host, which listens on a socket that only the user can open. An engine (the daemon, a
// standalone command or a Go program) dials it when it needs that browser, so either side can restart
// without the other, and nothing polls.
package relay

import (
	"context"
	"errors"
	"net"
	"os"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/deckhand/deckhand/internal/base/process"
	"github.com/deckhand/deckhand/internal/base/store"
)

const (
	// ExtensionID follows from the key in the extension's manifest.
	ExtensionID = "nmkigobfocfpahhajjiohmeoenpphknf"
	// Origin is the only caller that the host serves.
	Origin = "chrome-extension://" + ExtensionID + "/"
	// HostName is what the extension asks the browser for.
	HostName = "dev.deckhand.relay"

	folder        = "relays"
	recordVersion = 1
)

// A Record says where a host listens. Each browser profile that has the extension runs one.
type Record struct {
	Version   int       `json:"version"`
	PID       int       `json:"pid"`
	Socket    string    `json:"socket"`
	StartedAt time.Time `json:"startedAt"`

	path string
}

// Records lists the hosts of a home, the latest first. One that was killed stays until it is dialled.
func Records(home store.Home) (records []Record) {
	entries, _ := os.ReadDir(home.Path(folder))
	for _, entry := range entries {
		record := Record{path: home.Path(folder, entry.Name())}
		if !strings.HasSuffix(entry.Name(), ".json") {
			continue
		}
		if found, err := store.ReadJSON(record.path, recordVersion, &record); found && err == nil {
			records = append(records, record)
		}
	}
	slices.SortFunc(records, func(a, b Record) int { return b.StartedAt.Compare(a.StartedAt) })
	return records
}

// Dial connects to a host. Messages on the connection end with a zero byte, as on a browser's pipe.
func (r Record) Dial(ctx context.Context) (net.Conn, error) {
	conn, err := store.Dial(ctx, r.Socket)
	if errors.Is(err, syscall.ECONNREFUSED) || errors.Is(err, os.ErrNotExist) || err != nil && !process.IsAlive(r.PID) {
		r.remove()
	}
	return conn, err
}

func (r Record) remove() {
	_ = os.Remove(r.path)
	store.RemoveSocket(r.Socket)
}
