//go:build linux

package browser_test

import (
	"os"
	"testing"

	"github.com/deckhand/deckhand/internal/driver/browser"
	"github.com/deckhand/deckhand/internal/testkit"
)

func TestUploadReadsBackWhatThePageReceived(t *testing.T) {
	t.Parallel()
	user, site := testkit.NewUser(t), testkit.Page(t, uploadPage)
	user.Run("goto", site.URL)
	testkit.Contains(t, user.Run("upload", "Picture", user.Write("one.txt", "first")), `gave "one.txt"`)
	testkit.Contains(t, user.Run("upload", "Picture", user.Write("empty.txt", "")), `gave "empty.txt"`)
	site.Expect("one.txt 5", "empty.txt 0")
	testkit.Contains(t, user.Try("upload", "Folder", "one.txt").Err, "NOT_ACTIONABLE", "the page did not receive it")
}

// In the C locale, Chromium on Linux cannot open a file with a non-ASCII name, and CDP does not say so.
func TestUploadOfAFileThatTheBrowserCannotRead(t *testing.T) {
	t.Parallel()
	chromium, err := browser.Find(os.Getenv("DECKHAND_BROWSER"), "", false)
	if err != nil {
		t.Fatal(err)
	}
	wrapper := t.TempDir() + "/chromium"
	if err := os.WriteFile(wrapper, []byte("#!/bin/sh\nLC_ALL=C exec '"+chromium+"' \"$@\"\n"), 0o700); err != nil {
		t.Fatal(err)
	}
	user, site := testkit.NewUser(t, "DECKHAND_BROWSER="+wrapper), testkit.Page(t, uploadPage)
	user.Run("goto", site.URL)
	for _, target := range []string{"Picture", "#zone"} {
		testkit.Contains(t, user.Try("upload", target, user.Write("图 1.txt", "first")).Err, `the browser cannot read "图 1.txt"`)
	}
	user.Run("upload", "Picture", user.Write("one.txt", "first"))
	site.Expect("one.txt 5")
}
