package flow

import (
	"fmt"
	"net/url"
	"regexp"
	"slices"

	"github.com/deckhand/deckhand/internal/base/redact"
	"github.com/deckhand/deckhand/internal/command"
	"github.com/deckhand/deckhand/internal/session/secret"
)

// A credential is text that must not reach a file.
type credential struct {
	text string
	// kind names its variable. host is set for what was typed, which a stored secret can stand for.
	kind, host string
}

var credentialHeader = regexp.MustCompile(`(?i)authorization|token|key|cookie|secret`)

func hostOf(address string) string {
	if parsed, err := url.Parse(address); err == nil {
		return parsed.Hostname()
	}
	return ""
}

// markCredentials finds the credentials that were not typed into a password field.
func (d *drafter) markCredentials(step *Step, host string) {
	key, kind := "value", "token"
	address, _ := url.Parse(Text(step.Args["url"]))
	sensitive := func(text any) bool { return redact.IsSensitive(Text(text)) }
	typed, _ := step.Args["value"].(string)
	switch {
	case typed != "" && d.mask(typed) == redact.Mask:
		step.Args[key] = credential{typed, "password", host}
		return
	case address != nil && address.User != nil:
		key, kind = "url", "address"
	case d.is(step, command.SetsCookie):
		kind = "cookie"
	case d.is(step, command.SetsStorage) && sensitive(step.Args["key"]):
	case d.is(step, command.SendsRequest) && credentialHeader.MatchString(Text(step.Args["headers"])):
		key, kind = "headers", "headers"
	default:
		return
	}
	step.Args[key] = credential{text: Text(step.Args[key]), kind: kind}
}

// hideCredentials makes a secret variable of each. A password's default names a stored secret.
func (d *drafter) hideCredentials() {
	names := map[credential]string{}
	var echoes redact.Redactor
	for _, step := range d.flow.Steps {
		for key, value := range step.Args {
			hidden, is := value.(credential)
			if !is {
				continue
			}
			if names[hidden] == "" {
				names[hidden] = d.declare(hidden)
				echoes.Add(hidden.text)
			}
			step.Args[key] = Reference(names[hidden])
		}
	}
	d.flow.mask(echoes.Text, func(key string) bool { return key == "near" || key == "message" })
}

func (d *drafter) declare(hidden credential) string {
	variable := Variable{Name: d.flow.FreeName(hidden.kind), Type: Secret}
	note := fmt.Sprintf("the %s was not saved; a run needs it as the variable %s", hidden.kind, variable.Name)
	if stored := hidden.host + "-" + variable.Name; hidden.host != "" && secret.IsName(stored) {
		variable.Default = secret.Prefix + stored
		note = fmt.Sprintf("a password was not saved; a run takes it from the variable %s, or else from the secret %s, "+
			"which a person stores with %s --domain %s",
			variable.Name, stored, command.Mention("secret set"), hidden.host)
	}
	d.flow.Variables, d.notes = append(d.flow.Variables, variable), append(d.notes, note)
	return variable.Name
}

// isSent reports whether an argument goes to the site, where a mask in it would be wrong data.
func isSent(key string) bool {
	return slices.Contains([]string{"value", "values", "url", "body", "headers", "script", "args", "files", "key", "output"}, key)
}

// mask hides the secrets that a page showed, and that so got into a description or a check, under the chosen keys.
func (f *Flow) mask(hide func(string) string, isChosen func(key string) bool) {
	for step := range All(f.Steps) {
		args, _ := mapTexts("", step.Args, func(key, text string) (any, error) {
			parts, _ := Parts(text) // it was escaped
			if isChosen(key) && slices.ContainsFunc(parts, func(part Part) bool { return hide(part.Literal) != part.Literal }) {
				return hide(text), nil
			}
			return text, nil
		})
		step.Args = args.(map[string]any)
		if step.Expect == nil {
			continue
		}
		if message := Text(step.Expect.Message); hide(message) != message {
			step.Expect.Message = hide(message) // it is cut there
		}
		if paths := step.Expect.Path + step.Expect.Request; hide(paths) != paths {
			step.Expect.Path, step.Expect.Request = "", ""
		}
	}
}
