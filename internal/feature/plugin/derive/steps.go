package derive

import (
	"fmt"
	"net/http"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/deckhand/deckhand/internal/base/urlmatch"
	"github.com/deckhand/deckhand/internal/command"
	"github.com/deckhand/deckhand/internal/driver/network"
	"github.com/deckhand/deckhand/internal/feature/plugin/recording"
	"github.com/deckhand/deckhand/internal/session"
)

// fromSteps makes a command that repeats a job in the page, and reads what the session read.
func (s Session) fromSteps(j job) *draft {
	d := &draft{params: params{inputs: j.typed()}}
	d.body = s.steps(j, d)
	var reading string
	reading, d.result = readingOf(j.read)
	d.body = append(d.body, "return ok("+reading+");")
	host, path := urlmatch.Host(s.Site), s.relative(endpointOf(j.start))
	d.From = "the steps on " + path
	switch {
	case d.Writes:
		d.Name, d.description = "submit", fmt.Sprintf("Fill in and send the form at %s on %s.", path, host)
	case d.params.typed() > 0:
		d.Name, d.description = "search", fmt.Sprintf("Search %s.", host)
	default:
		d.Name = subjectOf(network.Answer{Request: network.Request{URL: j.start}}, d.params)
		d.description = fmt.Sprintf("Read %s on %s.", path, host)
	}
	return d
}

// steps is the source of a job's steps. It notes in d what they reach, and whether they write.
func (s Session) steps(j job, d *draft) []string {
	d.addresses, d.Writes = []string{j.start, j.end}, j.hasMessage
	for _, r := range s.Requests {
		isNeeded := r.Type == "Script" || r.Type == "Stylesheet" || s.isOnSite(r.URL)
		if isNeeded && strings.HasPrefix(r.URL, "http") && j.spans(r.Began) {
			d.resources = append(d.resources, r.URL)
		}
	}
	// A form that is sent with GET needs no page before it.
	direct := params{inputs: j.typed()}
	if address := s.address(j.end, &direct); j.isLoaded && j.writes == nil && len(direct.list) == len(j.typed()) {
		d.params = direct
		return []string{"await open(page, " + address + ");"}
	}
	lines := []string{"await open(page, " + s.address(j.start, &params{}) + ");"}
	for _, st := range j.steps {
		lines = append(lines, "await "+st.source(&d.params)+";")
	}
	for _, write := range j.writes {
		if write.Method == http.MethodPost && namesQuery(urlmatch.Origin(j.start)+write.Path, "", d.params.isSearch()) {
			d.queries = append(d.queries, QueryKey(write.Method, urlmatch.Origin(j.start)+write.Path))
		} else {
			d.Writes = true
		}
	}
	return lines
}

// address is the source of the arguments of open. It leaves out a token, which would have expired.
func (s Session) address(address string, p *params) string {
	source := p.path(s.relative(endpointOf(address)))
	pairs := slices.DeleteFunc(pairsOf(queryOf(address)), func(pair [2]string) bool { return recording.IsTokenName(pair[0]) })
	if _, fragment, has := strings.Cut(address, "#"); has {
		source = concatenation(source, quote("#"+fragment))
	}
	if len(pairs) > 0 {
		source += ", " + writer{params: p}.pairs(pairs)
	}
	return source
}

func (st step) source(p *params) string {
	argument := ""
	switch {
	case st.verb == "setChecked":
		argument = st.key
	case st.key != "":
		argument = quote(st.key)
	case st.input.value != "":
		key := ""
		if st.target != nil {
			key = st.target.Field
		}
		argument = p.of(st.input, key)
	case st.verb == "fill" || st.verb == "type" || st.verb == "selectOption":
		argument = "''"
	}
	if st.target == nil && st.selector == "" {
		return fmt.Sprintf("page.keyboard.%s(%s)", st.verb, argument)
	}
	return fmt.Sprintf("%s.%s(%s)", st.locator(), st.verb, argument)
}

// locator prefers what outlasts a redesign. A description holds an id, a name or a placeholder only if it is the element's alone.
func (st step) locator() string {
	if st.target == nil {
		return "page.locator(" + quote(st.selector) + ").first()"
	}
	d, scope := st.target.Description, "page"
	if d.Frame != "" {
		scope = "page.frameLocator('iframe').first()"
	}
	switch {
	case d.TestID != "":
		return scope + ".getByTestId(" + quote(d.TestID) + ")"
	case d.Field != "":
		return scope + ".locator(" + quote("[name="+strconv.Quote(d.Field)+"]:visible") + ")"
	case d.ID != "":
		return scope + ".locator(" + quote("[id="+strconv.Quote(d.ID)+"]") + ")"
	case d.Placeholder != "":
		return scope + ".getByPlaceholder(" + quote(d.Placeholder) + ", { exact: true })"
	case d.Role != "" && d.Name != "" && d.Within == "" && d.Under == "" && d.Among == 0:
		return scope + ".getByRole(" + quote(d.Role) + ", { name: " + quote(d.Name) + ", exact: true })"
	}
	return scope + ".locator(" + quote(d.CSS) + ")"
}

// readingOf returns the source that reads a result as an entry did, and that of its schema. read may be nil.
func readingOf(read *session.HistoryEntry) (source, schema string) {
	selector := ""
	if read != nil && read.Command != nil {
		st := givenTo(*read).in(*read)
		selector = st.selector
		// It was a number or a visible name, which another result would not have.
		isCSS := regexp.MustCompile(`^(css=|[.#\[]|[a-z][a-z0-9]*($|[.#\[: >]))`).MatchString(selector)
		if st.target != nil && !isCSS {
			selector = "css=" + st.target.CSS
		}
		if read.Command.Replay == command.ReadsTable {
			return "await page.table(" + strings.TrimPrefix(quote(selector), "''") + ")",
				"z.object({ header: z.array(z.string()), rows: z.array(z.array(z.string())).min(1), complete: z.boolean() })"
		}
	}
	if selector != "" {
		return "await textsOf(page, " + quote(selector) + ")", "z.array(z.string()).min(1)"
	}
	return "await mainText(page)", "z.object({ url: z.string(), title: z.string(), text: z.string().min(1) })"
}
