package document

import (
	"context"
	"errors"
	"path/filepath"
	"sync"
	"sync/atomic"
	"time"

	"github.com/deckhand/deckhand/internal/feature/browser/document/pdfium"
)

// Within these bounds, interpreting PDFium gives an answer sooner than compiling it.
const (
	maxInterpretedPages = 5
	maxInterpretedSize  = 256 << 10
	interpretTimeout    = 3 * time.Second
)

var errTooManyPages = errors.New("there are too many pages to interpret")

// engines are PDFium compiled and interpreted, each started when it is first needed. Compiling takes seconds, once for each
// installation, and the first invoice should not wait for that.
type engines struct {
	compiled, interpreted func() (*pdfium.Engine, error)
	// isCompiled is also set if the machine code only has to be loaded.
	isCompiled     atomic.Bool
	hasInterpreted atomic.Bool

	mu      sync.Mutex
	started []*pdfium.Engine
}

func newEngines(options pdfium.Options) *engines {
	e := &engines{}
	cached, _ := filepath.Glob(filepath.Join(options.CacheDir, "*", "*")) // if the folder's name is no pattern, nothing is cached
	e.isCompiled.Store(options.CacheDir != "" && cached != nil)
	e.compiled = sync.OnceValues(func() (*pdfium.Engine, error) {
		defer e.isCompiled.Store(true)
		return e.start(options)
	})
	e.interpreted = sync.OnceValues(func() (*pdfium.Engine, error) {
		e.hasInterpreted.Store(true)
		return e.start(pdfium.Options{Interpret: true, Cancellable: true})
	})
	return e
}

func (e *engines) start(options pdfium.Options) (*pdfium.Engine, error) {
	engine, err := pdfium.NewEngine(context.Background(), options)
	if err == nil {
		e.mu.Lock()
		defer e.mu.Unlock()
		e.started = append(e.started, engine)
	}
	return engine, err
}

func (e *engines) readPDF(ctx context.Context, request Request) (*Document, error) {
	if !e.isCompiled.Load() && request.Side == 0 && len(request.Data) <= maxInterpretedSize {
		engine, err := e.interpreted()
		if err != nil {
			return nil, err
		}
		limited, cancel := context.WithTimeout(ctx, interpretTimeout)
		defer cancel()
		doc, err := readPDF(limited, engine, request, maxInterpretedPages)
		if err == nil || limited.Err() == nil && !errors.Is(err, errTooManyPages) {
			return doc, err
		}
	}
	engine, err := e.compiled()
	if err != nil {
		return nil, err
	}
	return readPDF(ctx, engine, request, MaxPages)
}

// prepare fills the cache, after an answer that did not wait for it.
func (e *engines) prepare() {
	if e.hasInterpreted.Load() {
		_, _ = e.compiled() // the next request that needs it reports a failure
	}
}

func (e *engines) close() {
	e.mu.Lock()
	defer e.mu.Unlock()
	for _, engine := range e.started {
		_ = engine.Close() // it only unmaps memory
	}
}
