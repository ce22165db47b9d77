package testkit

import (
	"fmt"
	"html"
	"net/http"
	"net/http/httptest"
	"net/url"
	"sync"
	"testing"
)

// A Shop knows its customers only by a cookie, so its orders show whose browser placed them.
type Shop struct {
	*httptest.Server

	mu     sync.Mutex
	orders map[string][]string
}

// NewShop opens a shop that has a form to sign in, and then one to order.
func NewShop(t testing.TB) *Shop {
	shop := &Shop{orders: map[string][]string{}}
	shop.Server = httptest.NewServer(shop)
	t.Cleanup(shop.Close)
	return shop
}

func (s *Shop) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	s.mu.Lock()
	defer s.mu.Unlock()
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	customer, err := r.Cookie("customer")
	switch {
	case r.PostFormValue("name") != "":
		http.SetCookie(w, &http.Cookie{Name: "customer", Value: url.QueryEscape(r.PostFormValue("name")), MaxAge: 3600})
		http.Redirect(w, r, "/", http.StatusSeeOther)
	case err != nil:
		fmt.Fprint(w, `<!doctype html><title>Sign in</title>`+
			`<form method=post><input name=name aria-label=Name><button>Sign in</button></form>`)
	default:
		if item := r.PostFormValue("item"); item != "" {
			s.orders[customer.Value] = append(s.orders[customer.Value], item)
		}
		fmt.Fprintf(w, `<!doctype html><title>Hello %s</title><p>Ordered: %s</p>`+
			`<form method=post><input name=item aria-label=Item><button>Buy</button></form>`,
			html.EscapeString(customer.Value), html.EscapeString(fmt.Sprint(s.orders[customer.Value])))
	}
}

// Orders lists what a customer bought.
func (s *Shop) Orders(customer string) string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return fmt.Sprint(s.orders[customer])
}
