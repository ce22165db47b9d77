package memory

import (
	"os"
	"reflect"
	"testing"
	"time"

	"github.com/deckhand/deckhand/internal/base/store"
	"github.com/deckhand/deckhand/internal/feature/search/index"
)

const day = 24 * time.Hour

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func expectPages(t *testing.T, s *Store, owner string, pages, unreadable int) []Record {
	t.Helper()
	records, damaged, err := s.All(owner)
	if err != nil || len(records) != pages || damaged != unreadable {
		t.Fatalf("%s has %d pages and %d unreadable, want %d and %d: %v", owner, len(records), damaged, pages, unreadable, err)
	}
	return records
}

func TestAnotherProcessFindsTheTextVisitsAndVectors(t *testing.T) {
	home, now := store.Home(t.TempDir()), time.Now()
	first, second := &Store{Home: home}, &Store{Home: home}
	page := index.NewPage("https://a.test/", "Title", "正文。")
	for _, age := range []time.Duration{3 * day, day, day - time.Minute, day - 9*time.Minute} {
		check(t, first.Remember("ann", page, now.Add(-age)))
	}
	expectPages(t, second, "ann", 1, 0)
	page.SetVector("m", 1, []float32{-1, 0.5})
	check(t, first.SaveVectors("ann", page))
	record := expectPages(t, second, "ann", 1, 0)[0]
	if !record.Page.Equal(page) || !reflect.DeepEqual(record.Page.Vectors(), page.Vectors()) || len(record.Visits) != 3 {
		t.Errorf("read back %+v, visited %v", record.Page, record.Visits)
	}
	for period, want := range map[Period]bool{
		{}: true, {Since: now.Add(-2 * day)}: true, {Since: now.Add(5*time.Minute - day)}: true, {Since: now.Add(-time.Hour)}: false,
		{Before: now.Add(-2 * day)}: true, {now.Add(-60 * time.Hour), now.Add(-day)}: false,
	} {
		if period.HoldsAny(record.Visits) != want {
			t.Errorf("%v holds a visit: want %v", period, want)
		}
	}
	expectPages(t, second, "bob", 0, 0)

	_, err := second.Forget("ann", nil)
	check(t, err)
	check(t, first.SaveVectors("ann", page)) // which must not bring it back
	expectPages(t, first, "ann", 0, 0)
}

func TestPagesExpire(t *testing.T) {
	s := &Store{Home: store.Home(t.TempDir())}
	for url, age := range map[string]time.Duration{"kept": 29 * day, "old": 31 * day, "copied": 31 * day} {
		check(t, s.Remember("ann", index.NewPage(url, "", "text"), time.Now().Add(-age)))
	}
	check(t, os.Chtimes(s.pathOf("ann", "copied"), time.Time{}, time.Now()))
	check(t, s.Expire())
	if _, err := os.Stat(s.pathOf("ann", "old")); !os.IsNotExist(err) {
		t.Errorf("the old page's file is still there: %v", err)
	}
	if url := expectPages(t, s, "ann", 1, 0)[0].Page.URL; url != "kept" {
		t.Errorf("%s was kept", url)
	}
}

func TestTheOldestPagesMakeRoom(t *testing.T) {
	s := &Store{Home: store.Home(t.TempDir())}
	check(t, s.Remember("ann", index.NewPage("old", "", "text"), time.Now().Add(-day)))
	check(t, s.Remember("ann", index.NewPage("new", "", "text"), time.Now()))
	check(t, os.Truncate(s.pathOf("ann", "old"), maxBytes))
	check(t, os.Chtimes(s.pathOf("ann", "old"), time.Time{}, time.Now().Add(-day)))
	if url := expectPages(t, s, "ann", 1, 0)[0].Page.URL; url != "new" {
		t.Errorf("%s was kept", url)
	}
}

func TestADamagedFileCostsOnlyItsOwnPage(t *testing.T) {
	s := &Store{Home: store.Home(t.TempDir())}
	check(t, s.Remember("ann", index.NewPage("good", "", "text"), time.Now()))
	for url, content := range map[string]string{"cut": `{"version":1,"ur`, "newer": `{"version":2}`, "empty": `{"version":1}`} {
		check(t, os.WriteFile(s.pathOf("ann", url), []byte(content), 0o600))
	}
	expectPages(t, s, "ann", 1, 3)
	if count, err := s.Forget("ann", nil); count != 4 || err != nil {
		t.Errorf("forgot %d: %v", count, err)
	}
}
