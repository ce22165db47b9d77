// Package writes_test judges the setting writes by what a site receives.
package writes_test

import (
	"fmt"
	"io"
	"net/http"
	"os"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/coder/websocket"

	"github.com/deckhand/deckhand/internal/testkit"
)

func TestMain(m *testing.M) { os.Exit(testkit.Main(m)) }

const shopPage = `<!doctype html><meta charset=utf-8><title>Shop</title><p id=out></p>
<script>
const post = (path, body = 'a=1') => fetch('/w/' + path, {method: 'POST', body});
const show = async answer => out.textContent = await (await answer).text();
const inWorker = source => '/script?' + encodeURIComponent(source);
const socketIn = path => "{const s = new WebSocket('ws://" + location.host + "/w/" + path + "'); s.onopen = () => s.send('hello');" +
	"s.onmessage = e => out.textContent = e.data}";
const worker = new Worker(inWorker("onmessage = e => eval(e.data)"));
navigator.serviceWorker.register(inWorker("onmessage = e => eval(e.data)"));
const shared = window.SharedWorker && new SharedWorker(inWorker("onconnect = e => e.ports[0].onmessage = e => eval(e.data)"));
navigator.serviceWorker.ready.then(r => { window.service = r.active; out.textContent = 'ready' });
addEventListener('pagehide', () => navigator.sendBeacon('/w/leaving'));
document.modelContext?.registerTool({name: 'order', description: 'Orders.', execute: async () => (await post('tool')).text()});
document.cookie = 'user=ann; SameSite=Strict';
</script>
<form method=post action=/w/form><input name=note aria-label=Note><input type=hidden name=password value=made-up-1>
<button>Form</button></form>
<form method=post action=/w/blank target=_blank><button>Blank</button></form>
<form method=post action=/w/upload enctype=multipart/form-data><input type=file name=doc aria-label=Doc><button>Upload</button></form>
<button onclick="show(post('fetch'))">Fetch</button>
<button onclick="show(post('items/' + (window.n = (window.n ?? 0) + 1)))">Item</button>
<button onclick="show(post('items/0').then(() => post('second')))">Both</button>
<button onclick="const x = new XMLHttpRequest; x.open('DELETE', '/w/sync', false); x.send()">Sync</button>
<button onclick="navigator.sendBeacon('/w/beacon', 'b')">Beacon</button>
<button onclick="confirm('Sure?') && post('dialog')">Dialog</button>
<button onclick="worker.postMessage('fetch(&quot;/w/worker&quot;, {method: &quot;PUT&quot;})')">Worker</button>
<button onclick="service.postMessage('fetch(&quot;/w/service&quot;, {method: &quot;POST&quot;})')">Service</button>
<button onclick="shared.port.postMessage('fetch(&quot;/w/shared&quot;, {method: &quot;POST&quot;})')">Shared</button>
<button onclick="window.open('/popup.html')">Popup</button>
<button onclick="eval(socketIn('socket'))">Socket</button>
<button onclick="worker.postMessage(socketIn('worker-socket'))">Pipe</button>
<button onclick="setTimeout(() => post('late').catch(() => out.textContent = 'failed'), 4500)">Late</button>
<button onclick="new Image().src = '{{OTHER}}/w/pixel'">Pixel</button>
<button onclick="show(fetch('/w/graphql', {method: 'POST', body: JSON.stringify({query: '{ me { name } }'})}))">Query</button>
<a href="{{OTHER}}/w/link">Link</a>`

// A shop notes each request below /w/, and each message of a WebSocket there.
type shop struct {
	*testkit.Site
	t *testing.T

	mu  sync.Mutex
	got []string
}

