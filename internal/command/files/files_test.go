package files_test

import (
	"fmt"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/deckhand/deckhand/internal/base/config"
	"github.com/deckhand/deckhand/internal/base/errcode"
	"github.com/deckhand/deckhand/internal/base/store"
	"github.com/deckhand/deckhand/internal/command"
	"github.com/deckhand/deckhand/internal/command/files"
)

func TestOnlyOneAgentSavesAName(t *testing.T) {
	access := files.Access{Home: store.Home(t.TempDir()), Client: &command.Client{Settings: config.Settings{Downloads: t.TempDir()}}}
	for round := range 50 {
		var saved atomic.Int32
		var both sync.WaitGroup
		for range 2 {
			both.Go(func() {
				_, err := access.Save(fmt.Sprint(round, ".csv"), []byte("a,b"), false)
				if err == nil {
					saved.Add(1)
				} else if errcode.Of(err) != errcode.SecurityDeny {
					t.Error(err)
				}
			})
		}
		both.Wait()
		if saved.Load() != 1 {
			t.Fatalf("%d callers were told that they had saved", saved.Load())
		}
	}
}
