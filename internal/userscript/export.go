package userscript

import (
	"slices"
	"strings"
)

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
	h, rest := splitHeader(s.Source)
	for _, key := range h.keys() {
		if !slices.Contains([]string{"name", "description", "match", "include", "exclude", "exclude-match", "run-at", "inject-into", "noframes"}, key) {
			write(key, h[key]...)
		}
	}
	return out.String() + end + rest
}
