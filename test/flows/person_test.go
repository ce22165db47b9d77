package flows_test

import (
	"encoding/json"
	"fmt"
	"net"
	"net/http"
	"strings"
	"testing"

	"github.com/deckhand/deckhand/internal/driver/cdp"
	"github.com/deckhand/deckhand/internal/driver/cdp/protocol"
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

func (p *person) check(err error) {
	p.t.Helper()
	if err != nil {
		p.t.Fatal(err)
	}
}

func (p *person) send(command protocol.Command) {
	p.t.Helper()
	p.check(protocol.Send(p.tab, command).Wait(p.t.Context(), nil))
}

func (p *person) read(expression string, into any) {
	p.t.Helper()
	answer, err := protocol.RuntimeEvaluate{Expression: expression, ReturnByValue: true}.Call(p.t.Context(), p.tab)
	p.check(err)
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

func (p *person) mouse(kind, button string, modifiers int) {
	p.send(protocol.InputDispatchMouseEvent{Type: kind, X: p.x, Y: p.y, Button: button, Buttons: p.held, ClickCount: 1,
		Modifiers: modifiers})
}

func (p *person) scroll(pixels float64) {
	p.send(protocol.InputDispatchMouseEvent{Type: "mouseWheel", X: p.x, Y: p.y, DeltaX: new(0.0), DeltaY: &pixels})
}

// moveTo waits until the element shows, and goes to its middle.
func (p *person) moveTo(id string) {
	p.t.Helper()
	p.await(fmt.Sprintf("document.getElementById(%q)?.checkVisibility({visibilityProperty: true, opacityProperty: true})", id))
	var box struct{ X, Y, Width, Height float64 }
	p.read(fmt.Sprintf("document.getElementById(%q).getBoundingClientRect().toJSON()", id), &box)
	p.x, p.y = box.X+box.Width/2, box.Y+box.Height/2
	p.mouse("mouseMoved", []string{"none", "left"}[p.held], 0)
}

func (p *person) click(id, button string, modifiers int) {
	p.t.Helper()
	p.moveTo(id)
	p.mouse("mousePressed", button, modifiers)
	p.mouse("mouseReleased", button, modifiers)
}

func (p *person) drag(from, to string) {
	p.t.Helper()
	p.moveTo(from)
	p.held = 1
	p.mouse("mousePressed", "left", 0)
	p.moveTo(to)
	p.held = 0
	p.mouse("mouseReleased", "left", 0)
}

// compose types as an input method does: the spelling first, and then the word in its place.
func (p *person) compose(spelling, word string) {
	for end := 1; end <= len(spelling); end++ {
		p.send(protocol.InputDispatchKeyEvent{Type: "rawKeyDown", Key: "Process", WindowsVirtualKeyCode: 229})
		p.send(protocol.InputIMESetComposition{Text: spelling[:end], SelectionStart: end, SelectionEnd: end})
	}
	p.send(protocol.InputDispatchKeyEvent{Type: "rawKeyDown", Key: "Enter", WindowsVirtualKeyCode: 229})
	p.send(protocol.InputInsertText{Text: word})
}

func (p *person) goBack() {
	var history protocol.PageGetNavigationHistoryResult
	var address string
	p.read("location.href", &address)
	// The browser process learns of a pushState after the click has been answered, and would go back too far.
	testkit.Eventually(p.t, "the history holds "+address, func() bool {
		var err error
		history, err = protocol.PageGetNavigationHistory{}.Call(p.t.Context(), p.tab)
		p.check(err)
		return history.Entries[history.CurrentIndex].URL == address
	})
	p.send(protocol.PageNavigateToHistoryEntry{EntryID: history.Entries[history.CurrentIndex-1].ID})
}
