//go:build slow

package browser_test

import (
	"slices"
	"testing"
)

// An extension cannot hold a new tab until its debugger is attached, and is told of no dialog from before then.
const alertBeforeAttaching = "popup-written-and-alert"

func TestEveryCaseThroughTheExtension(t *testing.T) {
	playThroughExtension(t, slices.DeleteFunc(caseNames(t), func(name string) bool { return name == alertBeforeAttaching }))
}
