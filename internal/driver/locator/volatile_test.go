package locator

import "testing"

func TestVolatileAt(t *testing.T) {
	for text, want := range map[string]int{
		"12/31/2026, 03:25:41 AM": 0, "Saved on Monday, January 5": 9, "edited 3 minutes ago": 7, "Inbox (3)": 6, "commit a3f9c2e1": 7,
		"Updated just now": 8, "Race 042": -1, "Saturday": -1, "May I help?": -1, "Python 3.12": -1, "deadbeef": -1, "$1,200.50": -1,
	} {
		if got := VolatileAt(text); got != want {
			t.Errorf("%q is volatile from %d, and not %d", text, got, want)
		}
	}
}

func TestStableName(t *testing.T) {
	for name, want := range map[string]string{
		"Inbox (3)": "Inbox", "Alerts, 12 unread": "Alerts", "Book 10:30": "Book 10:30", "3 new": "3 new",
	} {
		if got := stableName(name); got != want {
			t.Errorf("%q became %q, and not %q", name, got, want)
		}
	}
}
