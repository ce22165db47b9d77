package derive

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/deckhand/deckhand/internal/base/spelling"
	"github.com/deckhand/deckhand/internal/base/textfmt"
	"github.com/deckhand/deckhand/internal/base/urlmatch"
	"github.com/deckhand/deckhand/internal/feature/plugin/recording"
)

// resultName stands for a command's schema until the command has its name.
const resultName = "\x00"

const maxLineLength = 120

func assemble(name, origin string, masker *recording.Masker, drafts []*draft) (plugin Plugin) {
	plugin.name, plugin.origin, plugin.masker, plugin.drafts = name, origin, masker, drafts
	var schemas, commands, domains []string
	for _, d := range drafts {
		base := d.Name
		for n := 2; slices.ContainsFunc(plugin.Commands, func(other Command) bool { return other.Name == d.Name }); n++ {
			d.Name = fmt.Sprintf("%s-%d", base, n)
		}
		d.Example, d.From = masker.Text(name+" "+d.Name+d.params.arguments()), masker.Text(d.From)
		schema := identifier(d.Name + " result")
		schemas = append(schemas, fmt.Sprintf("const %s = %s;\n", schema, d.result))
		commands = append(commands, strings.ReplaceAll(indent(d.source()), resultName, schema)+"\n")
		plugin.Commands, plugin.Queries = append(plugin.Commands, d.Command), append(plugin.Queries, d.queries...)
		for _, address := range d.addresses {
			plugin.Hosts = append(plugin.Hosts, urlmatch.Host(address))
		}
		for _, address := range slices.Concat(d.addresses, d.resources) {
			if host := urlmatch.Host(address); !urlmatch.Covers([]string{urlmatch.Host(origin)}, host) {
				domains = append(domains, quote(host))
			}
		}
	}
	plugin.Hosts = slices.Compact(slices.Sorted(slices.Values(plugin.Hosts)))
	domains = slices.Compact(slices.Sorted(slices.Values(domains)))
	body := strings.Join(commands, "\n")
	helpers := slices.DeleteFunc([]string{"answerOf", "cookie", "mainText", "open", "sent", "stored", "textsOf", "tokenInPage"},
		func(helper string) bool { return !strings.Contains(body, " "+helper+"(") })
	plugin.Source = fmt.Sprintf(`import { type API, ok } from 'deckhand';
import { z } from 'zod';
import { %s } from './helpers';

// A command returns the fields that its schema names, and fails if the site no longer sends them.
%s
export default function (api: API) {
  const site = api.createSite({ name: %s, url: %s, domains: [%s] });

%s}
`, strings.Join(helpers, ", "), strings.Join(schemas, "\n"), quote(name), quote(origin), strings.Join(domains, ", "), body)
	plugin.Source = masker.Text(plugin.Source)
	return plugin
}

func (d *draft) source() string {
	effect := "read"
	if d.Writes {
		effect = "write"
	}
	var names, schemas []string
	for _, p := range d.params.list {
		names, schemas = append(names, p.name), append(schemas, p.name+": z.string().min(1).describe("+quote(p.description)+")")
	}
	lines := []string{"description: " + quote(d.description) + ",", "effect: " + quote(effect) + ","}
	given := "_"
	if names != nil {
		lines, given = append(lines, "parameters: z.object("+enclose("{", schemas, "}")+"),"), enclose("{", names, "}")
	}
	lines = append(lines, "result: "+resultName+",", "examples: [{ cmd: "+quote(d.Example)+" }],",
		"async handler("+given+", { page }) {", indent(strings.Join(d.body, "\n")), "},")
	return "site.command(" + quote(d.Name) + ", {\n" + indent(strings.Join(lines, "\n")) + "\n});"
}

func indent(text string) string { return "  " + strings.ReplaceAll(text, "\n", "\n  ") }

// enclose writes a literal on one line if that is short, and else with a line for each part.
func enclose(open string, parts []string, end string) string {
	switch line := strings.Join(parts, ", "); {
	case len(line) > maxLineLength-40 || strings.Contains(line, "\n"):
		return open + "\n" + indent(strings.Join(parts, ",\n")) + ",\n" + end
	case open == "{" && line != "":
		return "{ " + line + " }"
	default:
		return open + line + end
	}
}

// quote writes a string literal. A site's text is in the source only through this.
func quote(text string) string {
	quoted, _ := textfmt.JSON(text) // any string has a form
	return "'" + strings.NewReplacer(`\\`, `\\`, `\"`, `"`, `'`, `\'`).Replace(string(quoted[1:len(quoted)-1])) + "'"
}

func member(key, value string) string {
	switch {
	case !regexp.MustCompile(`^[A-Za-z_$][\w$]*$`).MatchString(key):
		return quote(key) + ": " + value
	case key == value:
		return key
	}
	return key + ": " + value
}

// wordsOf splits a text into its ASCII words, in lower case.
func wordsOf(text string) []string {
	return regexp.MustCompile(`[a-z][a-z0-9]*`).FindAllString(strings.ToLower(spelling.Kebab(text)), -1)
}

func identifier(text string) (name string) {
	for i, word := range wordsOf(text) {
		if i > 0 {
			word = strings.ToUpper(word[:1]) + word[1:]
		}
		name += word
	}
	return name
}
