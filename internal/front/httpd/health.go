package httpd

import (
	"context"
	"net/http"
	"runtime/metrics"
	"time"

	"github.com/deckhand/deckhand/internal/base/version"
	"github.com/deckhand/deckhand/internal/command"
	"github.com/deckhand/deckhand/internal/front/rest"
)

const healthPath = "/health"

// The states of the browser.
const (
	Answering    = "answering"
	NotAnswering = "not_answering"
	Unused       = "unused" // no granted command needs one, or it is a person's, which a probe would disturb
)

// Health is the app's part of /health. Anyone may read it, so it holds no name, URL or message.
type Health struct {
	Browser string
	// Contexts counts the sets of cookies that browsers hold for sessions.
	Contexts int
	// Queues has, for each open session, how many calls are running or waiting in it.
	Queues []int
	// Sites has, for each site, "ok" or the code of its fault.
	Sites map[string]string
}

func (s *Server) health(w http.ResponseWriter, r *http.Request) {
	ctx, cancel := context.WithTimeout(r.Context(), command.DefaultTimeout)
	defer cancel()
	health := s.Health(ctx)
	status, code := "ok", http.StatusOK
	sites := object{}
	for name, state := range health.Sites {
		sites[name] = state
		if state != "ok" {
			status = "degraded" // a restart would not sign anyone in, so the server still counts as healthy
		}
	}
	if health.Browser == NotAnswering {
		status, code = "failing", http.StatusServiceUnavailable
	}
	calls, deepest := 0, 0
	for _, depth := range health.Queues {
		calls, deepest = calls+depth, max(deepest, depth)
	}
	rest.WriteJSON(w, code, object{
		"status": status, "version": version.Number, "uptime_sec": int(time.Since(s.began).Seconds()),
		"browser": health.Browser, "sessions": len(health.Queues), "contexts": health.Contexts, "sites": sites,
		"queues": object{"calls": calls, "deepest": deepest}, "memory": memory(),
	})
}

type object = map[string]any

func memory() object {
	samples := []metrics.Sample{
		{Name: "/memory/classes/heap/objects:bytes"}, {Name: "/memory/classes/total:bytes"}, {Name: "/memory/classes/heap/released:bytes"},
	}
	metrics.Read(samples)
	return object{"heap_bytes": samples[0].Value.Uint64(), "total_bytes": samples[1].Value.Uint64() - samples[2].Value.Uint64()}
}
