package sandbox

import (
	"crypto/rand"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"time"

	"github.com/dop251/goja"
	"github.com/nlnwa/whatwg-url/url"
	"golang.org/x/text/encoding/htmlindex"

	"github.com/deckhand/deckhand/internal/base/clock"
	"github.com/deckhand/deckhand/internal/feature/plugin/compile"
)

// natives is the module that js/native.d.ts declares. Only the runtime gets it.
func (e *jsEngine) natives() map[string]any {
	return map[string]any{
		"request": e.request, "notify": e.notify, "startTimer": e.startTimer, "forget": func(id int64) { delete(e.pending, id) },
		"zod": e.zod, "missing": compile.Missing, "decodeText": decodeText, "parseURL": parseURL,
		"encodeText": func(text string) goja.ArrayBuffer { return e.vm.NewArrayBuffer([]byte(text)) },
		"toBase64":   base64.StdEncoding.EncodeToString,
		"fromBase64": func(text string) (goja.ArrayBuffer, error) {
			data, err := base64.StdEncoding.DecodeString(text)
			return e.vm.NewArrayBuffer(data), err
		},
		"randomize": func(data []byte) { _, _ = rand.Read(data) },
	}
}

func (e *jsEngine) open(due time.Time) (int64, error) {
	if len(e.pending) >= maxPending {
		return 0, fmt.Errorf("a plugin may have %d requests and timers open at once; await some first", maxPending)
	}
	e.lastID++
	e.pending[e.lastID] = due
	return e.lastID, nil
}

func (e *jsEngine) request(op, args string) (int64, error) {
	if !e.mayRequest {
		return 0, fmt.Errorf("%s works only inside a command's handler, not while the plugin loads", op)
	}
	id, err := e.open(time.Time{})
	if err != nil {
		return 0, err
	}
	err = e.send(message{Op: op, ID: id, Value: json.RawMessage(args)})
	if err != nil {
		delete(e.pending, id)
	}
	return id, err
}

// notify is a request with no answer. Those made while the plugin loads are dropped, since it loads for every call.
func (e *jsEngine) notify(op, args string) error {
	if !e.mayRequest {
		return nil
	}
	return e.send(message{Op: op, Value: json.RawMessage(args)})
}

func (e *jsEngine) startTimer(millis float64) (int64, error) {
	return e.open(time.Now().Add(clock.Millis(millis)))
}

func (e *jsEngine) zod() (*goja.Object, error) {
	program, err := e.programs.zod()
	if err != nil {
		return nil, err
	}
	return e.instantiate(program, nil)
}

func decodeText(data []byte, label string) (string, error) {
	encoding, err := htmlindex.Get(label)
	if err != nil {
		return "", fmt.Errorf("the encoding %.40q is not known", label)
	}
	text, err := encoding.NewDecoder().Bytes(data)
	return string(text), err
}

// parseURL follows the URL standard, as the browser does and net/url does not.
func parseURL(text, base, part, value string) map[string]string {
	parsed, err := url.ParseRef(base, text)
	if err != nil {
		return nil
	}
	setters := map[string]func(string){
		"protocol": parsed.SetProtocol, "username": parsed.SetUsername, "password": parsed.SetPassword,
		"host": parsed.SetHost, "hostname": parsed.SetHostname, "port": parsed.SetPort,
		"pathname": parsed.SetPathname, "search": parsed.SetSearch, "hash": parsed.SetHash,
	}
	if set := setters[part]; set != nil {
		set(value)
	}
	return map[string]string{
		"href": parsed.Href(false), "protocol": parsed.Protocol(), "username": parsed.Username(), "password": parsed.Password(),
		"host": parsed.Host(), "hostname": parsed.Hostname(), "port": parsed.Port(),
		"pathname": parsed.Pathname(), "search": parsed.Search(), "hash": parsed.Hash(),
	}
}
