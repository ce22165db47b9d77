// The shop is the demo site of docs/tutorial.md. It listens on loopback and keeps its orders in memory.
package main

import (
	"crypto/rand"
	_ "embed"
	"flag"
	"html/template"
	"log"
	"net"
	"net/http"
	"slices"
	"strconv"
	"sync"
	"time"
)

// The demo's only account.
const (
	email    = "ann@shop.test"
	password = "open-sesame"
)

const maxQuantity = 99

//go:embed pages.html
var templates string

var pages = template.Must(template.New("").Parse(templates))

type order struct {
	Number   int
	Item     string
	Quantity int
}

type shop struct {
	token  string // the login cookie's value
	mu     sync.Mutex
	orders []order
}

func main() {
	port := flag.Int("port", 8780, "the port to listen on")
	flag.Parse()
	listener, err := net.Listen("tcp", "127.0.0.1:"+strconv.Itoa(*port))
	if err != nil {
		log.Fatalf("%v; choose another port with -port", err)
	}
	log.Printf("the shop is at http://%s; Ctrl+C stops it", listener.Addr())
	server := &http.Server{Handler: newShop(), ReadHeaderTimeout: 10 * time.Second}
	log.Fatal(server.Serve(listener))
}

func newShop() http.Handler {
	s := &shop{token: rand.Text()}
	mux := http.NewServeMux()
	mux.HandleFunc("GET /{$}", func(w http.ResponseWriter, _ *http.Request) { render(w, "home", nil) })
	mux.HandleFunc("GET /login", func(w http.ResponseWriter, _ *http.Request) { render(w, "login", nil) })
	mux.HandleFunc("POST /login", s.signIn)
	mux.HandleFunc("GET /order", s.requireLogin(func(w http.ResponseWriter, _ *http.Request) { render(w, "order", nil) }))
	mux.HandleFunc("POST /order", s.requireLogin(s.placeOrder))
	mux.HandleFunc("GET /orders", s.requireLogin(s.listOrders))
	return mux
}

func (s *shop) signIn(w http.ResponseWriter, r *http.Request) {
	if r.PostFormValue("email") != email || r.PostFormValue("password") != password {
		w.WriteHeader(http.StatusUnauthorized)
		render(w, "login", "That email or password is not right.")
		return
	}
	http.SetCookie(w, &http.Cookie{Name: "demo_shop", Value: s.token, HttpOnly: true, SameSite: http.SameSiteLaxMode})
	http.Redirect(w, r, "/order", http.StatusSeeOther)
}

func (s *shop) requireLogin(next http.HandlerFunc) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		cookie, err := r.Cookie("demo_shop")
		if err != nil || cookie.Value != s.token {
			http.Redirect(w, r, "/login", http.StatusSeeOther)
			return
		}
		next(w, r)
	}
}

func (s *shop) placeOrder(w http.ResponseWriter, r *http.Request) {
	item := r.PostFormValue("item")
	quantity, err := strconv.Atoi(r.PostFormValue("quantity"))
	if item == "" || err != nil || quantity < 1 || quantity > maxQuantity {
		w.WriteHeader(http.StatusUnprocessableEntity)
		render(w, "order", "Give an item, and a quantity from 1 to "+strconv.Itoa(maxQuantity)+".")
		return
	}
	s.mu.Lock()
	s.orders = append(s.orders, order{Number: len(s.orders) + 1, Item: item, Quantity: quantity})
	s.mu.Unlock()
	http.Redirect(w, r, "/orders", http.StatusSeeOther)
}

func (s *shop) listOrders(w http.ResponseWriter, _ *http.Request) {
	s.mu.Lock()
	orders := slices.Clone(s.orders)
	s.mu.Unlock()
	render(w, "orders", orders)
}

func render(w http.ResponseWriter, page string, data any) {
	if err := pages.ExecuteTemplate(w, page, data); err != nil {
		log.Printf("render %s: %v", page, err)
	}
}
