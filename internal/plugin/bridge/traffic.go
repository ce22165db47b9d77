package bridge

import (
	"context"
	"slices"
	"strings"

	"github.com/deckhand/deckhand/internal/browser"
	"github.com/deckhand/deckhand/internal/cdp"
	"github.com/deckhand/deckhand/internal/command"
	"github.com/deckhand/deckhand/internal/domain"
)

// newResponses lists those that have come in whole since it was last called.
func (t *tab) newResponses() (responses []command.Object) {
	if t.told == nil {
		t.told = map[int]bool{}
	}
	exchanges, _ := t.page.Traffic().Exchanges()
	for _, x := range exchanges {
		if x.Ended && x.Status != 0 && !t.told[x.Number] {
			t.told[x.Number] = true
			responses = append(responses, command.Members(
				"number", x.Number, "url", x.URL, "status", x.Status, "method", x.Method, "type", x.Type, "postData", t.Turn.Mask(x.RequestBody), "headers", x.Headers))
		}
	}
	return responses
}

func (t *tab) body(ctx context.Context, number int) ([]byte, error) {
	exchanges, _ := t.page.Traffic().Exchanges()
	for _, x := range exchanges {
		if x.Number == number {
			return x.Body(ctx)
		}
	}
	return nil, command.Errorf(command.NotFound, "the response is too old to be read")
}

// refusedHosts are those that the page asked for and the grants do not cover. A page that lacks its
// scripts only looks broken, so a plugin's user must be told.
func (t *tab) refusedHosts() (hosts []string) {
	exchanges, _ := t.page.Traffic().Exchanges()
	for _, x := range exchanges {
		if host := domain.Host(x.URL); strings.HasPrefix(x.URL, "http") && host != "" && !t.Grants.Covers(host) && !slices.Contains(hosts, host) {
			hosts = append(hosts, host)
		}
	}
	return hosts
}

func (t *tab) cookies(ctx context.Context, op string, args pageArgs) (any, error) {
	session := t.page.Tab().Session
	switch op {
	case "clearCookies":
		return nil, session.Call(ctx, "Network.clearBrowserCookies", nil, nil)
	case "addCookies":
		for _, cookie := range args.Cookies {
			name, _ := cookie["domain"].(string)
			address, _ := cookie["url"].(string)
			hosts := slices.DeleteFunc([]string{strings.TrimPrefix(name, "."), domain.Host(address)}, func(host string) bool { return host == "" })
			for _, host := range hosts {
				if err := t.mayReach(host); err != nil {
					return nil, err
				}
			}
		}
		if err := session.Call(ctx, "Network.setCookies", cdp.Params{"cookies": args.Cookies}, nil); cdp.IsRefusal(err) {
			return nil, command.Invalid("the browser refused the cookies, each of which needs a name, a value, and a url or domain")
		} else if err != nil {
			return nil, err
		}
		return nil, nil
	}
	method, params := "Network.getAllCookies", cdp.Params{}
	if len(args.Values) > 0 {
		method, params["urls"] = "Network.getCookies", args.Values
	}
	var answer struct{ Cookies []browser.Cookie }
	err := session.Call(ctx, method, params, &answer)
	// A granted subdomain is sent its parent's cookies anyway.
	return slices.DeleteFunc(answer.Cookies, func(cookie browser.Cookie) bool {
		host := strings.TrimPrefix(cookie.Domain, ".")
		isParent := func(granted string) bool { return host != cookie.Domain && domain.Covers([]string{host}, granted) }
		return !t.Grants.Covers(host) && !slices.ContainsFunc(t.Grants.Domains, isParent)
	}), err
}
