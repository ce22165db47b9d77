package profile

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"net/url"
	"path"
	"strings"

	"github.com/deckhand/deckhand/internal/driver/browser"
)

// Parse reads a storage state, the bare list of cookies that other tools export, or a cookies.txt.
func Parse(text string) (State, error) {
	if isNetscape(text) {
		return parseNetscape(text)
	}
	var given struct {
		Cookies []struct {
			browser.Cookie
			URL            string  // in place of the domain and the path, as Playwright's addCookies takes it
			ExpirationDate float64 // as browser extensions write it
			PartitionKey   any     `json:"partitionKey"`
		}
		Origins []Origin
	}
	var into any = &given
	if strings.HasPrefix(strings.TrimSpace(text), "[") {
		into = &given.Cookies
	}
	if err := json.Unmarshal([]byte(text), into); err != nil {
		if syntax, is := errors.AsType[*json.SyntaxError](err); is {
			return State{}, fmt.Errorf("it is not JSON: the fault is in line %d", 1+strings.Count(text[:syntax.Offset], "\n"))
		}
		return State{}, fmt.Errorf("it is not a storage state: %w", err)
	}
	if given.Cookies == nil && given.Origins == nil {
		return State{}, errors.New(`it is not a storage state: it has neither "cookies" nor "origins"`)
	}
	state := State{Cookies: []browser.Cookie{}, Origins: []Origin{}}
	for i, entry := range given.Cookies {
		cookie := entry.Cookie
		cookie.PartitionKey, _ = entry.PartitionKey.(string)
		if address, err := url.Parse(entry.URL); err == nil && cookie.Domain == "" && strings.HasPrefix(address.Scheme, "http") {
			directory, _ := path.Split(address.EscapedPath())
			cookie.Domain, cookie.Path = strings.ToLower(address.Hostname()), cmp.Or(cookie.Path, directory)
			cookie.Secure = cookie.Secure || address.Scheme == "https"
		}
		if cookie.Domain == "" || cookie.Name+cookie.Value == "" {
			return State{}, fmt.Errorf("cookie %d lacks a name, or a domain or url", i+1)
		}
		cookie.Expires = max(cookie.Expires, entry.ExpirationDate)
		if cookie.Expires <= 0 {
			cookie.Expires = -1
		}
		sameSite, known := map[string]string{
			"strict": "Strict", "lax": "Lax", "none": "None", "no_restriction": "None",
		}[strings.ToLower(cookie.SameSite)]
		// Some browsers write None for a cookie that says nothing, which Chrome would refuse unless it is secure.
		cookie.SameSite = sameSite
		if !known || sameSite == "None" && !cookie.Secure {
			cookie.SameSite, cookie.SameSiteUnset = "Lax", true
		}
		if cookie.Path == "" {
			cookie.Path = "/"
		}
		state.Cookies = append(state.Cookies, cookie)
	}
	for _, origin := range given.Origins {
		address, err := url.Parse(origin.Origin)
		if err != nil || address.Host == "" || !strings.HasPrefix(address.Scheme, "http") {
			return State{}, fmt.Errorf("%q is not an http or https origin", origin.Origin)
		}
		kept := state.origin(address.Scheme + "://" + strings.ToLower(address.Host))
		kept.LocalStorage, kept.IndexedDB = append(kept.LocalStorage, origin.LocalStorage...), orNone(origin.IndexedDB)
	}
	return state, nil
}
