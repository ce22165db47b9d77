package flows_test

import (
	"encoding/json"
	"fmt"
	"net"
	"net/http"
	"strings"
	"testing"

	"github.com/deckhand/deckhand/internal/driver/cdp"
	"github.com/deckhand/deckhand/internal/testkit"
)

// A person sends raw input to a tab past deckhand, as a mouse, a keyboard and an input method do.
type person struct {
	t    *testing.T
	port int
	tab  *cdp.Session
	x, y float64
	held int
}

// newPerson makes a user whose browser the person can reach.
func newPerson(t *testing.T) (*person, *testkit.User) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	p, user := &person{t: t, port: listener.Addr().(*net.TCPAddr).Port}, newUser(t)
	_ = listener.Close()
	for i, variable := range user.Env {
		if strings.HasPrefix(variable, "DECKHAND_BROWSER_ARGS=") {
			user.Env[i] += fmt.Sprintf(" --remote-debugging-port=%d", p.port)
		}
	}
	return p, user
}

// turnTo makes the tab whose address ends so the one that gets the input.
func (p *person) turnTo(ending string) {
	var socket string
	testkit.Eventually(p.t, "a tab is at "+ending, func() bool {
		var tabs []struct{ URL, WebSocketDebuggerURL string }
		if response, err := http.Get(fmt.Sprintf("http://127.0.0.1:%d/json", p.port)); err == nil {
			_ = json.NewDecoder(response.Body).Decode(&tabs)
			_ = response.Body.Close()
		}
		for _, tab := range tabs {
			if strings.HasSuffix(tab.URL, ending) {
				socket = tab.WebSocketDebuggerURL
			}
		}
		return socket != ""
	})
	transport, err := cdp.Dial(p.t.Context(), http.DefaultClient, socket)
	if err != nil {
		p.t.Fatal(err)
	}
	conn := cdp.NewConn(transport, nil)
	p.t.Cleanup(conn.Close)
	p.tab = conn.Root()
	p.await(fmt.Sprintf("location.href.endsWith(%q) && document.readyState === 'complete'", ending))
}

func (p *person) send(method string, params cdp.Params, result any) {
	p.t.Helper()
	if err := p.tab.Call(p.t.Context(), method, params, result); err != nil {
		p.t.Fatal(err)
	}
}

func (p *person) read(expression string, into any) {
	p.t.Helper()
	var answer struct{ Result struct{ Value cdp.Raw } }
	p.send("Runtime.evaluate", cdp.Params{"expression": expression, "returnByValue": true}, &answer)
	if err := cdp.Decode(answer.Result.Value, into); err != nil {
		p.t.Fatalf("%s: %v", expression, err)
	}
}

func (p *person) await(condition string) {
	p.t.Helper()
	testkit.Eventually(p.t, condition, func() (holds bool) {
		p.read("!!("+condition+")", &holds)
		return holds
	})
}

func (p *person) mouse(kind, button string, more cdp.Params) {
	params := cdp.Params{"type": kind, "x": p.x, "y": p.y, "button": button, "buttons": p.held, "clickCount": 1}
	for key, value := range more {
		params[key] = value
	}
	p.send("Input.dispatchMouseEvent", params, nil)
}

// moveTo waits until the element shows, and goes to its middle.
func (p *person) moveTo(id string) {
	p.t.Helper()
	p.await(fmt.Sprintf("document.getElementById(%q)?.checkVisibility({visibilityProperty: true, opacityProperty: true})", id))
	var box struct{ X, Y, Width, Height float64 }
	p.read(fmt.Sprintf("document.getElementById(%q).getBoundingClientRect().toJSON()", id), &box)
	p.x, p.y = box.X+box.Width/2, box.Y+box.Height/2
	p.mouse("mouseMoved", []string{"none", "left"}[p.held], nil)
}

func (p *person) click(id, button string, modifiers int) {
	p.t.Helper()
	p.moveTo(id)
	p.mouse("mousePressed", button, cdp.Params{"modifiers": modifiers})
	p.mouse("mouseReleased", button, cdp.Params{"modifiers": modifiers})
}

func (p *person) drag(from, to string) {
	p.t.Helper()
	p.moveTo(from)
	p.held = 1
	p.mouse("mousePressed", "left", nil)
	p.moveTo(to)
	p.held = 0
	p.mouse("mouseReleased", "left", nil)
}

// compose types as an input method does: the spelling first, and then the word in its place.
func (p *person) compose(spelling, word string) {
	for end := 1; end <= len(spelling); end++ {
		p.send("Input.dispatchKeyEvent", cdp.Params{"type": "rawKeyDown", "key": "Process", "windowsVirtualKeyCode": 229}, nil)
		p.send("Input.imeSetComposition", cdp.Params{"text": spelling[:end], "selectionStart": end, "selectionEnd": end}, nil)
	}
	p.send("Input.dispatchKeyEvent", cdp.Params{"type": "rawKeyDown", "key": "Enter", "windowsVirtualKeyCode": 229}, nil)
	p.send("Input.insertText", cdp.Params{"text": word}, nil)
}

func (p *person) goBack() {
	var history struct {
		CurrentIndex int
		Entries      []struct {
			ID  int
			URL string
		}
	}
	var address string
	p.read("location.href", &address)
	// The browser hears of a pushState later than of the click that made it, and would go back too far.
	testkit.Eventually(p.t, "the history holds "+address, func() bool {
		p.send("Page.getNavigationHistory", nil, &history)
		return history.Entries[history.CurrentIndex].URL == address
	})
	p.send("Page.navigateToHistoryEntry", cdp.Params{"entryId": history.Entries[history.CurrentIndex-1].ID}, nil)
}
