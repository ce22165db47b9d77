package process

import (
	"os"
	"runtime/metrics"
	"time"
)

// ExitOutOfMemory is the exit code of a worker that [ExitPastHeap] has ended.
const ExitOutOfMemory = 75

// ExitPastHeap watches this process's heap, and exits once that is larger than limit bytes. It never returns.
func ExitPastHeap(limit uint64) {
	sample := []metrics.Sample{{Name: "/memory/classes/heap/objects:bytes"}}
	for range time.Tick(50 * time.Millisecond) {
		metrics.Read(sample)
		if sample[0].Value.Uint64() > limit {
			os.Exit(ExitOutOfMemory)
		}
	}
}
