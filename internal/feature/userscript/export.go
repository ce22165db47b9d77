package userscript

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/deckhand/deckhand/internal/base/textfmt"
	"github.com/deckhand/deckhand/internal/command"
)

// Summary is the script as a list shows it.
func (s Script) Summary() command.Object {
	return command.Members("id", s.ID, "name", s.Name, "description", s.Description, "status", s.Status(),
		"sourceType", s.Kind, "matches", s.Sites(),
		"world", s.World, "runAt", s.RunAt, "tags", append([]string{}, s.Tags...), "updatedAt", s.Updated.UnixMilli())
}

// Record is all that callers may know of the script.
func (s Script) Record() command.Object {
	return append(s.Summary(), command.Members(
		"excludes", append([]string{}, s.Excludes...), "allFrames", s.AllFrames, "persist", s.Persist, "enabled", s.Enabled,
		"approved", s.Approved == s.Revision(), "revision", s.Revision(), "createdAt", s.Created.UnixMilli(), "script", s.Source)...)
}

// Export is one script as a file of its own, or with no id, all of them as JSON.
func (l *Library) Export(id string) (string, error) {
	if id != "" {
		s, err := l.Get(id)
		return s.Standalone(), err
	}
	contents, err := l.Read()
	if err != nil {
		return "", err
	}
	records := []command.Object{}
	for _, s := range contents.Scripts {
		records = append(records, s.Record())
	}
	text, err := textfmt.JSON(command.Members("version", fileVersion, "scripts", records))
	return string(text), err
}

// EscapeUnprintable escapes unprintable characters, such as bidirectional overrides, which could make source look other than it runs.
func EscapeUnprintable(source string) string {
	var out strings.Builder
	for _, r := range source {
		if r == '\n' || r == '\t' || unicode.IsPrint(r) {
			out.WriteRune(r)
		} else {
			fmt.Fprintf(&out, `\u{%x}`, r)
		}
	}
	return out.String()
}

// Payload reads text that is JSON as JSON, since flags and some clients can send only text.
func Payload(given any) any {
	if text, is := given.(string); is && json.Valid([]byte(text)) {
		return json.RawMessage(text)
	}
	return given
}

// Standalone is the script as a file that carries its settings in a header, in place of any that it had.
func (s Script) Standalone() string {
	open, lead, end := "// ==UserScript==\n", "// @", "// ==/UserScript==\n"
	if s.Kind == CSS {
		open, lead, end = "/* ==UserStyle==\n", "@", "==/UserStyle== */\n"
	}
	var out strings.Builder
	write := func(key string, values ...string) {
		for _, value := range slices.DeleteFunc(slices.Clone(values), func(value string) bool { return value == "" }) {
			// The value stays on its line, and in its comment.
			value = strings.Join(strings.Fields(value), " ")
			if s.Kind == CSS {
				value = strings.ReplaceAll(value, "*/", `*\/`)
			}
			out.WriteString(lead + key + " " + value + "\n")
		}
	}
	out.WriteString(open)
	write("name", s.Name)
	write("description", s.Description)
	write("match", s.Matches...)
	write("include", s.Includes...)
	write("exclude", s.Excludes...)
	write("run-at", strings.ReplaceAll(s.RunAt, "_", "-"))
	write("inject-into", map[string]string{Main: "page", Isolated: "content"}[s.World])
	if !s.AllFrames {
		out.WriteString(lead + "noframes\n")
	}
	written := []string{"name", "description", "match", "include", "exclude", "exclude-match", "run-at", "inject-into", "noframes"}
	h, rest := splitHeader(s.Source)
	for _, key := range h.keys() {
		if !slices.Contains(written, key) {
			write(key, h[key]...)
		}
	}
	return out.String() + end + rest
}
