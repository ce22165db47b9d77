package main

import (
	"bytes"
	"fmt"
	"go/format"
	"maps"
	"regexp"
	"slices"
	"strings"
)

const header = `// Code generated from messages.txt by ./generate. DO NOT EDIT.

package protocol

import (
	"context"

	"github.com/deckhand/deckhand/internal/driver/cdp"
)
`

const methodsWithResult = `
// Call sends the command and waits for its result.
func (c %[1]s) Call(ctx context.Context, caller Caller) (%[1]sResult, error) {
	return call[%[1]sResult](ctx, caller, c)
}

// Send writes the command without waiting.
func (c %[1]s) Send(session *cdp.Session) Pending[%[1]sResult] {
	return Pending[%[1]sResult]{Send(session, c)}
}

// Then writes the command, and calls fn in order with the events.
func (c %[1]s) Then(session *cdp.Session, fn func(%[1]sResult, error)) *cdp.Pending {
	return then(session, c, fn)
}
`

const methodsWithoutResult = `
// Call sends the command and waits until it is done.
func (c %[1]s) Call(ctx context.Context, caller Caller) error {
	return caller.Call(ctx, c.CommandName(), c, nil)
}

// Send writes the command without waiting.
func (c %[1]s) Send(session *cdp.Session) *cdp.Pending {
	return Send(session, c)
}

// Then writes the command, and calls fn in order with the events.
func (c %[1]s) Then(session *cdp.Session, fn func(error)) *cdp.Pending {
	return thenWithoutResult(session, c, fn)
}
`

// The protocol's JSON says these two things only in a field's description.
var (
	isBinary          = regexp.MustCompile(`Encoded as a base64 string`)
	hasNonZeroDefault = regexp.MustCompile(`(?i)\bdefaults?(:|\s+to|\s+is)\s+(true|[1-9])`)
)

var (
	camelCaseWord = regexp.MustCompile(`[A-Z]?[a-z0-9]+|[A-Z]`)
	initialisms   = map[string]string{
		"Id": "ID", "Ids": "IDs", "Url": "URL", "Urls": "URLs", "Guid": "GUID", "Uuid": "UUID", "Http": "HTTP", "Eof": "EOF",
		"Js": "JS", "Css": "CSS", "Xml": "XML", "Dom": "DOM", "Ime": "IME",
	}
	scalars = map[string]string{"string": "string", "integer": "int", "number": "float64", "boolean": "bool", "any": "cdp.Raw"}
	// overrides are for types that the protocol leaves open, and whose use is known.
	overrides = map[string]string{"Network.Headers": "map[string]string", "Runtime.CallArgument.value": "any"}
)

type generator struct {
	definitions
	out     bytes.Buffer
	marks   map[string]bool // by "Page.navigate -field"; true once applied
	structs []string        // the object types that were referred to
}

func generate(defined definitions, list []entry) ([]byte, error) {
	g := &generator{definitions: defined, marks: map[string]bool{}}
	for _, e := range list {
		for _, mark := range e.marks {
			g.marks[e.name+" "+mark] = false
		}
	}
	g.out.WriteString(header)
	var events []string
	for _, e := range list {
		switch {
		case g.commands[e.name].Name != "":
			g.command(e.name)
		case g.events[e.name].Name != "":
			g.event(e.name)
			events = append(events, e.name)
		case g.types[e.name].ID == "":
			return nil, fmt.Errorf("the protocol has no command, event or type %s", e.name)
		}
	}
	for i := 0; i < len(g.structs); i++ { // each struct may add more
		name := g.structs[i]
		g.declare(goName(name), "the type", name, g.types[name].Properties)
	}
	g.parser(events)
	for _, mark := range slices.Sorted(maps.Keys(g.marks)) {
		if !g.marks[mark] {
			return nil, fmt.Errorf("%q fits no field that is generated", mark)
		}
	}
	return format.Source(g.out.Bytes())
}

func (g *generator) printf(format string, args ...any) { fmt.Fprintf(&g.out, format, args...) }

func (g *generator) applyMark(owner, mark string) bool {
	_, marked := g.marks[owner+" "+mark]
	if marked {
		g.marks[owner+" "+mark] = true
	}
	return marked
}

