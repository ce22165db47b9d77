package admin

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"

	"golang.org/x/term"

	"github.com/deckhand/deckhand/internal/base/config"
	"github.com/deckhand/deckhand/internal/base/errcode"
	"github.com/deckhand/deckhand/internal/base/textfile"
	"github.com/deckhand/deckhand/internal/base/urlmatch"
	"github.com/deckhand/deckhand/internal/command"
	"github.com/deckhand/deckhand/internal/session/secret"
)

const (
	maxSecret = 64 << 10
	// Masking a shorter value would blot out ordinary words and numbers.
	minSecret = 4
)

type secretParams struct {
	Name string `json:"name" is:"required" help:"what agents call it, as secret:NAME"`
}

func (p secretParams) Validate() error { return config.CheckName(p.Name) }

type setSecretParams struct {
	secretParams
	Domain []string `json:"domain" is:"required,oneword" help:"where it may be typed, subdomains included; join several with commas"`
	Value  string   `json:"value" is:"private" help:"best left out, since a shell remembers it: it is then asked for, or piped in"`
}

// Secrets declares `deckhand secret ...`.
func Secrets(secrets secret.Store) []*command.Command {
	spec := func(verb, args, summary, example string, effect command.Effect) command.Spec {
		return command.Spec{
			Name: "secret " + verb, Topic: topic, Args: args, Effect: effect, Local: true, Timeout: -1, Summary: summary,
			Examples: []string{"secret " + verb + example},
		}
	}
	return []*command.Command{
		command.Define(spec("set", "name [value]", "Store a value that agents can type into one site, and never read.",
			" shop --domain shop.example", command.Write),
			func(_ context.Context, call *command.Call, p setSecretParams) (command.Told, error) {
				stored, err := p.secret(call.Terminal)
				if err == nil {
					err = secrets.Edit(func(all map[string]secret.Secret) error {
						all[p.Name] = stored
						return nil
					})
				}
				return command.Tell(fmt.Sprintf("stored; fill a field on %s with secret:%s", strings.Join(stored.Domains, " or "), p.Name),
					"ok", true, "name", p.Name, "domains", stored.Domains), err
			}),
		command.Define(spec("list", "", "List the secrets' names and domains.", "", command.Read),
			func(context.Context, *command.Call, command.None) (command.Told, error) {
				all, err := secrets.Load()
				lines, list := []string{}, []command.Object{}
				for _, name := range slices.Sorted(maps.Keys(all)) {
					lines = append(lines, name+": "+strings.Join(all[name].Domains, ", "))
					list = append(list, command.Members("name", name, "domains", all[name].Domains))
				}
				return command.Tell(cmp.Or(strings.Join(lines, "\n"), "no secret is stored"), "secrets", list), err
			}),
		command.Define(spec("delete", "name", "Delete a secret.", " shop", command.Destructive),
			func(_ context.Context, _ *command.Call, p secretParams) (command.Told, error) {
				err := secrets.Edit(func(all map[string]secret.Secret) error {
					if _, found := all[p.Name]; !found {
						return errcode.Errorf(errcode.NotFound, "there is no secret %q; %s lists them", p.Name,
							command.Mention("secret list"))
					}
					delete(all, p.Name)
					return nil
				})
				return command.Tell(fmt.Sprintf("deleted the secret %q", p.Name), "ok", true, "name", p.Name), err
			}),
	}
}

func (p setSecretParams) secret(terminal *command.Terminal) (stored secret.Secret, err error) {
	for given := range strings.SplitSeq(strings.Join(p.Domain, ","), ",") {
		name, err := urlmatch.Parse(strings.TrimSpace(given))
		if err != nil {
			return stored, errcode.Invalid("domain: %v", err)
		}
		stored.Domains = append(stored.Domains, name)
	}
	stored.Value = p.Value
	if stored.Value == "" {
		stored.Value, err = readSecret(terminal)
		if err != nil {
			return stored, errcode.Invalid("cannot read the value: %v", err)
		}
	}
	if len(stored.Value) < minSecret {
		return stored, errcode.Invalid(
			"the value must have at least %d characters, or it could not be masked; type it when asked, or pipe it in", minSecret)
	}
	return stored, nil
}

func readSecret(terminal *command.Terminal) (string, error) {
	if file, is := terminal.In.(*os.File); is && term.IsTerminal(int(file.Fd())) {
		fmt.Fprint(terminal.Err, "Value: ")
		defer fmt.Fprintln(terminal.Err)
		value, err := term.ReadPassword(int(file.Fd()))
		return string(value), err
	}
	text, err := textfile.ReadAll(terminal.In, maxSecret)
	return strings.TrimRight(text, "\r\n"), err
}
