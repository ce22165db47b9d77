package devtools

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/deckhand/deckhand/internal/base/errcode"
	"github.com/deckhand/deckhand/internal/base/textfmt"
	"github.com/deckhand/deckhand/internal/base/urlmatch"
	"github.com/deckhand/deckhand/internal/command"
	"github.com/deckhand/deckhand/internal/driver/browser"
	"github.com/deckhand/deckhand/internal/driver/storage"
	"github.com/deckhand/deckhand/internal/reply/paging"
	"github.com/deckhand/deckhand/internal/session"
)

type cookieParams struct {
	Name     string  `json:"name" is:"required" help:"the cookie's name"`
	Value    string  `json:"value" is:"required,private" help:"its value"`
	Domain   string  `json:"domain" help:"the page's host by default; with a dot in front, its subdomains too"`
	Path     string  `json:"path" help:"/ by default"`
	Expires  float64 `json:"expires" hint:"Unix seconds" help:"in Unix seconds; by default it has no end"`
	HTTPOnly bool    `json:"httpOnly" help:"hide it from scripts"`
	Secure   bool    `json:"secure" help:"send it over https only"`
	SameSite string  `json:"sameSite" enum:"Strict,Lax,None" help:"when other sites may send it"`
}

func cookies() []*command.Command {
	return []*command.Command{
		command.Define(command.Spec{
			Name: "get-cookies", Tool: "browser_get_cookies", Summary: "List the cookies.", Examples: []string{"get-cookies --json"},
		}, func(ctx context.Context, call *command.Call, _ command.None) (command.Told, error) {
			context, err := ownContext(call)
			if err != nil {
				return command.Told{}, err
			}
			all, err := context.Cookies(ctx)
			lines, list := make([]string, len(all)), make([]command.Object, len(all))
			for i, c := range all {
				lines[i] = fmt.Sprintf("%s%s %s=%s", c.Domain, c.Path, c.Name, c.Value)
				list[i] = command.Members("name", c.Name, "value", c.Value, "domain", c.Domain, "path", c.Path, "expires", c.Expires,
					"httpOnly", c.HTTPOnly, "secure", c.Secure, "sameSite", c.SameSite)
			}
			return command.Tell(paging.Cap(call, cmp.Or(strings.Join(lines, "\n"), "no cookies")), "cookies", list), err
		}),
		command.Define(command.Spec{
			Name: "set-cookie", Tool: "browser_set_cookie", Args: "name value", Effect: command.Write, Replay: command.SetsCookie,
			Summary: "Set a cookie.", Examples: []string{"set-cookie theme dark", "set-cookie sid abc --domain .shop.example --http-only"},
		}, setCookie),
		command.Define(command.Spec{
			Name: "clear-cookies", Tool: "browser_clear_cookies", Effect: command.Destructive,
			Summary: "Delete every cookie, from the profile too.", Examples: []string{"clear-cookies"},
		}, func(ctx context.Context, call *command.Call, _ command.None) (command.Told, error) {
			context, err := ownContext(call)
			if err == nil {
				err = context.ClearCookies(ctx)
			}
			return command.Tell("cleared the cookies", "cleared", true), err
		}),
	}
}

// ownContext refuses the context that holds all of a person's logins.
func ownContext(call *command.Call) (browser.Context, error) {
	turn := session.Of(call)
	if turn.IsPersons() {
		return nil, errcode.Errorf(errcode.SecurityDeny, "the cookies of a person's own browser are neither exported nor cleared; "+
			"--isolated or --profile gives a session cookies of its own")
	}
	return turn.Context()
}

func setCookie(ctx context.Context, call *command.Call, p cookieParams) (command.Told, error) {
	turn := session.Of(call)
	cookie := browser.Cookie{
		Name: p.Name, Value: p.Value, Domain: strings.ToLower(cmp.Or(p.Domain, urlmatch.Host(turn.Page.URL()))), Path: cmp.Or(p.Path, "/"),
		Expires: p.Expires, HTTPOnly: p.HTTPOnly, Secure: p.Secure, SameSite: p.SameSite,
	}
	if cookie.Domain == "" {
		return command.Told{}, errcode.Invalid("the page has no host, so give a domain")
	}
	context, err := turn.Context()
	if err != nil {
		return command.Told{}, err
	}
	// The browser drops some cookies without a word.
	_ = context.SetCookies(ctx, []browser.Cookie{cookie})
	all, err := context.Cookies(ctx)
	isSet := slices.ContainsFunc(all, func(c browser.Cookie) bool {
		return c.Name == p.Name && c.Value == p.Value && c.Path == cookie.Path &&
			strings.TrimPrefix(c.Domain, ".") == strings.TrimPrefix(cookie.Domain, ".")
	})
	switch {
	case err != nil:
		return command.Told{}, err
	case p.Expires > 0 && p.Expires < float64(time.Now().Unix()) && !isSet:
		return command.Tell("that time has passed, so the cookie "+textfmt.Quote(p.Name)+" is deleted", "name", p.Name), nil
	case !isSet:
		return command.Told{}, errcode.Invalid(
			"the browser refused the cookie; a name or value cannot hold ; or control characters, and SameSite=None needs secure")
	}
	return command.Tell("set the cookie "+textfmt.Quote(p.Name), "name", p.Name), nil
}

type keyParams struct {
	Key *string `json:"key" help:"one item; all of them by default"`
}

type itemParams struct {
	Key   string `json:"key" is:"required" help:"the item's name"`
	Value string `json:"value" is:"required,private" help:"its value"`
}

func storageCommands() (commands []*command.Command) {
	for _, area := range []string{"local", "session"} {
		spec := func(verb, args, summary, example string, effect command.Effect) command.Spec {
			name := verb + "-" + area + "-storage"
			replay := command.ReplayAsGiven
			if verb == "set" {
				replay = command.SetsStorage
			}
			return command.Spec{
				Name: name, Tool: "browser_" + strings.ReplaceAll(name, "-", "_"), Args: args, Effect: effect, Replay: replay,
				Summary: fmt.Sprintf(summary, area), Examples: []string{name + example},
			}
		}
		commands = append(commands,
			command.Define(spec("get", "[key]", "Read the page's %s storage.", " --key theme", command.Read),
				func(ctx context.Context, call *command.Call, p keyParams) (command.Told, error) {
					items, err := storage.WebStorage(ctx, session.Of(call).Page.Page, area, "get", "", "")
					var shown any = items
					data := []any{"data", items}
					if p.Key != nil {
						shown = nil
						if hasKey(items, *p.Key) {
							shown = items[*p.Key]
						}
						data = []any{"key", p.Key, "value", shown}
					}
					text, _ := textfmt.JSON(shown) // only strings
					return command.Tell(paging.Cap(call, string(text)), data...), err
				}),
			command.Define(spec("set", "key value", "Set an item of %s storage.", " theme dark", command.Write),
				func(ctx context.Context, call *command.Call, p itemParams) (command.Told, error) {
					_, err := storage.WebStorage(ctx, session.Of(call).Page.Page, area, "set", p.Key, p.Value)
					return command.Tell("set "+textfmt.Quote(p.Key), "key", p.Key), err
				}),
			command.Define(spec("clear", "", "Empty the page's %s storage.", "", command.Destructive),
				func(ctx context.Context, call *command.Call, _ command.None) (command.Told, error) {
					_, err := storage.WebStorage(ctx, session.Of(call).Page.Page, area, "clear", "", "")
					return command.Tell("cleared the "+area+" storage", "cleared", true), err
				}),
		)
	}
	return commands
}

func hasKey(items map[string]string, key string) bool {
	_, has := items[key]
	return has
}
