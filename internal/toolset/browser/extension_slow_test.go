//go:build slow

package browser_test

import "testing"

func TestEveryCaseThroughTheExtension(t *testing.T) { playThroughExtension(t, caseNames(t)) }
