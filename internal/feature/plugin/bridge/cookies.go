package bridge

import (
	"context"
	"slices"
	"strings"

	"github.com/deckhand/deckhand/internal/base/errcode"
	"github.com/deckhand/deckhand/internal/base/urlmatch"
	"github.com/deckhand/deckhand/internal/driver/cdp"
	"github.com/deckhand/deckhand/internal/driver/cdp/protocol"
)

type cookie struct {
	Name      string                              `json:"name"`
	Value     string                              `json:"value"`
	Domain    string                              `json:"domain"`
	Path      string                              `json:"path"`
	Expires   float64                             `json:"expires"`
	HTTPOnly  bool                                `json:"httpOnly"`
	Secure    bool                                `json:"secure"`
	SameSite  string                              `json:"sameSite,omitempty"`
	Partition *protocol.NetworkCookiePartitionKey `json:"partitionKey,omitempty"`
}

// cookies reaches only those of the granted domains: the browser may be the person's own, with all their logins.
func (w *window) cookies(ctx context.Context, op string, args pageArgs) (any, error) {
	open := w.openTabs()
	if len(open) == 0 {
		return nil, errcode.Errorf(errcode.NotFound, "cookies need a page, and all have been closed")
	}
	session := open[0].BrowserTab().Session
	if op == "addCookies" {
		return nil, w.addCookies(ctx, session, args.Cookies)
	}
	all, err := readCookies(ctx, session, args.Values)
	if err != nil {
		return nil, err
	}
	cookies := []cookie{}
	for _, c := range all {
		if !w.mayAccessCookie(c.Domain) {
			continue
		}
		cookies = append(cookies, cookie{c.Name, c.Value, c.Domain, c.Path, c.Expires, c.HTTPOnly, c.Secure, c.SameSite, c.PartitionKey})
		w.Credentials.add(minTokenLength, c.Value)
		if op != "clearCookies" || args.Name != "" && args.Name != c.Name {
			continue
		}
		remove := protocol.NetworkDeleteCookies{Name: c.Name, Domain: c.Domain, Path: c.Path, PartitionKey: c.PartitionKey}
		if err := remove.Call(ctx, session); err != nil {
			return nil, err
		}
	}
	return cookies, nil
}

// readCookies returns the cookies that would be sent to the URLs, or all of them if there are no URLs.
func readCookies(ctx context.Context, session *cdp.Session, urls []string) ([]protocol.NetworkCookie, error) {
	if len(urls) == 0 {
		result, err := protocol.NetworkGetAllCookies{}.Call(ctx, session)
		return result.Cookies, err
	}
	result, err := protocol.NetworkGetCookies{URLs: urls}.Call(ctx, session)
	return result.Cookies, err
}

// mayAccessCookie allows a parent domain's cookies too, which a granted subdomain is sent anyway.
func (w *window) mayAccessCookie(cookieDomain string) bool {
	host, isShared := strings.CutPrefix(cookieDomain, ".")
	isBelow := func(name string) bool { return urlmatch.Covers([]string{host}, name) && w.mayReach(name) == nil }
	named := slices.Concat(w.Grants.Domains, w.Operation.Settings().AllowedDomains)
	return w.mayReach(host) == nil || isShared && slices.ContainsFunc(named, isBelow)
}

func (w *window) addCookies(ctx context.Context, session *cdp.Session, cookies []map[string]any) error {
	for _, cookie := range cookies {
		name, _ := cookie["domain"].(string)
		address, _ := cookie["url"].(string)
		value, _ := cookie["value"].(string)
		w.Credentials.add(minTokenLength, value)
		if name != "" && !w.mayAccessCookie(name) {
			return w.mayReach(strings.TrimPrefix(name, "."))
		}
		if err := w.mayReach(urlmatch.Host(address)); address != "" && err != nil {
			return err
		}
	}
	// The plugin's objects go to the browser as they are, which checks them.
	err := session.Call(ctx, protocol.NetworkSetCookies{}.CommandName(), cdp.Params{"cookies": cookies}, nil)
	if cdp.IsRefusal(err) {
		return errcode.Invalid("the browser refused the cookies, each of which needs a name, a value, and a url or domain")
	}
	return err
}
