package searchcmd

import (
	"strconv"
	"strings"
	"time"

	"github.com/deckhand/deckhand/internal/base/errcode"
	"github.com/deckhand/deckhand/internal/feature/search/memory"
)

type period struct {
	Since  string `json:"since" hint:"today, yesterday, 3h, 7d or a date" help:"only pages visited from then on: today, yesterday, an age such as 3h or 7d, or a date such as 2026-03-01"`
	Before string `json:"before" help:"only pages visited before then, written like since"`
}

func (p period) parse(now time.Time) (parsed memory.Period, err error) {
	parsed.Since, err = parseMoment("since", p.Since, now)
	if err != nil {
		return parsed, err
	}
	parsed.Before, err = parseMoment("before", p.Before, now)
	if err == nil && p.Before != "" && !parsed.Since.Before(parsed.Before) {
		err = errcode.Invalid("since must be earlier than before; for yesterday alone, give since yesterday and before today")
	}
	return parsed, err
}

// parseMoment takes a day to mean its start, in the time zone of now.
func parseMoment(name, text string, now time.Time) (time.Time, error) {
	year, month, day := now.Date()
	word := strings.ToLower(strings.TrimSpace(text))
	switch word {
	case "":
		return time.Time{}, nil
	case "today", "今天":
		return time.Date(year, month, day, 0, 0, 0, 0, now.Location()), nil
	case "yesterday", "昨天":
		return time.Date(year, month, day-1, 0, 0, 0, 0, now.Location()), nil
	}
	for unit, days := range map[string]int{"d": 1, "w": 7} {
		if digits, has := strings.CutSuffix(word, unit); has {
			if count, err := strconv.ParseUint(digits, 10, 16); err == nil {
				return now.AddDate(0, 0, -days*int(count)), nil
			}
		}
	}
	if age, err := time.ParseDuration(word); err == nil && age >= 0 {
		return now.Add(-age), nil
	}
	for _, layout := range []string{time.DateOnly, "2006-01-02 15:04", "2006-01-02T15:04", "2006-01-02T15:04:05", time.RFC3339} {
		if moment, err := time.ParseInLocation(layout, strings.ToUpper(word), now.Location()); err == nil {
			return moment, nil
		}
	}
	return time.Time{}, errcode.Invalid(
		"%s is %.40q, which is no time; write today, yesterday, an age such as 3h or 7d, or a date such as 2026-03-01", name, text)
}
