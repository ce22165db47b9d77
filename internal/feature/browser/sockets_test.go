package browser_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/coder/websocket"

	"github.com/deckhand/deckhand/internal/testkit"
)

// The server of livePage sends what a message asks for: "300 a|100 b" is a after 300 ms, and b 100 ms later.
// The page shows the messages that begin with "=", and the tickers in a place of their own.
const livePage = `<p id=said></p><p id=ticker></p><script>
const show = text => text[0] == '=' ? said.append(text.slice(1), ' ') : text[0] == '#' && (ticker.textContent = text);
const live = new WebSocket('ws://' + location.host + '/live');
live.onmessage = async e => show(e.data.text ? await e.data.text() : e.data);
live.onopen = () => document.body.append('Connected');
</script>`

func playScript(r *http.Request, script string, send func(string)) {
	for part := range strings.SplitSeq(script, "|") {
		millis, text, _ := strings.Cut(part, " ")
		delay, err := time.ParseDuration(millis + "ms")
		if err != nil {
			return
		}
		select {
		case <-time.After(delay):
			send(text)
		case <-r.Context().Done():
			return
		}
	}
}

func liveSite(t *testing.T, html string) *testkit.Site {
	site := testkit.Page(t, html)
	site.HandleFunc("/live", func(w http.ResponseWriter, r *http.Request) {
		conn, err := websocket.Accept(w, r, nil)
		for err == nil {
			kind, script, failure := conn.Read(r.Context())
			err = failure
			go playScript(r, string(script), func(text string) { _ = conn.Write(r.Context(), kind, []byte(text)) })
		}
	})
	scripts := make(chan string, 1)
	site.HandleFunc("/order", func(w http.ResponseWriter, r *http.Request) {
		scripts <- r.URL.Query().Get("script")
		w.WriteHeader(http.StatusAccepted)
	})
	site.HandleFunc("/events", func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", "text/event-stream")
		_ = http.NewResponseController(w).Flush()
		script := r.URL.Query().Get("script")
		if script == "" {
			select {
			case script = <-scripts:
			case <-r.Context().Done():
			}
		}
		playScript(r, script, func(text string) {
			fmt.Fprintf(w, "data: %s\n\n", text)
			_ = http.NewResponseController(w).Flush()
		})
	})
	return site
}

func openLive(t *testing.T, agent *testkit.Agent, onClick, rest string) {
	button := "<button id=order>Order</button><script>order.onclick = () => {" + onClick + "}</script>"
	agent.Open(liveSite(t, button+livePage+rest).URL)
	agent.Run("wait --text Connected")
}

func TestAnswersOnChannels(t *testing.T) {
	const tickers = `<script>live.addEventListener('open', () => {
		live.send(Array.from({length: 300}, (_, i) => '100 #price ' + i).join('|'));
		setInterval(() => live.send('beat ' + Date.now()), 150) })</script>`
	const stream = `<script>new EventSource('/events').onmessage = e => show(e.data)</script>`
	cases := map[string]struct{ onClick, rest string }{
		"one message":        {onClick: `live.send('300 =placed')`},
		"a slow one":         {onClick: `live.send('2500 =placed')`},
		"binary parts":       {onClick: `live.send(new TextEncoder().encode('100 =one|150 =two|150 =three|150 =placed'))`},
		"a silent ack":       {onClick: `live.send('0 {"id":1}|1200 =placed')`},
		"a shown ack":        {onClick: `live.send('0 =received|1200 =placed')`},
		"busy and then idle": {onClick: `live.send('0 {"execution_state":"busy"}|0 =[*]|2500 =placed|0 {"execution_state":"idle"}')`},
		"a state attribute": {onClick: `said.dataset.runState = 'running'; live.send('0 =one|2500 =placed');
			live.addEventListener('message', e => e.data == '=placed' && (said.dataset.runState = 'idle'))`},
		"behind a spinner": {onClick: `said.append('Sending…'); live.send('1800 =placed')`},
		"after a timer":    {onClick: `setTimeout(() => live.send('300 =placed'), 200)`},
		"among tickers":    {onClick: `live.send('1500 =placed')`, rest: tickers},
		"a write's":        {onClick: `fetch('/order?script=600 =placed', {method: 'POST'})`, rest: stream},
		"a new stream's":   {onClick: `const s = new EventSource('/events?script=600 =placed'); s.onmessage = e => show(e.data)`},
		"a fetched stream's": {onClick: `fetch('/events?script=600 one|200 placed', {method: 'POST'}).then(async r => {
			for await (const text of r.body.pipeThrough(new TextDecoderStream)) said.append(text) })`},
	}
	tests := map[string]func(*testing.T, *testkit.Agent){}
	for name, c := range cases {
		tests[name] = func(t *testing.T, agent *testkit.Agent) {
			openLive(t, agent, c.onClick, c.rest)
			reply := agent.Run("click Order")
			testkit.Contains(t, reply, "placed")
			testkit.Lacks(t, reply, "WebSocket")
		}
	}
	tests["none"] = func(t *testing.T, agent *testkit.Agent) {
		openLive(t, agent, `live.send('order')`, "")
		for range 2 {
			testkit.Contains(t, agent.Run("click Order"), "sent a WebSocket message, which is unanswered so far; nothing visible changed")
		}
	}
	tests["a page that is filled by one"] = func(t *testing.T, agent *testkit.Agent) {
		site := liveSite(t, livePage+`<script>live.onopen = () => live.send('600 =Orders|150 =placed')</script>`)
		testkit.Contains(t, agent.Open(site.URL), "Orders placed")
	}
	tests["a page that stays empty"] = func(t *testing.T, agent *testkit.Agent) {
		testkit.Contains(t, agent.Open(testkit.Page(t, `<div id=app></div>`).URL), "(the page is still empty; ")
	}
	together(t, tests)
}

// Each limit is far below what the same clicks would take if they waited for an answer.
func TestBusyChannelsDoNotSlowActions(t *testing.T) {
	const count = `said.textContent = 'Count ' + (window.n = (window.n ?? 0) + 1);`
	onOpen := func(script string) string {
		return "<script>live.addEventListener('open', () => {" + script + "})</script>"
	}
	cases := map[string]struct{ onClick, rest string }{
		"heartbeat":  {count, onOpen(`setInterval(() => live.send('0 beat ' + Date.now()), 20)`)},
		"ticker":     {count, onOpen(`live.send(Array.from({length: 900}, (_, i) => '30 #price ' + i).join('|'))`)},
		"statistics": {count + `live.send('clicked ' + 'x'.repeat(n))`, ""},
	}
	user := testkit.NewUser(t)
	for name, c := range cases {
		t.Run(name, func(t *testing.T) {
			agent := user.In(t).Agent("--isolated")
			openLive(t, agent, c.onClick, c.rest)
			var times []time.Duration
			for i := range 9 {
				began := time.Now()
				testkit.Contains(t, agent.Run("click Order"), fmt.Sprint("Count ", i+1))
				times = append(times, time.Since(began))
			}
			if median := testkit.Median(times); median > 700*time.Millisecond {
				t.Errorf("the clicks took %v", times)
			}
			t.Log(times)
		})
	}
}
