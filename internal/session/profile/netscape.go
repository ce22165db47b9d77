package profile

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/deckhand/deckhand/internal/driver/browser"
)

func isNetscape(text string) bool {
	text = strings.TrimSpace(text)
	return !strings.HasPrefix(text, "{") && !strings.HasPrefix(text, "[") && (strings.HasPrefix(text, "#") || strings.Contains(text, "\t"))
}

// parseNetscape reads a cookies.txt, as curl, wget and browser extensions write it.
func parseNetscape(text string) (State, error) {
	state := State{Cookies: []browser.Cookie{}, Origins: []Origin{}}
	for i, line := range strings.Split(text, "\n") {
		line, httpOnly := strings.CutPrefix(strings.TrimSuffix(line, "\r"), "#HttpOnly_")
		if strings.TrimSpace(line) == "" || strings.HasPrefix(line, "#") {
			continue
		}
		fields := strings.SplitN(line, "\t", 7)
		if len(fields) == 6 { // an empty value, whose tab was trimmed
			fields = append(fields, "")
		}
		if len(fields) != 7 || strings.Trim(fields[0], ".") == "" {
			return State{}, fmt.Errorf("line %d does not have the seven tab-separated fields of a cookies.txt", i+1)
		}
		expires, err := strconv.ParseFloat(cmp.Or(fields[4], "0"), 64)
		if err != nil || math.IsNaN(expires) || math.IsInf(expires, 0) {
			return State{}, fmt.Errorf("line %d has no time in its fifth field", i+1)
		}
		cookie := browser.Cookie{
			Name: fields[5], Value: fields[6], Domain: strings.TrimPrefix(fields[0], "."), Path: cmp.Or(fields[2], "/"), Expires: expires,
			HTTPOnly: httpOnly, Secure: strings.EqualFold(fields[3], "TRUE"), SameSite: "Lax", SameSiteUnset: true,
		}
		if strings.EqualFold(fields[1], "TRUE") {
			cookie.Domain = "." + cookie.Domain
		}
		if expires <= 0 {
			cookie.Expires = -1
		}
		state.Cookies = append(state.Cookies, cookie)
	}
	if len(state.Cookies) == 0 {
		return State{}, errors.New("it holds no cookie")
	}
	return state, nil
}
