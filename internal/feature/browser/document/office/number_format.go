package office

import (
	"fmt"
	"math"
	"regexp"
	"strconv"
	"strings"
	"time"
)

// A numberFormat is as much of a cell's format as changes what its number means. Rounding, currency and the locale's order of
// day and month are left out, so that a program can read the value.
type numberFormat struct {
	hasDate, hasTime, isDuration bool
	// digits is a mask such as 00000 or 000-0000, which codes with leading zeros have.
	digits string
}

const (
	secondsPerDay = 24 * 60 * 60
	// lastSerial is 9999-12-31.
	lastSerial = 2958465
)

// builtInFormat follows ECMA-376, part 1, 18.8.30, with its formats for Chinese, Japanese and Korean.
func builtInFormat(id string) numberFormat {
	switch n, _ := strconv.Atoi(id); {
	case n == 22:
		return numberFormat{hasDate: true, hasTime: true}
	case n == 46:
		return numberFormat{isDuration: true}
	case n >= 18 && n <= 21, n == 32, n == 33, n == 45, n == 47:
		return numberFormat{hasTime: true}
	case n >= 14 && n <= 17, n >= 27 && n <= 36, n >= 50 && n <= 58:
		return numberFormat{hasDate: true}
	}
	return numberFormat{}
}

func parseFormat(code string) numberFormat {
	code = strings.ToLower(code)
	if mask := strings.NewReplacer(`\`, "", `"`, "").Replace(code); strings.HasPrefix(mask, "00") && strings.Trim(mask, "0- ") == "" {
		return numberFormat{digits: mask}
	}
	literals := regexp.MustCompile(`"[^"]*"|[\\_*].|\[[^\]]*\]|general|am/pm`)
	symbols, _, _ := strings.Cut(literals.ReplaceAllString(code, ""), ";")
	format := numberFormat{hasTime: strings.ContainsAny(symbols, "hs"), isDuration: regexp.MustCompile(`\[(h+|m+|s+)\]`).MatchString(code)}
	format.hasDate = strings.ContainsAny(symbols, "yd") || strings.Contains(symbols, "m") && !format.hasTime
	return format
}

func (f numberFormat) apply(stored string, from1904 bool) string {
	number, err := strconv.ParseFloat(strings.TrimSpace(stored), 64)
	switch {
	case err != nil:
		return stored
	case f.isDuration && math.Abs(number) <= lastSerial:
		return duration(number)
	case (f.hasDate || f.hasTime) && number >= 0 && number < lastSerial+1:
		return f.moment(number, from1904)
	case f.digits != "" && number >= 0 && number == math.Trunc(number):
		return fillMask(f.digits, strconv.FormatFloat(number, 'f', 0, 64))
	case strings.Trim(stored, "-0123456789") == "": // it may have more digits than a float keeps
		return stored
	case number != 0 && (math.Abs(number) >= 1e21 || math.Abs(number) < 1e-20):
		return strconv.FormatFloat(number, 'g', -1, 64)
	}
	return strconv.FormatFloat(number, 'f', -1, 64)
}

func duration(days float64) string {
	seconds, sign := int64(math.Round(math.Abs(days)*secondsPerDay)), ""
	if days < 0 {
		sign = "-"
	}
	return fmt.Sprintf("%s%d:%02d:%02d", sign, seconds/3600, seconds/60%60, seconds%60)
}

func (f numberFormat) moment(serial float64, from1904 bool) string {
	epoch := time.Date(1899, time.December, 30, 0, 0, 0, 0, time.UTC)
	if from1904 {
		epoch = time.Date(1904, time.January, 1, 0, 0, 0, 0, time.UTC)
	} else if serial < 60 { // Excel counts a 29 February 1900
		epoch = epoch.AddDate(0, 0, 1)
	}
	moment := time.UnixMilli(epoch.UnixMilli() + int64(math.Round(serial*secondsPerDay*1000))).UTC()
	switch {
	case !f.hasDate && serial < 1:
		return moment.Format(time.TimeOnly + ".999")
	case !f.hasTime:
		return moment.Format(time.DateOnly)
	}
	return moment.Format(time.DateTime + ".999")
}

// fillMask writes digits over the mask's zeros, from the right.
func fillMask(mask, digits string) string {
	filled := []byte(mask)
	for i := len(filled) - 1; i >= 0 && digits != ""; i-- {
		if filled[i] == '0' {
			filled[i], digits = digits[len(digits)-1], digits[:len(digits)-1]
		}
	}
	return digits + string(filled)
}
