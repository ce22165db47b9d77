package setup

import (
	"strings"
	"testing"
)

func TestThePickerHintIsEachSystems(t *testing.T) {
	copied := pickerHint("darwin", true)
	if !strings.Contains(copied, "Cmd+Shift+G") || !strings.Contains(copied, "clipboard") ||
		strings.Contains(pickerHint("darwin", false), "clipboard") ||
		!strings.Contains(pickerHint("linux", false), "Ctrl+L") || pickerHint("windows", false) != "" {
		t.Error(copied, pickerHint("linux", false), pickerHint("windows", false))
	}
}
