package locator

import (
	"regexp"
	"slices"
	"strings"
)

const (
	months   = `Jan(uary)?|Feb(ruary)?|Mar(ch)?|Apr(il)?|May|June?|July?|Aug(ust)?|Sep(t|tember)?|Oct(ober)?|Nov(ember)?|Dec(ember)?`
	weekdays = `(Mon|Tues?|Wed(nes)?|Thu(rs)?|Fri|Sat(ur)?|Sun)(day)?`
	dates    = `\b\d{4}[-/.]\d\d?[-/.]\d\d?|\b\d\d?[-/.]\d\d?[-/.]\d{4}\b|\b\d\d?/\d\d?/\d\d\b|\d+月\d+日|\b\d\d?:\d\d\b|` +
		`\b(` + weekdays + `,? )?((` + months + `)\.? \d+|\d\d? (` + months + `)\b)`
	ages = `(?i:\b(about |less than )?(\d+|an?|a few) ?(s|m|h|d|sec|min|second|minute|hour|day|week|month|year)s? ago\b|\bjust now\b)|` +
		`\d+ ?(秒|分钟|小时|天)前|刚刚|^now$`
	counters = `\(\d+\+?\)|(?i:\b\d+ (unread|new|pending|notifications?|comments?|views?|likes?|replies|reply|items?|results?)\b)`
	// An id has a figure among its letters, which a word such as "deadbeef" lacks.
	generatedIDs = `\b[0-9a-f]{8}-[0-9a-f]{4}-|\b([0-9a-f]{4,}(\d[a-f]|[a-f]\d)[0-9a-f]+|[0-9a-f]?(\d[a-f]|[a-f]\d)[0-9a-f]{5,})\b`
)

var (
	volatile = regexp.MustCompile(dates + "|" + ages + "|" + counters + "|" + generatedIDs + `|(?i:\b(today|yesterday)\b)`)
	// A date or an id in a control's name says what it acts on, as in "Book 10:30". An age or a counter does not.
	incidental = regexp.MustCompile(ages + "|" + counters)
)

// VolatileAt is where a text's first date, time, counter or generated id begins, or -1.
func VolatileAt(text string) int {
	if at := volatile.FindStringIndex(text); at != nil {
		return at[0]
	}
	return -1
}

func stableTexts(texts []string) []string {
	return slices.DeleteFunc(slices.Clone(texts), volatile.MatchString)
}

// stableName is a name without its counters and ages, unless nothing else is in it.
func stableName(name string) string {
	if !incidental.MatchString(name) {
		return name
	}
	if rest := strings.Trim(strings.Join(strings.Fields(incidental.ReplaceAllString(name, "")), " "), " ,:·-"); hasLetter(rest) {
		return rest
	}
	return name
}

// withoutVolatileContext drops the texts around an element that will have changed by the next run. It keeps them where
// nothing else tells the element from its twins: there a date is what was chosen, and the place in a list would be a guess.
func (c candidate) withoutVolatileContext(twins []candidate) candidate {
	own := stableTexts(c.Own)
	if slices.ContainsFunc(twins, standsWith(own)) && !slices.ContainsFunc(twins, standsWith(c.Own)) {
		return c
	}
	stable := c
	stable.Own, stable.Near, stable.Titles, stable.Under = own, stableTexts(c.Near), stableTexts(c.Titles), stableTexts(c.Under)
	stable.Item, stable.Columns = nil, nil
	for i, text := range c.Item {
		if !volatile.MatchString(text) {
			stable.Item, stable.Columns = append(stable.Item, text), append(stable.Columns, c.Columns[i])
		}
	}
	return stable
}
