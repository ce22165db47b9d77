package httpd

import (
	"bytes"
	"crypto/sha256"
	"crypto/subtle"
	"errors"
	"io"
	"math"
	"net/http"
	"net/netip"
	"net/url"
	"strconv"
	"strings"
	"time"

	"github.com/deckhand/deckhand/internal/base/errcode"
	"github.com/deckhand/deckhand/internal/front/conversation"
	"github.com/deckhand/deckhand/internal/front/rest"
	"github.com/deckhand/deckhand/internal/front/ui"
)

const bodyTimeout = time.Minute

// ServeHTTP lets a request through the guards to its route. The rate limit is first, because it
// also bounds what refusals write to the audit log.
func (s *Server) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	w.Header().Set("Cache-Control", "no-store")
	w.Header().Set("X-Content-Type-Options", "nosniff")
	trusted := s.hasToken(r)
	switch wait, firstRefusal := s.limiter.take(r.RemoteAddr, trusted, time.Now()); {
	case wait > 0:
		seconds := strconv.Itoa(int(math.Ceil(wait.Seconds())))
		w.Header().Set("Retry-After", seconds)
		refusal := errcode.Errorf(errcode.RateLimited, "too many requests from this address; try again in %s s", seconds)
		if firstRefusal {
			s.refuse(w, r, http.StatusTooManyRequests, refusal)
		} else {
			rest.Fail(w, http.StatusTooManyRequests, refusal)
		}
	case !s.answersTo(r.Host):
		s.refuse(w, r, http.StatusForbidden, errcode.Errorf(errcode.SecurityDeny,
			"this server does not answer to the Host %.100q; a person can allow one name with --public-url", r.Host))
	case !s.isOwnOrigin(r):
		s.refuse(w, r, http.StatusForbidden, errcode.Errorf(errcode.SecurityDeny, "web pages of other origins may not call this server"))
	case s.draining.Load():
		w.Header().Set("Connection", "close")
		rest.Fail(w, http.StatusServiceUnavailable, conversation.ShuttingDown())
	case r.URL.Path == healthPath:
		s.route(w, r)
	case strings.HasPrefix(r.URL.Path, ui.Path):
		s.UI.ServeHTTP(w, r)
	case !trusted:
		w.Header().Set("WWW-Authenticate", `Bearer realm="deckhand"`)
		s.refuse(w, r, http.StatusUnauthorized, errcode.Errorf(errcode.AuthRequired,
			"send the server's token as `Authorization: Bearer TOKEN`; it is %s, or else in %s in deckhand's home",
			tokenVariable, tokenFile))
	case s.readBody(w, r):
		s.route(w, r)
	}
}

func (s *Server) refuse(w http.ResponseWriter, r *http.Request, status int, refusal error) {
	const maxPathLength = 200
	path := r.URL.EscapedPath()
	s.Audit(errcode.Of(refusal), map[string]any{"status": status, "path": path[:min(len(path), maxPathLength)], "from": r.RemoteAddr})
	rest.Fail(w, status, refusal)
}

// hasToken compares digests, so that the time taken tells nothing of the token's length either.
func (s *Server) hasToken(r *http.Request) bool {
	scheme, token, _ := strings.Cut(r.Header.Get("Authorization"), " ")
	given, wanted := sha256.Sum256([]byte(strings.TrimSpace(token))), sha256.Sum256([]byte(s.Token))
	return subtle.ConstantTimeCompare(given[:], wanted[:]) == 1 && strings.EqualFold(scheme, "Bearer") && s.Token != ""
}

// answersTo checks the Host header against DNS rebinding. Any port passes, since
// tunnels and containers map it.
func (s *Server) answersTo(hostHeader string) bool {
	host := (&url.URL{Host: hostHeader}).Hostname()
	_, notAnAddress := netip.ParseAddr(host)
	return isLoopback(host) || strings.EqualFold(host, s.Host) ||
		s.Public != nil && strings.EqualFold(host, s.Public.Hostname()) ||
		notAnAddress == nil && !isLoopback(s.Host)
}

func (s *Server) isOwnOrigin(r *http.Request) bool {
	origin := r.Header.Get("Origin")
	return origin == "" || strings.EqualFold(origin, "http://"+r.Host) ||
		s.Public != nil && strings.EqualFold(origin, s.Public.Scheme+"://"+s.Public.Host)
}

// readBody takes in the whole body, so that every route has the same limits on its size and its pace.
func (s *Server) readBody(w http.ResponseWriter, r *http.Request) bool {
	if r.ContentLength == 0 {
		return true
	}
	connection := http.NewResponseController(w)
	_ = connection.SetReadDeadline(time.Now().Add(bodyTimeout))
	body, err := io.ReadAll(http.MaxBytesReader(w, r.Body, rest.MaxBodyBytes))
	if _, tooLarge := errors.AsType[*http.MaxBytesError](err); tooLarge {
		s.refuse(w, r, http.StatusRequestEntityTooLarge, errcode.Invalid("the body is over the limit of %d MB", rest.MaxBodyBytes>>20))
		return false
	}
	if err != nil {
		rest.Fail(w, http.StatusBadRequest, errcode.Invalid("the body did not arrive whole"))
		return false
	}
	_ = connection.SetReadDeadline(time.Time{}) // or its passing would cancel a long call
	r.Body = io.NopCloser(bytes.NewReader(body))
	return true
}
