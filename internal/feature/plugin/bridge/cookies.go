package bridge

import (
	"context"
	"slices"
	"strings"

	"github.com/deckhand/deckhand/internal/base/errcode"
	"github.com/deckhand/deckhand/internal/base/urlmatch"
	"github.com/deckhand/deckhand/internal/driver/cdp"
)

type cookie struct {
	Name      string  `json:"name"`
	Value     string  `json:"value"`
	Domain    string  `json:"domain"`
	Path      string  `json:"path"`
	Expires   float64 `json:"expires"`
	HTTPOnly  bool    `json:"httpOnly"`
	Secure    bool    `json:"secure"`
	SameSite  string  `json:"sameSite,omitempty"`
	Partition any     `json:"partitionKey,omitempty"`
}

// cookies reaches only those of the granted domains: the browser may be the person's own, with all their logins.
func (w *window) cookies(ctx context.Context, op string, args pageArgs) (any, error) {
	open := w.living()
	if len(open) == 0 {
		return nil, errcode.Errorf(errcode.NotFound, "cookies need a page, and all have been closed")
	}
	session := open[0].Tab().Session
	if op == "addCookies" {
		return nil, w.addCookies(ctx, session, args.Cookies)
	}
	method, params := "Network.getAllCookies", cdp.Params{}
	if len(args.Values) > 0 {
		method, params["urls"] = "Network.getCookies", args.Values
	}
	var answer struct{ Cookies []cookie }
	if err := session.Call(ctx, method, params, &answer); err != nil {
		return nil, err
	}
	cookies := slices.DeleteFunc(answer.Cookies, func(c cookie) bool { return !w.mayHave(c.Domain) })
	for _, cookie := range cookies {
		w.Credentials.note(shortestToken, cookie.Value)
		if op != "clearCookies" || args.Name != "" && args.Name != cookie.Name {
			continue
		}
		which := cdp.Params{"name": cookie.Name, "domain": cookie.Domain, "path": cookie.Path}
		if cookie.Partition != nil {
			which["partitionKey"] = cookie.Partition
		}
		if err := session.Call(ctx, "Network.deleteCookies", which, nil); err != nil {
			return nil, err
		}
	}
	return cookies, nil
}

// mayHave includes a parent domain's cookies, which a granted subdomain is sent anyway.
func (w *window) mayHave(cookieDomain string) bool {
	host, isShared := strings.CutPrefix(cookieDomain, ".")
	isBelow := func(name string) bool { return urlmatch.Covers([]string{host}, name) && w.mayReach(name) == nil }
	return w.mayReach(host) == nil || isShared && slices.ContainsFunc(slices.Concat(w.Grants.Domains, w.Turn.Settings().AllowedDomains), isBelow)
}

func (w *window) addCookies(ctx context.Context, session *cdp.Session, cookies []map[string]any) error {
	for _, cookie := range cookies {
		name, _ := cookie["domain"].(string)
		address, _ := cookie["url"].(string)
		value, _ := cookie["value"].(string)
		w.Credentials.note(shortestToken, value)
		if name != "" && !w.mayHave(name) {
			return w.mayReach(strings.TrimPrefix(name, "."))
		}
		if err := w.mayReach(urlmatch.Host(address)); address != "" && err != nil {
			return err
		}
	}
	err := session.Call(ctx, "Network.setCookies", cdp.Params{"cookies": cookies}, nil)
	if cdp.IsRefusal(err) {
		return errcode.Invalid("the browser refused the cookies, each of which needs a name, a value, and a url or domain")
	}
	return err
}
