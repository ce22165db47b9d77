package chrome

import (
	"cmp"
	"context"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/deckhand/deckhand/internal/base/errcode"
	"github.com/deckhand/deckhand/internal/base/redact"
	"github.com/deckhand/deckhand/internal/base/textfmt"
	"github.com/deckhand/deckhand/internal/command"
)

type historyParams struct {
	Text               string `json:"text" help:"words in the address or the title"`
	StartTime          string `json:"startTime" hint:"ISO, today, yesterday, 3 days ago" help:"an ISO date or time, now, today, yesterday, or such as 3 weeks ago; 24 hours ago by default"`
	EndTime            string `json:"endTime" help:"now by default"`
	MaxResults         int    `json:"maxResults" min:"1" max:"10000" help:"100 by default"`
	ExcludeCurrentTabs bool   `json:"excludeCurrentTabs" help:"leave out the pages that are open"`
}

// parseTime reads a time without a zone in that of now.
func parseTime(given string, now time.Time) (time.Time, error) {
	text, midnight := strings.ToLower(strings.TrimSpace(given)), time.Date(now.Year(), now.Month(), now.Day(), 0, 0, 0, 0, now.Location())
	if named, is := map[string]time.Time{"now": now, "today": midnight, "yesterday": midnight.AddDate(0, 0, -1)}[text]; is {
		return named, nil
	}
	if parts := regexp.MustCompile(`^(\d{1,4})\s*(minute|hour|day|week|month|year)s?\s+ago$`).FindStringSubmatch(text); parts != nil {
		n, _ := strconv.Atoi(parts[1])
		return map[string]time.Time{
			"minute": now.Add(-time.Duration(n) * time.Minute), "hour": now.Add(-time.Duration(n) * time.Hour),
			"day": now.AddDate(0, 0, -n), "week": now.AddDate(0, 0, -7*n), "month": now.AddDate(0, -n, 0), "year": now.AddDate(-n, 0, 0),
		}[parts[2]], nil
	}
	for _, layout := range []string{
		time.RFC3339, "2006-01-02T15:04:05", "2006-01-02T15:04", time.DateTime, "2006-01-02 15:04", time.DateOnly,
	} {
		if parsed, err := time.ParseInLocation(layout, strings.ToUpper(text), now.Location()); err == nil {
			return parsed, nil
		}
	}
	return now, errcode.Invalid(
		"%.60q is not a time; write one such as 2026-03-01, 2026-03-01T14:30:00, today, yesterday or 3 days ago", given)
}

type visit struct {
	ID            string  `json:"id"`
	URL           string  `json:"url"`
	Title         string  `json:"title"`
	LastVisitTime float64 `json:"lastVisitTime"`
	VisitCount    int     `json:"visitCount"`
	TypedCount    int     `json:"typedCount"`
}

func (j *job) history(ctx context.Context, p historyParams) (result, error) {
	now := time.Now()
	from, err := parseTime(cmp.Or(p.StartTime, "24 hours ago"), now)
	if err != nil {
		return result{}, err
	}
	to, err := parseTime(cmp.Or(p.EndTime, "now"), now)
	if err != nil {
		return result{}, err
	}
	if err := j.need("the history"); err != nil {
		return result{}, err
	}
	if from.After(to) {
		return result{}, errcode.Invalid("startTime, %s, is after endTime, %s", from.Format(time.DateTime), to.Format(time.DateTime))
	}
	var open []tab
	if p.ExcludeCurrentTabs {
		open, err = j.tabs(ctx, query{})
		if err != nil {
			return result{}, err
		}
	}
	// More are asked for than are wanted, since some may be left out.
	const spare = 200
	items, limit := []visit{}, cmp.Or(p.MaxResults, 100)
	search := query{"text": p.Text, "startTime": max(from.UnixMilli(), 0), "endTime": to.UnixMilli() + 1, "maxResults": limit + spare}
	err = j.extension.API(ctx, "history.search", &items, search)
	items = slices.DeleteFunc(items, func(v visit) bool {
		return j.turn.MayOpen(v.URL) != nil || slices.ContainsFunc(open, func(t tab) bool { return t.URL == v.URL })
	})
	items = items[:min(len(items), limit)]
	for i := range items {
		items[i].URL, items[i].Title = textfmt.Shorten(redact.Credentials(items[i].URL), 2000), redact.Credentials(items[i].Title)
	}
	done := plain("items", items, "totalCount", len(items), "timeRange", command.Members(
		"startTime", from.UnixMilli(), "endTime", to.UnixMilli(),
		"startTimeFormatted", from.Format(time.DateTime), "endTimeFormatted", to.Format(time.DateTime)))
	if p.Text != "" {
		done = done.with("query", p.Text)
	}
	return done, err
}
