package document

import (
	"context"
	"crypto/sha256"
	"encoding/gob"
	"fmt"
	"io"
	"os"
	"runtime/debug"
	"time"

	"github.com/deckhand/deckhand/internal/base/errcode"
	"github.com/deckhand/deckhand/internal/base/process"
	"github.com/deckhand/deckhand/internal/feature/browser/document/pdfium"
)

// WorkerArgument makes the program a worker, and is followed by the folder for its cache. No command can have this name.
const WorkerArgument = "(document)"

const (
	maxMemory = 3 << 30
	gcPercent = 300
	// prepareDelay keeps compiling from competing with the rest of the job that read the first PDF.
	prepareDelay = 15 * time.Second
)

// An answer is a document, or why there is none.
type answer struct {
	Document *Document
	Code     errcode.Code
	Problem  string
}

// WorkerMain is a worker's process. It ends with its parent, whatever it is doing.
func WorkerMain(cacheDir string) int {
	debug.SetMemoryLimit(maxMemory / 2) // so that garbage alone never reaches the bound
	// Compiled WebAssembly cannot be preempted, so each collection holds up the other instances.
	debug.SetGCPercent(gcPercent)
	go process.ExitPastHeap(maxMemory)
	serve(context.Background(), os.Stdin, os.Stdout, pdfium.Options{CacheDir: cacheDir}, func() { os.Exit(0) })
	return 0
}

func serve(ctx context.Context, in io.Reader, out io.Writer, options pdfium.Options, onDisconnect func()) {
	requests := make(chan Request, 1)
	go func() {
		defer close(requests)
		defer onDisconnect()
		for decoder := gob.NewDecoder(in); ; {
			var request Request
			if decoder.Decode(&request) != nil {
				return
			}
			requests <- request
		}
	}()
	engines, encoder := newEngines(options), gob.NewEncoder(out)
	defer engines.close()
	// A long document is asked for again with each offset.
	var last answer
	var lastKey string
	for request := range requests {
		key := fmt.Sprintf("%x %q %q %q %d %d",
			sha256.Sum256(request.Data), request.Name, request.Pages, request.Sheet, request.Side, request.Quality)
		if key != lastKey {
			last, lastKey = answerTo(ctx, engines, request), key
		}
		if encoder.Encode(last) != nil {
			return
		}
		if !options.Cancellable { // compiling cannot be stopped, but a process can
			time.AfterFunc(prepareDelay, engines.prepare)
		}
	}
}

func answerTo(ctx context.Context, engines *engines, request Request) answer {
	doc, err := parse(ctx, engines, request)
	if err == nil {
		return answer{Document: doc}
	}
	if code := errcode.Of(err); code != errcode.Internal {
		return answer{Code: code, Problem: err.Error()}
	}
	return answer{Code: errcode.InvalidArgument, Problem: err.Error()}
}
