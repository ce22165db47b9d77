package browser

import (
	"cmp"
	"context"
	"strings"

	"github.com/deckhand/deckhand/internal/driver/cdp/protocol"
)

func (c *chromeContext) Cookies(ctx context.Context) ([]Cookie, error) {
	answer, err := protocol.StorageGetCookies{BrowserContextID: c.id}.Call(ctx, c.root)
	if err != nil {
		return nil, err
	}
	cookies := make([]Cookie, len(answer.Cookies))
	for i, from := range answer.Cookies {
		cookies[i] = Cookie{
			Name: from.Name, Value: from.Value, Domain: from.Domain, Path: from.Path, Expires: from.Expires,
			HTTPOnly: from.HTTPOnly, Secure: from.Secure, SameSite: cmp.Or(from.SameSite, "Lax"), SameSiteUnset: from.SameSite == "",
		}
		if partition := from.PartitionKey; partition != nil {
			cookies[i].PartitionKey, cookies[i].CrossSiteAncestor = partition.TopLevelSite, &partition.HasCrossSiteAncestor
		}
	}
	return cookies, nil
}

func (c *chromeContext) SetCookies(ctx context.Context, cookies []Cookie) error {
	params := make([]protocol.NetworkCookieParam, len(cookies))
	for i, cookie := range cookies {
		params[i] = protocol.NetworkCookieParam{
			Name: cookie.Name, Value: cookie.Value, Domain: cookie.Domain, Path: cmp.Or(cookie.Path, "/"),
			HTTPOnly: cookie.HTTPOnly, Secure: cookie.Secure || strings.HasPrefix(cookie.Name, "__Secure-"),
			Expires: max(cookie.Expires, 0), // a session cookie has none
		}
		if !cookie.SameSiteUnset {
			params[i].SameSite = cookie.SameSite
		}
		if cookie.PartitionKey != "" {
			params[i].PartitionKey = &protocol.NetworkCookiePartitionKey{
				TopLevelSite: cookie.PartitionKey, HasCrossSiteAncestor: cookie.CrossSiteAncestor == nil || *cookie.CrossSiteAncestor,
			}
		}
	}
	return protocol.StorageSetCookies{BrowserContextID: c.id, Cookies: params}.Call(ctx, c.root)
}

func (c *chromeContext) ClearCookies(ctx context.Context) error {
	return protocol.StorageClearCookies{BrowserContextID: c.id}.Call(ctx, c.root)
}
