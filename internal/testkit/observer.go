package testkit

import (
	"context"
	_ "embed"
	"encoding/json"
	"fmt"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/deckhand/deckhand/internal/driver/cdp"
	"github.com/deckhand/deckhand/internal/driver/cdp/protocol"
)

//go:embed observer.js
var observerScript string

const (
	observerWorld = "observer"
	// Some pages hang on purpose. What does not answer in time goes unchecked.
	tabTimeout   = 10 * time.Second
	frameTimeout = 2 * time.Second
)

// NewObservedUser is [NewUser] with a browser that also opens a port, so that each of the user's agents gets an [Observer].
func NewObservedUser(t testing.TB, env ...string) *User {
	t.Helper()
	flags := "DECKHAND_BROWSER_ARGS=--remote-debugging-port=0 --host-resolver-rules=" + resolverRules
	user := NewUser(t, append([]string{flags}, env...)...)
	user.isObserved = true
	return user
}

// An Observer checks one agent's actions over a CDP connection of its own, without deckhand's judgement:
//
//   - If the viewport changed, the reply must not say that nothing did.
//   - No key, text or press may reach the page twice, or reach another element.
type Observer struct {
	user     *User
	conn     *cdp.Conn
	hosts    []string        // where the agent went, which tells its tabs from those of other agents
	contexts map[string]bool // the browser contexts of those tabs
	names    map[string]string
	targets  map[string]*observedTarget
	verdict  *Verdict // set by JudgeEachPage

	mu     sync.Mutex
	events []pageEvent
}

// An observedTarget is a tab, or a frame with a process of its own.
type observedTarget struct {
	*cdp.Session
	id    string
	isTab bool

	isBlocked bool // by a dialog, or by a script that has not ended; guarded by Observer.mu
}

func newObserver(user *User) *Observer {
	o := &Observer{user: user, names: map[string]string{}}
	user.T.Cleanup(func() {
		if o.conn != nil {
			o.conn.Close()
		}
	})
	return o
}

// Check runs call, which should carry out the steps and return the reply, and lists what was wrong with it.
func (o *Observer) Check(steps []Step, call func() (reply string)) (faults []string) {
	o.user.T.Helper()
	defer o.noteHosts(steps)
	if !slices.ContainsFunc(steps, Step.sendsInput) {
		o.noteNames(call())
		return nil
	}
	o.attach()
	start := time.Now()
	before := map[*observedTarget]picture{}
	for _, target := range o.targets {
		if shot, taken := o.capture(target); taken {
			before[target] = shot
		}
	}
	reply := call()
	events := o.eventsSince(start)
	faults = eventFaults(o.expect(steps), events)
	o.noteNames(reply)
	// The words are about the last action, so they do not deny that an earlier one filled a field.
	inputs := slices.DeleteFunc(slices.Clone(steps), func(step Step) bool { return !step.sendsInput() })
	filledFirst := slices.ContainsFunc(inputs[:len(inputs)-1], Step.entersValues)
	if !strings.Contains(reply, saysUnchanged) || filledFirst || changedBeforeInput(events) {
		return faults
	}
	for target, shot := range before {
		if changed := o.changeSince(target, shot); !changed.Empty() {
			faults = append(faults, fmt.Sprintf("the reply says %q, but the pixels in %v did", saysUnchanged, changed))
		}
	}
	return faults
}

func (o *Observer) noteHosts(steps []Step) {
	for _, step := range steps {
		if step.Command != "goto" || len(step.Values) == 0 {
			continue
		}
		if address, err := url.Parse(step.Values[0]); err == nil && address.Host != "" {
			o.hosts = append(o.hosts, address.Host)
		}
	}
}

var namedRef = regexp.MustCompile(`(?m)^[ +~]*\w+ ("(?:[^"\\]|\\.)*").* \[(\d+)\]$`)

func (o *Observer) noteNames(reply string) {
	for _, match := range namedRef.FindAllStringSubmatch(reply, -1) {
		o.names[match[2]], _ = strconv.Unquote(match[1])
	}
}

