package redact_test

import (
	"testing"

	"github.com/deckhand/deckhand/internal/base/redact"
)

func TestScopes(t *testing.T) {
	var global redact.Redactor
	own, other := redact.Including(&global), redact.Including(&global)
	global.SetStored("4471", "deleted")
	global.SetStored("4471")
	own.Add("key-4471-long")
	const text = "key-4471-long deleted"
	if got := own.Text(text); got != "*** deleted" {
		t.Errorf("in its own session: %q", got)
	}
	if got := other.Text(text); got != "key-***-long deleted" {
		t.Errorf("in another: %q", got)
	}
}

func TestPasswordsAndShortenedText(t *testing.T) {
	var r redact.Redactor
	r.AddPassword("admin")
	r.AddPassword("Hunter 2&x")
	for _, value := range []string{"1", "12", "127"} {
		r.ExtendPassword(value)
	}
	for text, want := range map[string]string{
		"Welcome, admin; role=admin":      "Welcome, admin; role=admin",
		"/in?pw=admin&to=administrator":   "/in?pw=***&to=administrator",
		"/in?page=1&n=12&pin=127":         "/in?page=1&n=12&pin=***",
		"/in?pw=Hunter+2%26x":             "/in?pw=***",
		"?next=%3Fpw%3DHunter%2B2%2526x":  "?next=%3Fpw%3D***",
		`"a long line ends in Hunter 2…"`: `"a long line ends in ***…"`,
	} {
		if got := r.Text(text); got != want {
			t.Errorf("Text(%q) = %q, want %q", text, got, want)
		}
	}
	strict := r.ForRequests()
	if got := strict.Text(`{"a":"admin","pin":127,"n":1270}`); got != `{"a":"***","pin":***,"n":1270}` {
		t.Errorf("in a body: %s", got)
	}
	if got := strict.Address("http://127.0.0.1/admin?pin=127"); got != "http://127.0.0.1/admin?pin=***" {
		t.Errorf("in an address: %s", got)
	}
}
