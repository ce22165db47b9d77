package model

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/deckhand/deckhand/internal/base/errcode"
	"github.com/deckhand/deckhand/internal/base/store"
	"github.com/deckhand/deckhand/internal/feature/search/encoder"
	"github.com/deckhand/deckhand/internal/feature/search/searchtest"
)

func named(t *testing.T, name string) Model {
	t.Helper()
	m, err := Named(store.Home(t.TempDir()), name)
	if err != nil {
		t.Fatal(err)
	}
	return m
}

func expectFailure(t *testing.T, endpoint string, m Model, code errcode.Code, words string) {
	t.Helper()
	_, err := Hub{Endpoint: endpoint}.Pull(t.Context(), m)
	if errcode.Of(err) != code || !strings.Contains(err.Error(), words) || m.Stamp() != "" {
		t.Fatalf("got %v and the stamp %q, want %s with %q and no model", err, m.Stamp(), code, words)
	}
}

func expectPull(t *testing.T, hub *searchtest.Hub, m Model, bytes int) {
	t.Helper()
	if fetched, err := (Hub{Endpoint: hub.URL + "/"}).Pull(t.Context(), m); err != nil || fetched != int64(bytes) {
		t.Fatalf("fetched %d bytes, want %d: %v", fetched, bytes, err)
	}
	loaded, _, err := m.Load()
	if err != nil {
		t.Fatal(err)
	}
	loaded.Close()
}

func TestPullResumes(t *testing.T) {
	files := searchtest.Tiny().Files()
	size := len(files[encoder.WeightsFile])
	brokenOff := func() (*searchtest.Hub, Model) {
		hub, m := searchtest.NewHub(t, files), named(t, "acme/tiny")
		hub.Fail(searchtest.BreaksOff)
		expectFailure(t, hub.URL, m, errcode.Network, "run this again, and it goes on from there")
		hub.Fail(searchtest.None)
		return hub, m
	}

	hub, m := brokenOff()
	expectPull(t, hub, m, size-size/2)
	if !slices.Contains(hub.Requests(), fmt.Sprintf("GET /storage bytes=%d-", size/2)) {
		t.Errorf("the requests were %q", hub.Requests())
	}
	expectPull(t, hub, m, 0)

	hub, m = brokenOff()
	hub.Fail(searchtest.IgnoresRanges)
	expectPull(t, hub, m, size)

	hub, m = brokenOff()
	var err error
	m.pinned, err = Hub{Endpoint: hub.URL}.describe(t.Context(), m)
	if err != nil {
		t.Fatal(err)
	}
	hub.Fail(searchtest.KnowsOnlyMain)
	expectPull(t, hub, m, size-size/2)

	for kept, fetched := range map[int]int{10: 2*size - 10, size: size} {
		hub, m = brokenOff()
		partial, _ := filepath.Glob(filepath.Join(m.Dir, "*.part"))
		if err := os.WriteFile(partial[0], make([]byte, kept), 0o600); err != nil {
			t.Fatal(err)
		}
		expectPull(t, hub, m, fetched)
	}
}

func TestADamagedFileIsRefusedAndMended(t *testing.T) {
	files := searchtest.Tiny().Files()
	hub, m := searchtest.NewHub(t, files), named(t, "acme/tiny")
	hub.Fail(searchtest.Corrupts)
	expectFailure(t, hub.URL, m, errcode.Network, "model.safetensors arrived with the wrong checksum")
	hub.Fail(searchtest.None)
	expectPull(t, hub, m, len(files[encoder.WeightsFile]))
	for name, data := range files {
		flipped := slices.Clone(data)
		flipped[len(data)-9] ^= 1
		for _, damaged := range [][]byte{flipped, data[:len(data)/2]} {
			if err := os.WriteFile(filepath.Join(m.Dir, name), damaged, 0o600); err != nil {
				t.Fatal(err)
			}
			_, _, err := m.Load()
			if fmt.Sprint(err) != name+" is missing, cut off or corrupt; `deckhand model pull acme/tiny` fetches it again" {
				t.Errorf("Load gave %v", err)
			}
			expectPull(t, hub, m, len(data))
		}
	}
}

func TestPullRefuses(t *testing.T) {
	files := searchtest.Tiny().Files()
	// A mirror with other files than the tested ones.
	expectFailure(t, searchtest.NewHub(t, files).URL, named(t, "small"), errcode.Network, "wrong checksum")
	expectFailure(t, searchtest.NewHub(t, nil).URL, named(t, "acme/none"), errcode.NotFound, "no public config.json")
	expectFailure(t, "mirror.test", named(t, "small"), errcode.InvalidArgument, "HF_ENDPOINT is no web address")
	files[encoder.ConfigFile] = []byte(`{"model_type": "mpnet"}`)
	hub := searchtest.NewHub(t, files)
	expectFailure(t, hub.URL, named(t, "acme/other"), errcode.Unsupported, "only plain BERT")
	if slices.Contains(hub.Requests(), "GET /storage") {
		t.Error("the weights of a model that cannot work were downloaded")
	}
	for _, name := range []string{"../up", "a/../b", "a/b/c", "large", "a/b?c"} {
		if m, err := Named("home", name); err == nil {
			t.Errorf("%q names %s", name, m.Dir)
		}
	}
}

func TestTheModelThatWasPulledIsUsed(t *testing.T) {
	home := store.Home(t.TempDir())
	for _, name := range []string{"small", "multilingual"} {
		pulled, _ := Named(home, name)
		if err := store.WriteJSON(filepath.Join(pulled.Dir, manifestFile), pulled.pinned); err != nil {
			t.Fatal(err)
		}
		if used, _ := Named(home, ""); used.Short != name {
			t.Errorf("after %s was pulled, %s is used", name, used.Short)
		}
	}
}
