package httpd

import (
	"maps"
	"net"
	"sync"
	"time"

	"golang.org/x/time/rate"
)

const strangersPerMinute = 600

// A limiter gives each address a minute's worth of requests, refilled evenly. Requests without the
// token are counted apart, so that a web page on this machine cannot starve the real clients.
type limiter struct {
	perMinute int

	mu      sync.Mutex
	buckets map[sender]*bucket
	swept   time.Time
}

type sender struct {
	host    string
	trusted bool
}

type bucket struct {
	*rate.Limiter
	refusedAt time.Time
}

// take counts a request. Over the limit, it returns the time to wait, and whether this is the first refusal in a minute.
func (l *limiter) take(remoteAddress string, trusted bool, now time.Time) (wait time.Duration, firstRefusal bool) {
	if l.perMinute == 0 {
		return 0, false
	}
	host, _, _ := net.SplitHostPort(remoteAddress)
	l.mu.Lock()
	defer l.mu.Unlock()
	b := l.bucketOf(sender{host, trusted}, now)
	reservation := b.ReserveN(now, 1)
	wait = reservation.DelayFrom(now)
	if wait == 0 {
		return 0, false
	}
	reservation.CancelAt(now)
	firstRefusal = now.Sub(b.refusedAt) > time.Minute
	if firstRefusal {
		b.refusedAt = now
	}
	return wait, firstRefusal
}

func (l *limiter) bucketOf(from sender, now time.Time) *bucket {
	if now.Sub(l.swept) > time.Minute {
		maps.DeleteFunc(l.buckets, func(_ sender, b *bucket) bool { return b.TokensAt(now) >= float64(b.Burst()) })
		l.swept = now
	}
	if l.buckets[from] == nil {
		allowed := l.perMinute
		if !from.trusted {
			allowed = min(allowed, strangersPerMinute)
		}
		l.buckets[from] = &bucket{Limiter: rate.NewLimiter(rate.Limit(allowed)/60, allowed)}
	}
	return l.buckets[from]
}
