//go:build slow

package browser_test

import (
	"slices"
	"testing"
)

// An extension cannot hold a new tab until its debugger is attached, and is told of no dialog from before then.
const alertBeforeAttaching = "popup-written-and-alert"

// One profile gives all of a site's frames one process, so this would hang the frames of the cases beside it.
const hangsItsSite = "frame-hangs"

func TestEveryCaseThroughTheExtension(t *testing.T) {
	together := slices.DeleteFunc(caseNames(t), func(name string) bool { return name == alertBeforeAttaching || name == hangsItsSite })
	t.Run("together", func(t *testing.T) { playThroughExtension(t, together) })
	t.Run("alone", func(t *testing.T) { playThroughExtension(t, []string{hangsItsSite}) })
}
