package derive

import (
	"cmp"
	"fmt"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/deckhand/deckhand/internal/base/textfmt"
	"github.com/deckhand/deckhand/internal/base/urlmatch"
	"github.com/deckhand/deckhand/internal/command/chain"
	"github.com/deckhand/deckhand/internal/feature/plugin/recording"
)

// An input is a text that varies between calls: one that was typed or chosen, or an id in an address.
type input struct {
	value, label string
	isID         bool
}

type param struct {
	input
	name, description string
	// isSearch is set if its field, or the site's name for it, says so.
	isSearch bool
}

// params are a command's, in the order of their first use.
type params struct {
	// inputs are those that may become one.
	inputs []input
	list   []param
}

// takenNames are JavaScript's, the handler's own, and the flags that every command has.
const takenNames = ` page site api ok z open cookie sent stored response answer json help session
	profile headed browser proxy config timeout
	break case catch class const continue default delete do else enum export extends false finally for function if import in interface
	let new null package private protected public return static super switch this throw true try typeof var void while with await yield `

// of returns the name of an input's parameter, which it adds if need be. key is what the site calls it.
func (p *params) of(in input, key string) string {
	if at := slices.IndexFunc(p.list, func(known param) bool { return known.value == in.value }); at >= 0 {
		return p.list[at].name
	}
	words := wordsOf(cmp.Or(strings.Join(wordsOf(key), " "), in.label))
	base := identifier(strings.Join(words[:min(len(words), 3)], " "))
	isSearch := namesSearch(key+" "+in.label) && !in.isID
	if len(base) < 2 || isSearch {
		base = "query"
	}
	if slices.Contains(strings.Fields(takenNames), base) || recording.IsTokenName(base) {
		base = "text"
	}
	name := base
	for n := 2; slices.ContainsFunc(p.list, func(known param) bool { return known.name == name }); n++ {
		name = base + strconv.Itoa(n)
	}
	description := "such as " + textfmt.Shorten(in.value, 40)
	if in.label != "" {
		description = fmt.Sprintf("for the field %s; %s", textfmt.Quote(textfmt.Shorten(in.label, 60)), description)
	}
	p.list = append(p.list, param{in, name, description, isSearch})
	return name
}

func namesSearch(text string) bool {
	const words = `(?i)search|query|keyword|find|filter|lookup|suggest|autocomplete|搜索|查询|\b(q|s|kw|wd|term)\b`
	return regexp.MustCompile(words).MatchString(text)
}

func (p *params) has(in input) bool {
	return slices.ContainsFunc(p.list, func(known param) bool { return known.value == in.value })
}

// isSearch reports whether all that was typed is one text to search for.
func (p *params) isSearch() bool {
	return p.typed() == 1 && slices.ContainsFunc(p.list, func(known param) bool { return known.isSearch })
}

// typed counts those that were typed.
func (p *params) typed() int {
	return len(slices.DeleteFunc(slices.Clone(p.list), func(known param) bool { return known.isID }))
}

// arguments are the example's, by position.
func (p *params) arguments() (line string) {
	for _, known := range p.list {
		if regexp.MustCompile(`^[\pL\pN][\pL\pN_.-]*$`).MatchString(known.value) {
			line += " " + known.value
		} else {
			line += " " + chain.Quote(known.value)
		}
	}
	return line
}

// exactly returns the input that a value stands for. Sites trim what is typed, and change its case.
func (p *params) exactly(value string) (input, bool) {
	value = strings.TrimSpace(value)
	at := slices.IndexFunc(p.inputs, func(in input) bool { return strings.EqualFold(strings.TrimSpace(in.value), value) })
	if at < 0 {
		return input{}, false
	}
	return p.inputs[at], true
}

// expression is the source of a value, with a parameter in the place of any input that it is or holds.
func (p *params) expression(key, value string) string {
	const minInside = 3 // a shorter text is inside others by chance
	if in, is := p.exactly(value); is && (!in.isID || isIDName(key)) {
		return p.of(in, key)
	}
	for _, in := range p.inputs {
		if in.isID || len(in.value) < minInside {
			continue
		}
		// As in a GraphQL document, where the text must stay a string.
		if before, after, is := strings.Cut(value, `"`+in.value+`"`); is {
			return concatenation(quote(before), "JSON.stringify("+p.of(in, key)+")", quote(after))
		}
		// As in "*kettle*" or "is:open kettle", but not in a route or a longer word.
		around := regexp.MustCompile(`(?s)^(|.*[\s*%:=(~])` + regexp.QuoteMeta(in.value) + `([\s*%)~].*|)$`).FindStringSubmatch(value)
		if around != nil {
			return concatenation(quote(around[1]), p.of(in, key), quote(around[2]))
		}
	}
	return quote(value)
}

func concatenation(parts ...string) string {
	return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "''" }), " + ")
}

func isIDName(key string) bool {
	words := wordsOf(key)
	return len(words) > 0 && slices.Contains([]string{"id", "uuid", "slug", "sku"}, words[len(words)-1])
}

// path is the source of an address without its query.
func (p *params) path(address string) string {
	var parts []string
	fixed, segments := "", strings.Split(address, "/")
	for i, segment := range segments {
		plain, _ := url.PathUnescape(strings.TrimSuffix(segment, ".json")) // a malformed one matches nothing
		in, is := p.exactly(plain)
		isHost := i == 2 && strings.HasPrefix(address, "http")
		if i > 0 {
			fixed += "/"
		}
		// A number after "api" is its version.
		if !is || isHost || in.isID && i > 0 && segments[i-1] == "api" {
			fixed += segment
			continue
		}
		key := ""
		if in.isID {
			key = "id"
		}
		parts, fixed = append(parts, quote(fixed), "encodeURIComponent("+p.of(in, key)+")"), ""
		if strings.HasSuffix(segment, ".json") {
			fixed = ".json"
		}
	}
	return concatenation(append(parts, quote(fixed))...)
}

// pairsOf parses a query string or a form, and keeps its order.
func pairsOf(query string) (pairs [][2]string) {
	for pair := range strings.SplitSeq(query, "&") {
		if name, value, _ := strings.Cut(pair, "="); name != "" {
			pairs = append(pairs, [2]string{urlmatch.Unescape(name), urlmatch.Unescape(value)})
		}
	}
	return pairs
}

func queryOf(address string) string {
	address, _, _ = strings.Cut(address, "#")
	_, query, _ := strings.Cut(address, "?")
	return query
}
