package flow

// YAML starts a comment at any # that follows a space, so `text: #total` has no value and `value: Flat #4` is "Flat".
// A # with no space after it is taken for part of the value, and refused. The parser's nodes do not say reliably which
// comment follows them, so the source is read from their positions.

import (
	"regexp"
	"slices"
	"strings"
	"unicode"

	"go.yaml.in/yaml/v4"
)

var (
	lineBreak = regexp.MustCompile(`\r\n|[\r\n\x{85}\x{2028}\x{2029}]`)
	// gluedHash matches a comment with no space after its #, past the punctuation that may end a key or an item.
	gluedHash = regexp.MustCompile(`^["']?[ \t]*[:,]?[ \t]+(#+[^#\s].*)`)
	// hashLine is a line of only such a comment, and disabledLine one that is a key or an item commented out.
	hashLine     = regexp.MustCompile(`^([ \t]*)(#+[^#\s].*)`)
	disabledLine = regexp.MustCompile(`^#+(-\s|[\w-]+:(\s|$))`)
	// nodePrefix is an anchor or a tag before a scalar.
	nodePrefix = regexp.MustCompile(`^([&!]\S*\s*)*`)
)

// typedKeys take a number, a time or a truth value, of which a # cannot be a part.
var typedKeys = []string{"version", "max_steps", "timeout", "retries", "retry_delay"}

type commentChecker struct {
	*parser
	lines [][]rune
}

// refuseCutValues fails at the first value that a comment cuts short or empties.
func (p *parser) refuseCutValues(root *yaml.Node, source string) {
	if !strings.Contains(source, "#") {
		return
	}
	c := commentChecker{parser: p}
	for _, line := range lineBreak.Split(strings.TrimPrefix(source, "\ufeff"), -1) {
		c.lines = append(c.lines, []rune(line))
	}
	c.visit(root, nil)
}

func (c commentChecker) visit(node, key *yaml.Node) {
	switch {
	case node.Kind == yaml.MappingNode:
		if key != nil && c.registry.Named(key.Value) != nil {
			c.checkAfter(key) // a selector, with further parameters below it
		}
		for member := range slices.Chunk(node.Content, 2) {
			c.visit(member[1], member[0])
		}
	case node.Kind != yaml.ScalarNode:
		for _, item := range node.Content {
			c.visit(item, nil)
		}
	case node.Style&^yaml.TaggedStyle != 0, node.Tag == "!!bool": // quoted, or a block
	case node.Value == "" && key != nil:
		c.checkAfter(key)
		c.checkNextLine(key.Line, key.Column)
	case node.Value == "":
		c.checkAfter(node)
	case key == nil || !slices.Contains(typedKeys, key.Value):
		c.checkAfter(node)
	}
}

// checkAfter follows a scalar through the source, which may fold it over several lines, and looks at what comes next.
func (c commentChecker) checkAfter(node *yaml.Node) {
	line := node.Line - 1
	if line < 0 || line >= len(c.lines) {
		return
	}
	rest := c.lines[line][min(max(node.Column-1, 0), len(c.lines[line])):]
	if len(rest) > 0 && (rest[0] == '&' || rest[0] == '!') {
		rest = []rune(nodePrefix.ReplaceAllString(string(rest), " "))
	}
	for _, wanted := range node.Value {
		if unicode.IsSpace(wanted) {
			continue
		}
		for !slices.Contains(rest, wanted) && line+1 < len(c.lines) {
			line++
			rest = c.lines[line]
		}
		rest = rest[slices.Index(rest, wanted)+1:]
	}
	const lookahead = 1000 // a flow in JSON is one long line
	if match := gluedHash.FindStringSubmatch(string(rest[:min(len(rest), lookahead)])); match != nil {
		c.refuse(line+1, match[1])
	}
}

// checkNextLine looks for the value of an empty key, indented on the line below it.
func (c commentChecker) checkNextLine(line, keyColumn int) {
	if line >= len(c.lines) {
		return
	}
	match := hashLine.FindStringSubmatch(string(c.lines[line]))
	if match != nil && len(match[1]) >= keyColumn && !disabledLine.MatchString(match[2]) {
		c.refuse(line+1, match[2])
	}
}

func (c commentChecker) refuse(line int, comment string) {
	c.fail(line, "YAML reads %.40q as a comment; a value with a # needs quotes, and a comment needs a space after its #", comment)
}
