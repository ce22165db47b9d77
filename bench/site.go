package main

import (
	"fmt"
	"html"
	"net/http"
	"net/http/httptest"
	"strconv"
	"strings"
	"sync"
)

// A site is a small shop that notes its orders, a form, and a page of any size.
type site struct {
	*httptest.Server
	mu    sync.Mutex
	order string
}

func newSite() *site {
	s, mux := &site{}, http.NewServeMux()
	page := func(route, title string, body func(*http.Request) string) {
		mux.HandleFunc(route, func(w http.ResponseWriter, r *http.Request) {
			w.Header().Set("Content-Type", "text/html; charset=utf-8")
			fmt.Fprintf(w, `<!doctype html><title>%s</title><header><nav>%s</nav></header>`+
				`<main><h1>%[1]s</h1>%[3]s</main><footer>%[4]s</footer>`,
				title, repeat(8, `<a href="/?aisle=#">Aisle #</a> `), body(r), repeat(6, `<a href="/?help=#">Help topic #</a> `))
		})
	}
	fixed := func(body string) func(*http.Request) string { return func(*http.Request) string { return body } }
	page("GET /{$}", "Tool shop", fixed(`<form action="/search"><input name="q" aria-label="Search"><button>Find</button></form>`+
		repeat(10, `<p>Offer #: well made, and sent within two days. <a href="/?offer=#">See offer #</a></p>`)))
	page("GET /search", "Results", fixed("<ul>"+repeat(12, `<li><a href="/item">Hammer #</a> # kg, in stock</li>`)+"</ul>"))
	page("GET /item", "Hammer", fixed(`<p>A forged head on an ash handle.</p>`+
		`<select id="size" aria-label="Size"><option>Small<option>Large</select>
		<button onclick="fetch('/basket').then(() => next.innerHTML = '<a href=/checkout?size=' + size.value + '>Check out</a>')"`+
		`>Add to basket</button><p id="next"></p>`))
	page("GET /basket", "Basket", fixed(""))
	page("GET /checkout", "Delivery", fixed(`<form method="post"><input name="name" aria-label="Name">`+
		`<input name="street" aria-label="Street">
		<input type="checkbox" name="terms" aria-label="Accept the terms"><button>Place order</button></form>`))
	page("POST /checkout", "Thank you", func(r *http.Request) string {
		s.mu.Lock()
		defer s.mu.Unlock()
		s.order = strings.Join([]string{r.FormValue("size"), r.FormValue("name"), r.FormValue("street"), r.FormValue("terms")}, ", ")
		return "<p>Your order is on its way to " + html.EscapeString(r.FormValue("street")) + "</p>"
	})
	page("GET /form", "Form", fixed(`<input id="note" aria-label="Note">`+
		`<button onclick="count.textContent++">Count</button><p id="count">0</p>`+
		repeat(20, "<p>Paragraph # of a page of usual length.</p>")))
	page("GET /large", "Stock", func(r *http.Request) string {
		elements, _ := strconv.Atoi(r.FormValue("elements")) // we wrote the address
		return repeat(elements/10, `<div><h3><a href="/item?#">Part #</a></h3><p><b>#</b> left, <i>boxed</i></p>`+
			`<input aria-label="Amount #"><span><button>Add #</button></span><hr></div>`)
	})
	s.Server = httptest.NewServer(mux)
	return s
}

// repeat puts each round's number in the place of #.
func repeat(times int, pattern string) string {
	var out strings.Builder
	for n := 1; n <= times; n++ {
		out.WriteString(strings.ReplaceAll(pattern, "#", strconv.Itoa(n)))
	}
	return out.String()
}

func (s *site) takeOrder() (order string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	order, s.order = s.order, ""
	return order
}
