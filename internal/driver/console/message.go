package console

import (
	"cmp"
	"fmt"
	"strings"
	"time"

	"github.com/deckhand/deckhand/internal/base/textfmt"
	"github.com/deckhand/deckhand/internal/driver/cdp"
	"github.com/deckhand/deckhand/internal/driver/cdp/protocol"
)

const maxMessageLength = 2000

// A Message is a line of the console, or an exception that nothing caught.
type Message struct {
	Level  string `json:"level"`
	Text   string `json:"text"`
	Source string `json:"source,omitempty"`

	Args         []string  `json:"-"`
	Time         time.Time `json:"-"`
	URL          string    `json:"-"`
	Line, Column int       `json:"-"` // from 0

	tab, loader string
}

func (m Message) String() string {
	return strings.TrimSpace(m.Level + " " + textfmt.Quote(m.Text) + " " + m.Source)
}

func (m *Message) setSource(url string, line, column int) {
	m.URL, m.Line, m.Column = textfmt.Shorten(url, 200), line, column
	if url != "" {
		m.Source = fmt.Sprintf("%s:%d", m.URL, line+1)
	}
}

// setArgs copies what it keeps, or a shortened text would keep the whole one alive.
func (m *Message) setArgs(args []protocol.RuntimeRemoteObject) {
	m.Args = make([]string, len(args))
	for i, arg := range args {
		m.Args[i] = strings.Clone(textfmt.Shorten(format(arg), maxMessageLength))
	}
	m.Text = strings.Clone(textfmt.Shorten(strings.Join(m.Args, " "), maxMessageLength))
}

// format writes a value much as DevTools does.
func format(value protocol.RuntimeRemoteObject) string {
	var text string
	if value.Type == "string" && cdp.Decode(value.Value, &text) == nil {
		return text
	}
	isArray := value.Subtype == "array"
	if value.Preview == nil || value.Type != "object" || value.Subtype != "" && !isArray {
		return cmp.Or(value.Description, string(value.Value), value.Type)
	}
	var members []string
	for _, property := range value.Preview.Properties {
		member := property.Value
		if property.Type == "string" {
			member = textfmt.Quote(member)
		}
		if !isArray {
			member = property.Name + ": " + member
		}
		members = append(members, member)
	}
	if value.Preview.Overflow {
		members = append(members, "…")
	}
	if isArray {
		return "[" + strings.Join(members, ", ") + "]"
	}
	return "{" + strings.Join(members, ", ") + "}"
}
