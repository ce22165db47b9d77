package action

import (
	"regexp"
	"strings"
	"time"
)

// dateLayouts are the ways in which fields commonly show a date, with all separators as spaces.
const dateLayouts = "2006 1 2|2 1 2006|1 2 2006|2 1 06|1 2 06|2 Jan 2006|Jan 2 2006|2 January 2006|January 2 2006|Mon Jan 2 2006|" +
	"Monday January 2 2006|Mon 2 Jan 2006|Monday 2 January 2006"

var (
	dateSeparators = regexp.MustCompile(`(\d)T(\d)|[\s/.,年月日-]+`)
	ordinal        = regexp.MustCompile(`(\d)(st|nd|rd|th)\b`)
)

// datesOf returns what a text means in each layout that fits it.
func datesOf(text string) map[string]time.Time {
	text = strings.TrimSpace(dateSeparators.ReplaceAllString(ordinal.ReplaceAllString(text, "$1"), "$1 $2"))
	dates := map[string]time.Time{}
	for day := range strings.SplitSeq(dateLayouts, "|") {
		for _, hour := range []string{"", " 15:04", " 15:04:05", " 3:04 PM", " 3:04 pm"} {
			if date, err := time.Parse(day+hour, text); err == nil {
				dates[day] = date
			}
		}
	}
	return dates
}

// compareDates reports whether both texts are dates, and whether they can be the same one.
func compareDates(a, b string) (areDates, same bool) {
	these, those := datesOf(a), datesOf(b)
	for layout, this := range these {
		// In one layout, 04/09 and 09/04 are two days, though each has a reading that the other has too.
		if that, shared := those[layout]; shared && !this.Equal(that) {
			return true, false
		}
		for _, that := range those {
			same = same || this.Equal(that)
		}
	}
	return len(these) > 0 && len(those) > 0, same
}
