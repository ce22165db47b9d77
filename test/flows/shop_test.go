// Package flows_test makes and runs flows as their users do, through the real binary.
package flows_test

import (
	"cmp"
	"fmt"
	"html"
	"net/http"
	"os"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/deckhand/deckhand/internal/testkit"
)

func TestMain(m *testing.M) { os.Exit(testkit.Main(m)) }

// newUser gets a refusal after one second of waiting, not five.
func newUser(t *testing.T) *testkit.User {
	t.Parallel()
	return testkit.NewUser(t, "DECKHAND_ACTION_TIMEOUT=1s")
}

const (
	alder = `<tr><td>Alder</td><td>$5</td><td><button class="add" onclick="add('Alder')">Add</button></td></tr>`
	birch = `<tr><td>Birch</td><td>$7</td><td><button class="add" onclick="add('Birch')">Add</button></td></tr>`
	cedar = `<tr><td>Cedar</td><td>$9</td><td><button class="add" onclick="add('Cedar')">Add</button></td></tr>`
	name  = `<p><label for="name">Your name</label> <input id="name" name="name"></p>`
	size  = `<p><label for="size">Size</label> <select id="size" name="size"><option>Small</option><option>Large</option></select></p>`
	place = `<button id="place" class="primary">Place order</button>`

	shopPage = `<!doctype html><meta charset="utf-8"><title>Trees</title><body><h1>Trees</h1>
<table><tbody>` + alder + birch + cedar + `</tbody></table><p id="basket"></p>
<h2>Checkout</h2><form action="/order" method="post"><input type="hidden" name="item">` + name + size + `
<p><label><input type="checkbox" id="gift" name="gift"> Gift wrap</label></p>` + place + `</form><!--end-->
<script>async function add(item) { await fetch('/added?item=' + item);
	document.forms[0].item.value = item; basket.textContent = 'In your basket' }</script>`
)

// A shop logs each thing that is done to it, so that an action on a wrong element shows.
type shop struct {
	*testkit.Site
	mu   sync.Mutex
	page string
	log  []string
}

// newShop makes each replacement in the page: the old text, then the new.
func newShop(t *testing.T, changes ...string) *shop {
	s := &shop{Site: testkit.Pages(t, nil)}
	s.change(t, changes...)
	s.HandleFunc("/shop", func(w http.ResponseWriter, _ *http.Request) {
		s.mu.Lock()
		defer s.mu.Unlock()
		fmt.Fprint(w, s.page)
	})
	s.HandleFunc("/added", func(_ http.ResponseWriter, r *http.Request) { s.note("add " + r.FormValue("item")) })
	s.HandleFunc("/wrong", func(http.ResponseWriter, *http.Request) { s.note("WRONG") })
	s.HandleFunc("/order", func(w http.ResponseWriter, r *http.Request) {
		s.note(fmt.Sprintf("order %s for %s, %s, gift %s", r.FormValue("item"), r.FormValue("name"), r.FormValue("size"),
			cmp.Or(r.FormValue("gift"), "off")))
		fmt.Fprintf(w, `<!doctype html><meta charset="utf-8"><h1>Thank you, %s</h1>`, html.EscapeString(r.FormValue("name")))
	})
	return s
}

func (s *shop) change(t *testing.T, changes ...string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.page = shopPage
	for change := range slices.Chunk(changes, 2) {
		if !strings.Contains(s.page, change[0]) {
			t.Fatalf("the page has no %s", change[0])
		}
		s.page = strings.ReplaceAll(s.page, change[0], change[1])
	}
}

func (s *shop) note(entry string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.log = append(s.log, entry)
}

// expect empties the log, which must hold exactly these.
func (s *shop) expect(t *testing.T, wanted ...string) {
	t.Helper()
	s.mu.Lock()
	defer s.mu.Unlock()
	if !slices.Equal(s.log, wanted) {
		t.Errorf("the shop saw %q, and not %q", s.log, wanted)
	}
	s.log = nil
}

const (
	added   = "add Birch"
	ordered = "order Birch for Ann, Large, gift on"
)

// saveOrder does the job as an agent would, with snapshots, a failure and a correction, and saves it.
func saveOrder(t *testing.T, user *testkit.User) *shop {
	s := newShop(t)
	_, fromBirch, _ := strings.Cut(user.Run("goto", s.URL+"/shop"), "Birch")
	user.Run("click", fmt.Sprint(testkit.Number(t, fromBirch, `"Add"`)))
	user.Run("snapshot")
	user.Try("click", "Nothing", "--timeout", "0")
	user.Run("fill", "Your name", "Anne")
	user.Run("fill 'Your name' Ann && select Size Large && check 'Gift wrap' && click 'Place order'")
	s.expect(t, added, ordered)
	testkit.Contains(t, user.Run("flow", "save", "order", "--var", "tree=Birch", "--var", "customer=Ann", "--description", "Order a tree."),
		"with 6 steps")
	return s
}

func fails(t *testing.T, user *testkit.User, args ...string) string {
	t.Helper()
	outcome := user.Try(args...)
	if outcome.Code == 0 {
		t.Fatalf("deckhand %q succeeded:\n%s", args, outcome.Out)
	}
	return outcome.Out + "\n" + outcome.Err
}