// connect reaches the browser that the daemon runs now, which is another after a restart.
func (o *Observer) connect() {
	o.user.T.Helper()
	if o.conn != nil && o.conn.Root().Err() == nil {
		return
	}
	files, _ := filepath.Glob(fmt.Sprintf("/tmp/deckhand-browser-%d-*/DevToolsActivePort", o.user.DaemonPID()))
	inProfiles, _ := filepath.Glob(filepath.Join(o.user.Home, "profiles", "*", "DevToolsActivePort"))
	files = append(files, inProfiles...)
	if len(files) != 1 {
		o.user.T.Fatalf("the observer needs one browser with a port, and found %q", files)
	}
	content, _ := os.ReadFile(files[0]) // Dial reports an empty address
	address := "ws://127.0.0.1:" + strings.Join(strings.Fields(string(content)), "")
	transport, err := cdp.Dial(context.Background(), http.DefaultClient, address)
	if err != nil {
		o.user.T.Fatal("the observer cannot reach the browser:", err)
	}
	o.conn, o.contexts, o.targets = cdp.NewConn(transport, nil), map[string]bool{}, map[string]*observedTarget{}
}

// attach listens in the agent's tabs and frames that are new since the last action.
func (o *Observer) attach() {
	o.user.T.Helper()
	if o.hosts == nil {
		return // the first call may open the page and act on it, before there is a browser
	}
	o.connect()
	root := timeLimited{o.conn.Root()}
	all, err := protocol.TargetGetTargets{}.Call(context.Background(), root)
	if err != nil {
		o.user.T.Fatal(err)
	}
	for _, info := range all.TargetInfos {
		if address, err := url.Parse(info.URL); err == nil && slices.Contains(o.hosts, address.Host) {
			o.contexts[info.BrowserContextID] = true
		}
	}
	for _, info := range all.TargetInfos {
		if o.targets[info.TargetID] != nil || !o.contexts[info.BrowserContextID] || info.Type != "page" && info.Type != "iframe" {
			continue
		}
		attached, err := protocol.TargetAttachToTarget{TargetID: info.TargetID, Flatten: true}.Call(context.Background(), root)
		if err != nil {
			continue // it has closed meanwhile
		}
		target := &observedTarget{Session: o.conn.Root().Child(attached.SessionID), id: info.TargetID, isTab: info.Type == "page"}
		o.targets[target.id] = target
		target.Listen(func(event cdp.Event) { o.onEvent(target, event) })
		protocol.PageEnable{}.Send(target.Session)
		protocol.RuntimeEnable{}.Send(target.Session)
		protocol.RuntimeAddBinding{Name: "observed", ExecutionContextName: observerWorld}.Send(target.Session)
		listen := protocol.PageAddScriptToEvaluateOnNewDocument{Source: observerScript, WorldName: observerWorld, RunImmediately: true}
		o.call(target, listen, nil)
	}
}

func (o *Observer) onEvent(target *observedTarget, event cdp.Event) {
	o.mu.Lock()
	defer o.mu.Unlock()
	switch e := protocol.Parse(event).(type) {
	case protocol.PageJavascriptDialogOpening:
		target.isBlocked = true
	case protocol.PageJavascriptDialogClosed:
		target.isBlocked = false
	case protocol.RuntimeBindingCalled:
		var seen pageEvent
		if e.Name == "observed" && json.Unmarshal([]byte(e.Payload), &seen) == nil {
			o.events = append(o.events, seen)
		}
	}
}

// call reports whether the target answered. One that is blocked is not asked again until it has.
func (o *Observer) call(target *observedTarget, command protocol.Command, result any) bool {
	setBlocked := func(blocked bool) (was bool) {
		o.mu.Lock()
		defer o.mu.Unlock()
		was, target.isBlocked = target.isBlocked, blocked
		return was
	}
	if setBlocked(true) {
		return false
	}
	timeout := frameTimeout
	if target.isTab {
		timeout = tabTimeout
	}
	ctx, cancel := context.WithTimeout(context.Background(), timeout)
	defer cancel()
	return target.Then(command.CommandName(), command, func(cdp.Raw, error) { setBlocked(false) }).Wait(ctx, result) == nil
}

// eventsSince first makes a round trip to each target, after which its events have all arrived.
func (o *Observer) eventsSince(start time.Time) []pageEvent {
	for _, target := range o.targets {
		o.call(target, protocol.RuntimeEvaluate{Expression: "0"}, nil)
	}
	o.mu.Lock()
	defer o.mu.Unlock()
	events := slices.DeleteFunc(o.events, func(event pageEvent) bool { return event.At < start.UnixMilli() })
	o.events = nil
	return events
}
