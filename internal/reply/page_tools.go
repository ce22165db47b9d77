package reply

import (
	"encoding/json"
	"strings"

	"github.com/deckhand/deckhand/internal/base/errcode"
	"github.com/deckhand/deckhand/internal/base/textfmt"
	"github.com/deckhand/deckhand/internal/driver/action"
	"github.com/deckhand/deckhand/internal/driver/webmcp"
)

// OffersTools is the line that says how many WebMCP tools a page has. It is "" for none.
func OffersTools(count int) string {
	if count == 0 {
		return ""
	}
	return "the page offers " + textfmt.Count(count, "tool") + " of its own" + advise(errcode.SeePageTools)
}

// PageTools gives each tool a line: its name, description and input schema.
func PageTools(tools []webmcp.Tool) string {
	if len(tools) == 0 {
		return "the page offers no tools"
	}
	var out strings.Builder
	for _, tool := range tools {
		out.WriteString(textfmt.Quote(tool.Name) + " " + textfmt.Quote(tool.Description))
		if schema, err := textfmt.JSON(tool.InputSchema); err == nil && tool.InputSchema != nil {
			out.WriteString(" " + string(schema))
		}
		if !tool.Doc.Frame.IsMain() {
			out.WriteString(" in a frame of " + tool.Doc.Origin)
		}
		out.WriteString("\n")
	}
	return out.String() + advise(errcode.CallPageTool)
}

// PageToolOutput is JSON on one line, so that all of its text is in quotes.
func PageToolOutput(output json.RawMessage) string {
	var value any
	_ = json.Unmarshal(output, &value) // it came as JSON, though with all but ASCII escaped
	readable, _ := textfmt.JSON(value)
	return "it returned " + string(readable)
}

func toolStep(step action.Step) string {
	switch {
	case step.OnlyFilled:
		return "filled the form of the page's tool " + step.Target + ", which is not sent until you click its button"
	case step.Outcome == action.MaybeDone:
		return "called the page's tool " + step.Target + ", which has not answered yet"
	}
	return "called the page's tool " + step.Target
}
