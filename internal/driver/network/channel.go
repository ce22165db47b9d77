package network

import (
	"encoding/base64"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/deckhand/deckhand/internal/driver/cdp"
	"github.com/deckhand/deckhand/internal/driver/cdp/protocol"
)

const (
	maxPayload   = 2000
	maxShapes    = 200
	binaryOpcode = 2
	// A channel is chatty if this many bursts of unprompted messages, all different, came within chatterWindow.
	chatterBursts = 4
	chatterWindow = 3 * time.Second
	burstGap      = 80 * time.Millisecond
)

var (
	// numbered is a word with a digit, such as a price, a time or an id.
	numbered = regexp.MustCompile(`[\w.+-]*\d[\w.+-]*`)
	// keepAlive matches the usual heartbeats, which are too rare to be known by their rhythm. 2 and 3 are Engine.IO's, and 6 is SignalR's.
	keepAlive = regexp.MustCompile(`(?i)^(\s*|[23h]|\{"type":6\}\x1e|p[io]ng|heartbeat|keep-?alive)$|` +
		`^.{0,60}"(p[io]ng|heartbeat|keep[-_]?alive)".{0,60}$`)
)

// A channel is a WebSocket or an event stream.
type channel struct {
	session *cdp.Session
	// sent and received hold the messages that no input prompted.
	sent, received rhythms
	bursts         []time.Time
}

// A message is one frame, event or chunk.
type message struct {
	// text is the start of the payload, and shape the same for messages that differ only in numbers and ids.
	text, shape string
	at          time.Time
}

func newMessage(text string, at time.Time) message {
	text = text[:min(len(text), maxPayload)]
	return message{text, numbered.ReplaceAllString(text, "0"), at}
}

func payloadOf(frame protocol.NetworkWebSocketFrame) string {
	if frame.Opcode != binaryOpcode {
		return frame.PayloadData
	}
	data, _ := base64.StdEncoding.DecodeString(frame.PayloadData[:min(len(frame.PayloadData), maxPayload/3*4)]) // Chrome encoded it
	return string(data)
}

// rhythms tells heartbeats and tickers by the return of their shapes.
type rhythms map[string]rhythm

type rhythm struct {
	last     time.Time
	interval time.Duration
}

func (r rhythms) note(m message) {
	if len(r) > maxShapes {
		clear(r)
	}
	next := rhythm{last: m.at}
	if before, seen := r[m.shape]; seen {
		next.interval = max(m.at.Sub(before.last), 1)
	}
	r[m.shape] = next
}

// expects reports whether the message was due anyway.
func (r rhythms) expects(m message) bool {
	known := r[m.shape]
	return known.interval > 0 && m.at.Sub(known.last) < 2*known.interval+time.Second/2 || keepAlive.MatchString(m.text)
}

func (c *channel) noteUnprompted(m message) {
	isNew := c.received[m.shape].last.IsZero()
	if isNew && (c.bursts == nil || m.at.Sub(c.bursts[len(c.bursts)-1]) > burstGap) {
		c.bursts = append(c.bursts[max(len(c.bursts)+1-chatterBursts, 0):], m.at)
	}
	c.received.note(m)
}

// isChatty reports whether so much comes unasked that an answer cannot be told from it.
func (c *channel) isChatty(now time.Time) bool {
	return len(c.bursts) == chatterBursts && now.Sub(c.bursts[0]) < chatterWindow
}

// onChannelEvent follows the page's WebSockets and event streams.
func (m *Monitor) onChannelEvent(session *cdp.Session, event cdp.Event) {
	if !strings.HasPrefix(event.Method, "Network.webSocket") && event.Method != protocol.EventNetworkEventSourceMessageReceived {
		return
	}
	parsed, now := protocol.Parse(event), time.Now()
	m.mu.Lock()
	defer m.mu.Unlock()
	switch e := parsed.(type) {
	case protocol.NetworkWebSocketCreated:
		m.openChannel(e.RequestID, session)
	case protocol.NetworkWebSocketClosed:
		m.closeChannel(e.RequestID)
	case protocol.NetworkWebSocketFrameSent:
		m.exchanges.onSent(m.channel(e.RequestID, session), newMessage(payloadOf(e.Response), now))
	case protocol.NetworkWebSocketFrameReceived:
		m.exchanges.onReceived(m.channel(e.RequestID, session), newMessage(payloadOf(e.Response), now))
	case protocol.NetworkEventSourceMessageReceived:
		m.exchanges.onReceived(m.channel(e.RequestID, session), newMessage(e.Data, now))
	}
}

// followStream takes the requests that are event streams for channels. It runs under the lock.
func (m *Monitor) followStream(stage Stage, r Request) {
	isFetched := r.IsData() && r.MimeType == "text/event-stream"
	switch {
	case stage == Sent && r.Type == "EventSource", stage == Responded && isFetched:
		m.openChannel(r.id, r.session)
	case stage == DataReceived && isFetched:
		// CDP parses only an EventSource's events, so a chunk's length has to stand for its shape.
		m.exchanges.onReceived(m.channel(r.id, r.session), message{text: "chunk", shape: strconv.Itoa(r.chunk), at: time.Now()})
	case stage == Ended:
		m.closeChannel(r.id)
	}
}

// channel also makes one that is older than our hold on the tab.
func (m *Monitor) channel(id string, session *cdp.Session) *channel {
	if m.channels[id] == nil {
		if len(m.channels) >= maxOpen {
			clear(m.channels)
		}
		m.channels[id] = &channel{session: session, sent: rhythms{}, received: rhythms{}}
	}
	return m.channels[id]
}

func (m *Monitor) openChannel(id string, session *cdp.Session) {
	m.exchanges.onOpened(m.channel(id, session), time.Now())
}

func (m *Monitor) closeChannel(id string) {
	if c := m.channels[id]; c != nil {
		delete(m.channels, id)
		m.exchanges.onClosed(c)
	}
}

// LastMessage is when a WebSocket or an event stream last brought something new, and whether the page has any.
func (m *Monitor) LastMessage() (at time.Time, hasChannels bool) {
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.exchanges.lastNews, len(m.channels) > 0
}
