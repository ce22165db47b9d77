package store_test

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/deckhand/deckhand/internal/base/store"
)

func TestCreateFileHasOneWinner(t *testing.T) {
	dir := t.TempDir()
	for round := range 50 {
		path, errs := filepath.Join(dir, fmt.Sprint(round, strings.Repeat("n", 250))), make([]error, 4)
		var all sync.WaitGroup
		for i := range errs {
			all.Go(func() { errs[i] = store.CreateFile(path, fmt.Append(nil, i)) })
		}
		all.Wait()
		content, _ := os.ReadFile(path)
		for i, err := range errs {
			if won := string(content) == fmt.Sprint(i); won && err != nil || !won && !errors.Is(err, fs.ErrExist) {
				t.Fatalf("the file holds %q, and writer %d got %v", content, i, err)
			}
		}
	}
	if entries, _ := os.ReadDir(dir); len(entries) != 50 {
		t.Errorf("%d files are left, want 50", len(entries))
	}
}

func TestSweepRemovesOnlyWhatDeadWritersLeft(t *testing.T) {
	home := store.Home(t.TempDir())
	stays := map[string]bool{
		"chats/a/.items.json.99999999-12.tmp": false, ".token.json.2901384756": false,
		fmt.Sprintf(".token.json.%d-12.tmp", os.Getpid()): true, "token.json": true, ".config.yaml.1": true,
	}
	for name := range stays {
		if err := store.WriteFile(home.Path(name), nil); err != nil {
			t.Fatal(err)
		}
	}
	home.Sweep()
	for name, want := range stays {
		if _, err := os.Stat(home.Path(name)); (err == nil) != want {
			t.Errorf("%s: %v", name, err)
		}
	}
}
