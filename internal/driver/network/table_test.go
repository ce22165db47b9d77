package network

import (
	"fmt"
	"slices"
	"strconv"
	"testing"

	"github.com/deckhand/deckhand/internal/driver/cdp/protocol"
	"github.com/deckhand/deckhand/internal/driver/page"
)

func sent(id, url string, redirect *protocol.NetworkResponse) protocol.NetworkRequestWillBeSent {
	return protocol.NetworkRequestWillBeSent{RequestID: id, Request: protocol.NetworkRequest{Method: "GET", URL: url},
		RedirectResponse: redirect}
}

func TestEachHopOfARedirectHasItsOwnHeadersAndResponse(t *testing.T) {
	cookie := func(value string) protocol.NetworkRequestWillBeSentExtraInfo {
		return protocol.NetworkRequestWillBeSentExtraInfo{RequestID: "1", Headers: map[string]string{"Cookie": value}}
	}
	var table Table
	for _, event := range []any{
		sent("1", "/old", nil), cookie("first"), cookie("second"), sent("1", "/new", &protocol.NetworkResponse{Status: 302}),
		protocol.NetworkResponseReceived{RequestID: "1", Response: protocol.NetworkResponse{Status: 200}},
		protocol.NetworkLoadingFinished{RequestID: "1"},
	} {
		table.apply(event, Request{})
	}
	var got []string
	requests, _ := table.Requests()
	for _, r := range requests {
		got = append(got, fmt.Sprint(r.URL, " ", r.Status, " ", r.RequestHeaders["Cookie"], " ", r.Ended))
	}
	if want := []string{"/old 302 first true", "/new 200 second true"}; !slices.Equal(got, want) {
		t.Errorf("the table holds %q, want %q", got, want)
	}
}

func TestARequestThatLeftTheLogStillEndsForSubscribers(t *testing.T) {
	var table Table
	for i := range maxLogged + 5 {
		table.apply(sent(strconv.Itoa(i), "/", nil), Request{})
	}
	if requests, dropped := table.Requests(); len(requests) != maxLogged || dropped != 5 {
		t.Errorf("the log holds %d requests, and has dropped %d", len(requests), dropped)
	}
	if updates := table.apply(protocol.NetworkLoadingFinished{RequestID: "0"}, Request{}); len(updates) != 1 || updates[0].stage != Ended {
		t.Errorf("the end of the first request gives %v", updates)
	}
}

func TestAnActionDoesNotWaitForAPoll(t *testing.T) {
	monitor := newMonitor(&Traffic{}, nil)
	fetch := func(id, url string) Request {
		return Request{id: id, Method: "GET", URL: url, Type: "Fetch", Doc: &page.Document{}}
	}
	monitor.onRequest(Sent, fetch("1", "/poll?t=1700000001"))
	monitor.onRequest(Sent, fetch("2", "/poll?t=1700000002"))
	watch := monitor.Watch()
	monitor.onRequest(Sent, fetch("3", "/poll?t=1700000003"))
	monitor.onRequest(Sent, fetch("4", "/save"))
	if list := watch.List(); len(list) != 1 || list[0].URL != "/save" || watch.Deadline(nil).IsZero() {
		t.Fatalf("the action waits for %v", list)
	}
	saved := fetch("4", "/save")
	saved.Ended = true
	monitor.onRequest(Ended, saved)
	if !watch.Deadline(nil).IsZero() {
		t.Error("it still waits after its request has ended")
	}
}
