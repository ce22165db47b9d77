package searchcmd

import (
	"testing"
	"time"
)

func TestMoments(t *testing.T) {
	now := time.Date(2026, 3, 1, 0, 30, 0, 0, time.FixedZone("Beijing", 8*3600))
	for text, want := range map[string]string{
		"today": "2026-03-01 00:00", " Yesterday": "2026-02-28 00:00", "昨天": "2026-02-28 00:00",
		"90m": "2026-02-28 23:00", "7d": "2026-02-22 00:30", "2w": "2026-02-15 00:30",
		"2026-02-03": "2026-02-03 00:00", "2026-02-03 14:05": "2026-02-03 14:05", "2026-02-03T14:05:00Z": "2026-02-03 22:05",
	} {
		if got, err := parseMoment("since", text, now); err != nil || got.In(now.Location()).Format("2006-01-02 15:04") != want {
			t.Errorf("%q is %v (%v), want %s", text, got, err, want)
		}
	}
	for _, bad := range []period{{Since: "-3h"}, {Since: "d"}, {Before: "2026-02-30"}, {"today", "yesterday"}, {"yesterday", "yesterday"}} {
		if got, err := bad.parse(now); err == nil {
			t.Errorf("%+v is taken as %v", bad, got)
		}
	}
}

func FuzzMoment(f *testing.F) {
	f.Add("7d")
	f.Add("2026-02-03T14:05:00+01:00")
	f.Fuzz(func(t *testing.T, text string) {
		if moment, err := parseMoment("since", text, time.Unix(0, 0)); err != nil && !moment.IsZero() {
			t.Errorf("%q is both %v and refused", text, moment)
		}
	})
}
