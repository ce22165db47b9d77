package searchtest

import (
	"bytes"
	"crypto/sha1"
	"crypto/sha256"
	"fmt"
	"net/http"
	"net/http/httptest"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"
)

// A Fault is what a hub does wrong.
type Fault int

// The faults.
const (
	None Fault = iota
	BreaksOff
	Corrupts
	IgnoresRanges
	KnowsOnlyMain
)

// A Hub answers like Hugging Face for any repository: small files at once, and the weights by a redirect to storage.
type Hub struct {
	*httptest.Server
	files map[string][]byte

	mu       sync.Mutex
	fault    Fault
	requests []string
}

// NewHub serves files until the test ends.
func NewHub(t testing.TB, files map[string][]byte) *Hub {
	h := &Hub{files: files}
	routes := http.NewServeMux()
	routes.HandleFunc("/{owner}/{model}/resolve/{revision}/{file...}", h.resolve)
	routes.HandleFunc("/storage", h.storage)
	h.Server = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		h.mu.Lock()
		h.requests = append(h.requests, strings.TrimSpace(r.Method+" "+r.URL.Path+" "+r.Header.Get("Range")))
		h.mu.Unlock()
		routes.ServeHTTP(w, r)
	}))
	t.Cleanup(h.Close)
	return h
}

// Fail sets the fault from now on.
func (h *Hub) Fail(fault Fault) {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.fault = fault
}

func (h *Hub) currentFault() Fault {
	h.mu.Lock()
	defer h.mu.Unlock()
	return h.fault
}

// Requests lists the method, path and range of each so far.
func (h *Hub) Requests() []string {
	h.mu.Lock()
	defer h.mu.Unlock()
	return slices.Clone(h.requests)
}

func (h *Hub) resolve(w http.ResponseWriter, r *http.Request) {
	name := r.PathValue("file")
	data, found := h.files[name]
	w.Header().Set("X-Repo-Commit", strings.Repeat("c0", 20))
	switch {
	case !found || h.currentFault() == KnowsOnlyMain && r.PathValue("revision") != "main":
		http.NotFound(w, r)
	case strings.HasSuffix(name, ".safetensors"):
		w.Header().Set("X-Linked-Etag", fmt.Sprintf(`"%x"`, sha256.Sum256(data)))
		http.Redirect(w, r, "/storage", http.StatusFound)
	default:
		w.Header().Set("Etag", fmt.Sprintf(`"%x"`, sha1.Sum(fmt.Appendf(nil, "blob %d\x00%s", len(data), data))))
		http.ServeContent(w, r, name, time.Time{}, bytes.NewReader(data))
	}
}

func (h *Hub) storage(w http.ResponseWriter, r *http.Request) {
	data := slices.Clone(h.files["model.safetensors"])
	switch h.currentFault() {
	case BreaksOff:
		w.Header().Set("Content-Length", strconv.Itoa(len(data)))
		_, _ = w.Write(data[:len(data)/2]) // the client is what is tested
		return
	case Corrupts:
		data[len(data)-9] ^= 1
	case IgnoresRanges:
		r.Header.Del("Range")
	}
	http.ServeContent(w, r, "", time.Time{}, bytes.NewReader(data))
}