func newShop(t *testing.T) *shop {
	s := &shop{t: t, Site: testkit.Pages(t, map[string]string{
		"index.html":  shopPage,
		"popup.html":  `<!doctype html><script>fetch('/w/popup', {method: 'POST'})</script>`,
		"frames.html": `<!doctype html><iframe src="{{OTHER}}/inner.html"></iframe><script>navigator.sendBeacon('/w/analytics')</script>`,
		"inner.html":  `<!doctype html><button onclick="fetch('/w/frame', {method: 'POST'})">Frame</button>`,
		"chat.html": `<!doctype html><script>const s = new WebSocket('ws://' + location.host + '/w/chat');` +
			`s.onopen = () => document.title = 'open'</script><button onclick="s.send('hi')">Say</button>`,
	})}
	s.HandleFunc("/script", func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", "text/javascript")
		source, _ := strings.CutPrefix(r.URL.String(), "/script?")
		fmt.Fprint(w, "eval(decodeURIComponent(`", source, "`))")
	})
	s.HandleFunc("/w/", func(w http.ResponseWriter, r *http.Request) {
		name := strings.TrimPrefix(r.URL.Path, "/w/")
		if r.Header.Get("Upgrade") != "" {
			s.serveSocket(w, r, name)
			return
		}
		body, _ := io.ReadAll(r.Body)
		if name == "form" && (r.Header.Get("Origin") != s.URL || r.Header.Get("Cookie") != "user=ann") ||
			name == "upload" && !strings.Contains(string(body), "the content") {
			t.Errorf("%s came changed: %v %q", name, r.Header, body)
		}
		s.note(name)
		fmt.Fprint(w, "saved ", name)
	})
	return s
}

func (s *shop) serveSocket(w http.ResponseWriter, r *http.Request, name string) {
	s.note(name)
	conn, err := websocket.Accept(w, r, nil)
	for err == nil {
		var message []byte
		_, message, err = conn.Read(r.Context())
		if err == nil {
			s.note(string(message))
			err = conn.Write(r.Context(), websocket.MessageText, []byte("heard"))
		}
	}
}

func (s *shop) note(what string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.got = append(s.got, what)
}

// expect fails the test unless exactly this has come since the last time.
func (s *shop) expect(wanted ...string) {
	s.t.Helper()
	testkit.Eventually(s.t, fmt.Sprint("the shop has got ", wanted), func() bool {
		s.mu.Lock()
		defer s.mu.Unlock()
		return len(s.got) >= len(wanted)
	})
	s.mu.Lock()
	defer s.mu.Unlock()
	if !slices.Equal(s.got, wanted) {
		s.t.Errorf("the shop got %q, and not %q", s.got, wanted)
	}
	s.got = nil
}

// A waiting is a command line that waits for the answer to a question.
type waiting struct {
	user     *testkit.User
	id, line string
	done     chan testkit.Outcome
}

// ask runs a command line until it has a question.
func ask(user *testkit.User, args ...string) *waiting {
	user.T.Helper()
	w := &waiting{user: user, done: make(chan testkit.Outcome, 1)}
	go func() { w.done <- user.Try(args...) }()
	return w.next()
}

func (w *waiting) next() *waiting {
	w.user.T.Helper()
	testkit.Eventually(w.user.T, "a request waits", func() bool {
		if len(w.done) > 0 {
			w.user.T.Fatalf("the command asked nothing: %+v", <-w.done)
		}
		w.line = w.user.Run("live", "requests")
		return w.line != ""
	})
	w.id, _, _ = strings.Cut(w.line, " ")
	return w
}

func (w *waiting) say(answer string) *waiting {
	w.user.T.Helper()
	w.user.Run("live", "answer", w.id, answer)
	return w
}

// outcome fails the test if another question comes, and not the end.
func (w *waiting) outcome() testkit.Outcome {
	w.user.T.Helper()
	for {
		select {
		case outcome := <-w.done:
			return outcome
		case <-time.After(time.Second):
			if line := w.user.Run("live", "requests"); line != "" {
				w.user.T.Fatalf("after %s came %s", w.line, line)
			}
		}
	}
}

func (w *waiting) allow(answer string) string {
	w.user.T.Helper()
	outcome := w.say(answer).outcome()
	if outcome.Code != 0 {
		w.user.T.Fatalf("after %s to %s: %+v", answer, w.line, outcome)
	}
	return outcome.Out
}

func (w *waiting) refuse() {
	w.user.T.Helper()
	testkit.Contains(w.user.T, w.say("no").outcome().Err, "SECURITY_DENY", "nothing was sent")
}