func (g *generator) kept(owner string, fields []definition) []definition {
	return slices.DeleteFunc(slices.Clone(fields), func(field definition) bool { return g.applyMark(owner, "-"+field.Name) })
}

func (g *generator) command(name string) {
	typ, command := goName(name), g.commands[name]
	g.declare(typ, "the command", name, command.Parameters)
	g.printf("\n// CommandName implements [Command].\nfunc (%s) CommandName() string { return %q }\n", typ, name)
	if len(g.kept(name, command.Returns)) == 0 {
		g.printf(methodsWithoutResult, typ)
		return
	}
	g.printf(methodsWithResult, typ)
	g.declare(typ+"Result", "the answer to", name, command.Returns)
}

func (g *generator) event(name string) {
	g.printf("\n// Event%[1]s is the method of [%[1]s].\nconst Event%[1]s = %[2]q\n", goName(name), name)
	g.declare(goName(name), "the event", name, g.events[name].Parameters)
}

func (g *generator) parser(events []string) {
	g.printf("\n// Parse decodes an event into its struct. It returns nil for an event that messages.txt does not list.\n")
	g.printf("func Parse(event cdp.Event) any {\nswitch event.Method {\n")
	for _, name := range events {
		g.printf("case Event%[1]s:\nreturn cdp.ParamsOf[%[1]s](event)\n", goName(name))
	}
	g.printf("}\nreturn nil\n}\n")
}

func (g *generator) declare(typ, kind, owner string, fields []definition) {
	g.printf("\n// %s is %s %s.\ntype %[1]s struct {", typ, kind, owner)
	domain, _, _ := strings.Cut(owner, ".")
	for _, field := range g.kept(owner, fields) {
		fieldType, tag := g.goType(domain, field), field.Name
		if override, ok := overrides[owner+"."+field.Name]; ok {
			fieldType = override
		}
		if field.Optional {
			tag += ",omitzero"
			isStruct := g.resolve(domain, field).Properties != nil
			hasDefault := fieldType != "string" && hasNonZeroDefault.MatchString(field.Description)
			if g.applyMark(owner, "*"+field.Name) || isStruct || hasDefault {
				fieldType = "*" + fieldType
			}
		}
		g.printf("%s\n%s %s `json:%q`", enumComment(g.resolve(domain, field).Enum), goName(field.Name), fieldType, tag)
	}
	g.printf("}\n")
}

func (g *generator) resolve(domain string, d definition) definition {
	if d.Ref == "" {
		return d
	}
	return g.types[qualify(domain, d.Ref)]
}

func (g *generator) goType(domain string, d definition) string {
	switch {
	case d.Ref != "":
		return g.namedType(qualify(domain, d.Ref))
	case d.Type == "array":
		return "[]" + g.goType(domain, *d.Items)
	case d.Type == "object":
		return "map[string]any"
	case d.Type == "string" && isBinary.MatchString(d.Description):
		return "[]byte"
	}
	return scalars[d.Type]
}

// namedType gives a Go type of its own only to an object with properties.
func (g *generator) namedType(name string) string {
	if override, ok := overrides[name]; ok {
		return override
	}
	if g.types[name].Properties == nil {
		domain, _, _ := strings.Cut(name, ".")
		return g.goType(domain, g.types[name])
	}
	if !slices.Contains(g.structs, name) {
		g.structs = append(g.structs, name)
	}
	return goName(name)
}

func qualify(domain, ref string) string {
	if strings.Contains(ref, ".") {
		return ref
	}
	return domain + "." + ref
}

// goName turns "Page.frameId" into "PageFrameID".
func goName(name string) string {
	var out strings.Builder
	for _, word := range camelCaseWord.FindAllString(name, -1) {
		word = strings.ToUpper(word[:1]) + word[1:]
		if initialism, ok := initialisms[word]; ok {
			word = initialism
		}
		out.WriteString(word)
	}
	return out.String()
}

func enumComment(values []string) string {
	const maxWidth = 130
	if len(values) == 0 {
		return ""
	}
	comment, line := "", "\n// One of:"
	for _, value := range values {
		if len(line)+len(value) > maxWidth {
			comment, line = comment+line, "\n//"
		}
		line += " " + value
	}
	return comment + line
}
