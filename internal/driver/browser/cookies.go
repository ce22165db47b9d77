package browser

import (
	"cmp"
	"context"
	"strings"

	"github.com/deckhand/deckhand/internal/driver/cdp"
)

func (c *chromeContext) Cookies(ctx context.Context) ([]Cookie, error) {
	var answer struct {
		Cookies []struct {
			Name, Value, Domain, Path, SameSite string
			Expires                             float64
			HTTPOnly, Secure                    bool
			PartitionKey                        cdp.Raw
		}
	}
	if err := c.root.Call(ctx, "Storage.getCookies", c.scoped(cdp.Params{}), &answer); err != nil {
		return nil, err
	}
	cookies := make([]Cookie, len(answer.Cookies))
	for i, from := range answer.Cookies {
		cookies[i] = Cookie{
			Name: from.Name, Value: from.Value, Domain: from.Domain, Path: from.Path, Expires: from.Expires,
			HTTPOnly: from.HTTPOnly, Secure: from.Secure, SameSite: cmp.Or(from.SameSite, "Lax"), SameSiteUnset: from.SameSite == "",
		}
		var partition struct {
			TopLevelSite         string
			HasCrossSiteAncestor bool
		}
		if cdp.Decode(from.PartitionKey, &partition) == nil {
			cookies[i].PartitionKey, cookies[i].CrossSiteAncestor = partition.TopLevelSite, &partition.HasCrossSiteAncestor
		}
	}
	return cookies, nil
}

func (c *chromeContext) SetCookies(ctx context.Context, cookies []Cookie) error {
	params := make([]cdp.Params, len(cookies))
	for i, cookie := range cookies {
		one := cdp.Params{
			"name": cookie.Name, "value": cookie.Value, "domain": cookie.Domain, "path": cmp.Or(cookie.Path, "/"),
			"httpOnly": cookie.HTTPOnly, "secure": cookie.Secure || strings.HasPrefix(cookie.Name, "__Secure-"),
		}
		if cookie.SameSite != "" && !cookie.SameSiteUnset {
			one["sameSite"] = cookie.SameSite
		}
		if cookie.Expires > 0 {
			one["expires"] = cookie.Expires
		}
		if cookie.PartitionKey != "" {
			one["partitionKey"] = cdp.Params{"topLevelSite": cookie.PartitionKey, "hasCrossSiteAncestor": cookie.CrossSiteAncestor == nil || *cookie.CrossSiteAncestor}
		}
		params[i] = one
	}
	return c.root.Call(ctx, "Storage.setCookies", c.scoped(cdp.Params{"cookies": params}), nil)
}

func (c *chromeContext) ClearCookies(ctx context.Context) error {
	return c.root.Call(ctx, "Storage.clearCookies", c.scoped(cdp.Params{}), nil)
}
