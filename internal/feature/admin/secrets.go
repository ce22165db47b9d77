package admin

import (
	"cmp"
	"context"
	"errors"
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

type secretParams struct {
	Name string `json:"name" is:"required" help:"what agents call it, as secret:NAME"`
}

func (p secretParams) Validate() error { return config.CheckName(p.Name) }

type setSecretParams struct {
	secretParams
	Domain   []string `json:"domain" is:"required,oneword" help:"where it may be typed, subdomains included; join several with commas"`
	Value    string   `json:"value" is:"private" help:"best left out, since a shell remembers it: it is then asked for, or piped in"`
	TOTP     bool     `json:"totp" help:"the value is a base32 seed, whose current code is typed; an otpauth:// address needs no flag"`
	Command  string   `json:"command" is:"private" help:"a shell command that prints the value at each use, so that none is stored"`
	Username string   `json:"username" help:"answer the domain's HTTP Basic and Digest challenges as this user"`
}

func (p setSecretParams) Validate() error {
	switch {
	case p.Command != "" && p.Value != "":
		return errors.New("give a value or a command, not both")
	case len(p.Command) > secret.MaxLength || len(p.Value) > secret.MaxLength || len(p.Username) > secret.MaxLength:
		return errors.New("a value, a command and a user name have at most 64 KB each")
	case strings.ContainsAny(p.Username, ":\r\n"):
		return errors.New("HTTP allows no colon or line break in a user name")
	}
	return p.secretParams.Validate()
}

// Secrets declares `deckhand secret ...`.
func Secrets(secrets *secret.Store) []*command.Command {
	spec := func(verb, args, summary, example string, effect command.Effect) command.Spec {
		return command.Spec{
			Name: "secret " + verb, Topic: topic, Args: args, Effect: effect, Local: true, AlsoInUI: true, Timeout: -1, Summary: summary,
			Examples: []string{"secret " + verb + example},
		}
	}
	set := spec("set", "name [value]", "Store a value that agents can type into one site, and never read.",
		" shop --domain shop.example", command.Write)
	set.Examples = append(set.Examples, "secret set shop-code --domain shop.example --totp",
		"secret set shop --domain shop.example --command 'op read op://work/shop/password'",
		"secret set wiki --domain wiki.example --username ann")
	return []*command.Command{
		command.Define(set, func(_ context.Context, call *command.Call, p setSecretParams) (command.Told, error) {
			return setSecret(secrets, call, p)
		}),
		command.Define(spec("list", "", "List the secrets' names and domains.", "", command.Read),
			func(context.Context, *command.Call, command.None) (command.Told, error) {
				all, err := secrets.Load()
				lines, list := []string{}, []command.Object{}
				for _, name := range slices.Sorted(maps.Keys(all)) {
					about := append([]string{strings.Join(all[name].Domains, ", ")}, all[name].Traits()...)
					lines = append(lines, name+": "+strings.Join(about, "; "))
					list = append(list, command.Members("name", name, "domains", all[name].Domains, "totp", all[name].IsTOTP(),
						"from_command", all[name].Command != nil, "username", all[name].Username))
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

func setSecret(secrets *secret.Store, call *command.Call, p setSecretParams) (command.Told, error) {
	stored, err := p.secret(call)
	if err != nil {
		return command.Told{}, err
	}
	err = secrets.Edit(func(all map[string]secret.Secret) error {
		all[p.Name] = stored
		return nil
	})
	if err != nil {
		return command.Told{}, err
	}
	protection, err := secrets.Protection()
	domains := strings.Join(stored.Domains, " or ")
	use := fmt.Sprintf("fill a field on %s with secret:%s", domains, p.Name)
	if stored.Username != "" {
		use = "it answers the HTTP authentication of " + domains
	}
	return command.Tell(fmt.Sprintf("stored; %s\nsecrets are %s", use, protection),
		"ok", true, "name", p.Name, "domains", stored.Domains), err
}

func (p setSecretParams) secret(call *command.Call) (stored secret.Secret, err error) {
	for given := range strings.SplitSeq(strings.Join(p.Domain, ","), ",") {
		name, err := urlmatch.Parse(strings.TrimSpace(given))
		if err != nil {
			return stored, errcode.Invalid("domain: %v", err)
		}
		stored.Domains = append(stored.Domains, name)
	}
	stored.Value, stored.TOTP, stored.Username = p.Value, p.TOTP, p.Username
	if p.Command != "" {
		stored.Command = &secret.Command{Line: p.Command, Dir: call.Client.WorkDir, Path: os.Getenv("PATH")}
		return stored, nil
	}
	if stored.Value == "" && call.Terminal != nil {
		stored.Value, err = readSecret(call.Terminal)
		if err != nil {
			return stored, errcode.Invalid("cannot read the value: %v", err)
		}
	}
	if len(stored.Value) < secret.MinLength {
		err := errcode.Invalid("the value must have at least %d characters, or it could not be masked", secret.MinLength)
		if call.Terminal != nil {
			err = fmt.Errorf("%w; type it when asked, or pipe it in", err)
		}
		return stored, err
	}
	return stored, stored.Validate()
}

func readSecret(terminal *command.Terminal) (string, error) {
	if file, is := terminal.In.(*os.File); is && term.IsTerminal(int(file.Fd())) {
		fmt.Fprint(terminal.Err, "Value: ")
		defer fmt.Fprintln(terminal.Err)
		value, err := term.ReadPassword(int(file.Fd()))
		return string(value), err
	}
	text, err := textfile.ReadAll(terminal.In, secret.MaxLength)
	return strings.TrimRight(text, "\r\n"), err
}
