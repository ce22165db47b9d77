package engine

import (
	"encoding/json"
	"fmt"
	"os"
	"strings"
)

// maxComparedBytes is the largest file that is read to show what a call would change in it.
const maxComparedBytes = 1 << 20

// claudeCall describes a call. While it waits for approval, its file is sure to be as it was.
func claudeCall(id, name string, input json.RawMessage, waits bool) Call {
	if rest, is := strings.CutPrefix(name, "mcp__"); is {
		server, tool, _ := strings.Cut(rest, "__")
		return mcpCall(id, server, tool, input)
	}
	var given struct {
		Path       string `json:"file_path"`
		Old        string `json:"old_string"`
		New        string `json:"new_string"`
		Everywhere bool   `json:"replace_all"`
		Content    string
		Todos      []step
	}
	decode(input, &given)
	present := ""
	if waits && (name == "Write" || given.Everywhere) {
		present = contentOf(given.Path)
	}
	switch name {
	case "TodoWrite":
		return planCall(id, name, given.Todos)
	case "Write":
		return Call{ID: id, Name: name, Class: Write, Summary: given.Path, Diff: hunks(present, given.Content)}
	case "Edit":
		if given.Old != "" && strings.Contains(present, given.Old) {
			given.Old, given.New = present, strings.ReplaceAll(present, given.Old, given.New)
		}
		return Call{ID: id, Name: name, Class: Edit, Summary: given.Path, Diff: hunks(given.Old, given.New)}
	}
	call := Call{ID: id, Name: name, Class: Run}
	call.Summary, call.Detail = summarize(input)
	switch name {
	case "EnterPlanMode", "ExitPlanMode", "TaskCreate", "TaskUpdate", "TaskList", "TaskGet":
		call.Class = Plan
	case "NotebookEdit":
		call.Class = Edit
	case "Read", "Glob", "Grep", "WebSearch", "WebFetch", "ToolSearch":
		call.Class = Search
	}
	return call
}

// contentOf is "" for what is no small file.
func contentOf(path string) string {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() || info.Size() > maxComparedBytes {
		return ""
	}
	content, _ := os.ReadFile(path)
	return string(content)
}

type patchHunk struct {
	OldStart, OldLines, NewStart, NewLines int
	Lines                                  []string
}

func patchOf(patch []patchHunk) string {
	var diff strings.Builder
	for _, h := range patch {
		fmt.Fprintf(&diff, "@@ -%d,%d +%d,%d @@\n%s\n", h.OldStart, h.OldLines, h.NewStart, h.NewLines, strings.Join(h.Lines, "\n"))
	}
	return diff.String()
}
