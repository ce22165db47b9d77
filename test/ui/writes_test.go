package ui_test

import (
	"fmt"
	"net/http"
	"slices"
	"sync/atomic"
	"testing"

	"github.com/deckhand/deckhand/internal/testkit"
)

func TestHeldWrites(t *testing.T) {
	t.Parallel()
	user := testkit.NewUser(t)
	site := testkit.Page(t, `<title>Orders</title><input id="item" aria-label="Item">
		<button onclick="fetch('/orders', {method: 'POST',
			body: new URLSearchParams({item: item.value, note: '<b>a\u202eb'})})">Order</button>`)
	received := make(chan string, 10)
	site.HandleFunc("POST /orders", func(_ http.ResponseWriter, r *http.Request) {
		received <- r.FormValue("item")
	})
	d := desk{T: t, user: user, ui: user.Chrome().UI()}
	agent := user.Agent("--writes", "ask")
	replies := make(chan string)
	send := func(script string) {
		go func() {
			_, text := agent.Try("browser_run", testkit.Args{"script": script})
			replies <- text
		}()
	}
	order := func(item string) { send(fmt.Sprintf("fill Item %s && click Order", item)) }

	send("goto " + site.URL)
	d.ui.Sees("wants to visit", "allows no writes")
	d.ui.Click("Allow")
	testkit.Contains(t, <-replies, "Orders")

	d.ui.Click("Flows")
	order("Rope")
	d.ui.Click("1 request waits for your answer")
	d.ui.Sees("Agent (work) #1 wants to send this", "POST 127.0.0.1", "/orders", `From button "Order"`, "Rope", "<b>a", "202")
	d.ui.Place("Allow once")
	d.ui.Inspect("held-write")
	d.ui.Click("Refuse")
	testkit.Contains(t, <-replies, "SECURITY_DENY")
	for _, step := range [][2]string{{"Tar", "Allow once"}, {"Oar", "Allow this kind"}} {
		order(step[0])
		d.ui.Await(fmt.Sprintf(`document.querySelector('.held dd')?.innerText === %q`, step[0]))
		d.ui.Click(step[1])
		testkit.Lacks(t, <-replies, "SECURITY_DENY")
	}
	agent.Run("fill Item Sail && click Order")
	if got := []string{<-received, <-received, <-received}; !slices.Equal(got, []string{"Tar", "Oar", "Sail"}) || len(received) > 0 {
		t.Errorf("the site received %q, and %d more", got, len(received))
	}
}

func TestRecordingAndRunningWhileWritesAreHeld(t *testing.T) {
	t.Parallel()
	user := testkit.NewUser(t, "DECKHAND_WRITES=ask")
	site := testkit.Page(t, `<button style="`+everywhere+`" onclick="fetch('/orders', {method: 'POST', body: 'rope'})">Order</button>`)
	var orders atomic.Int64
	site.HandleFunc("POST /orders", func(http.ResponseWriter, *http.Request) { orders.Add(1) })
	d := desk{T: t, user: user, ui: user.Chrome().UI()}
	d.visit("flows/record")
	d.ui.Fill("Start at", site.URL)
	d.ui.Click("Start recording")
	d.ui.Click("Allow")
	d.clickInPicture(orderButton)
	testkit.Eventually(t, "the person's own write has arrived", func() bool { return orders.Load() == 1 })
	d.ui.Fill("Name", "order")
	d.ui.Click("Stop and save")
	d.ui.Click("Run")
	d.ui.Click("Start the run")
	d.ui.Click("Allow once")
	d.ui.Sees("Succeeded")
	if got := orders.Load(); got != 2 {
		t.Errorf("the site has had %d orders", got)
	}
}
