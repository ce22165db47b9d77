package writes

import (
	"fmt"
	"strings"
	"time"
)

// An Answer is what a person says to a question.
type Answer string

// The answers.
const (
	// Yes lets one request leave. To a visit or a WebSocket, it lasts for the session.
	Yes Answer = "yes"
	// ForKind also covers the later requests with the same method, host and path, but for the numbers in it.
	ForKind Answer = "kind"
	// ForSite covers every write to the site.
	ForSite Answer = "site"
	No      Answer = "no"

	timedOut  Answer = "timeout"
	withdrawn Answer = "withdrawn"
)

func (a Answer) isYes() bool { return a == Yes || a == ForKind || a == ForSite }

// A Kind is what a question is about.
type Kind string

// The kinds.
const (
	Request Kind = "request"
	Socket  Kind = "socket"
	Visit   Kind = "visit"
	// Script and Command are commands that count as a write. Script runs in a page.
	Script  Kind = "script"
	Command Kind = "command"
)

// A Field is one part of what would be sent.
type Field struct {
	Name  string `json:"name"`
	Value string `json:"value"`
}

// A Question is a write that waits for a person. Its texts have secrets masked, and invisible characters spelled out.
type Question struct {
	ID string `json:"id,omitempty"`
	// Session is the id of the one that asks. A site's or a plugin's command may have none.
	Session string `json:"session,omitempty"`
	Kind    Kind   `json:"kind"`
	// Site is what the answer "site" covers. Host is where on it the request goes.
	Site string `json:"site"`
	Host string `json:"host,omitempty"`
	// Control is what the agent pressed, such as `button "Delete"`.
	Control string `json:"control,omitempty"`
	// Method is an HTTP method, WEBSOCKET, or a command's name. Path includes the query.
	Method string  `json:"method"`
	Path   string  `json:"path,omitempty"`
	Fields []Field `json:"fields"`
	// Omitted says what of the body is not among the fields.
	Omitted string `json:"omitted,omitempty"`
	// Answers are those that differ for this question.
	Answers []Answer  `json:"answers"`
	Expires time.Time `json:"expires,omitzero"`
}

// Subject names what is asked about, as in "POST shop.example/cart".
func (q Question) Subject() string {
	switch q.Kind {
	case Visit:
		return "a visit to " + q.Host + q.Path
	case Socket:
		return "a WebSocket to " + q.Host + q.Path
	case Script:
		return q.Method + " on " + q.Host
	case Command:
		return q.Method
	default:
		return q.Method + " " + q.Host + q.Path
	}
}

// Line is the whole question on one line.
func (q Question) Line() string {
	return strings.NewReplacer("\n", `\n`, "\t", `\t`).Replace(strings.Join(q.parts(), "; "))
}

// Lines has one for each part of the question. A value's further lines are marked, so that they cannot pass for fields.
func (q Question) Lines() []string {
	lines := q.parts()
	for i := range lines {
		lines[i] = strings.ReplaceAll(lines[i], "\n", "\n  | ")
	}
	return lines
}

// Details is [Question.Lines] as one text.
func (q Question) Details() string { return strings.Join(q.Lines(), "\n") }

// Text is the question as a dialog shows it.
func (q Question) Text() string {
	const lasts = "A yes lasts for the session"
	meaning := fmt.Sprintf("yes: once. kind: also others like it. site: every write to %s in this session.", q.Site)
	switch q.Kind {
	case Visit:
		meaning = lasts + ", and allows no writes to " + q.Site + "."
	case Socket:
		meaning = lasts + ", and covers whatever is sent over it."
	default:
	}
	return "Allow " + q.Details() + "\n\n" + meaning
}

func (q Question) parts() []string {
	lines := []string{q.Subject()}
	if q.Control != "" {
		lines = append(lines, "from "+q.Control)
	}
	for _, field := range q.Fields {
		lines = append(lines, field.Name+"="+field.Value)
	}
	if q.Omitted != "" {
		lines = append(lines, "not shown: "+q.Omitted)
	}
	return lines
}
