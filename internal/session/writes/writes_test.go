package writes

import (
	"context"
	"log/slog"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/deckhand/deckhand/internal/base/clock"
	"github.com/deckhand/deckhand/internal/base/config"
	"github.com/deckhand/deckhand/internal/base/errcode"
	"github.com/deckhand/deckhand/internal/base/redact"
	"github.com/deckhand/deckhand/internal/base/store"
	"github.com/deckhand/deckhand/internal/command"
	"github.com/deckhand/deckhand/internal/driver/network"
)

func TestOnlyAGraphQLQueryIsARead(t *testing.T) {
	for body, isRead := range map[string]bool{
		`{"query":"{ me { name } }"}`: true,
		`{"query":"query Q($a: In = {b: \"}mutation\"}) { x(a: $a) { ...F } } # mutation\nfragment F on X { y }","variables":{}}`: true,
		`[{"query":"query { a }"},{"query":"{ mutation }"}]`:                                                                      true,
		`{"query":"mutation { drop }"}`:                                     false,
		`{"query":"query A { a } mutation B { b }","operationName":"B"}`:    false,
		`[{"query":"{ a }"},{"query":"mutation { b }"}]`:                    false,
		`{"query":"mutation { b }","query":"{ a }"}`:                        false,
		`{"query":"{ a }","Query":"mutation { b }"}`:                        false,
		`{"query":"{ a(s: \"\"\" \" { \"\"\") } mutation { b(s: \"}\") }"}`: false,
		`{"query":"subscription { a }"}`:                                    false,
		`{"extensions":{"persistedQuery":{"sha256Hash":"ab"}}}`:             false,
		`{"query":"kettles"}`:                                               false,
	} {
		got := classify(network.Outgoing{Method: "POST", URL: "https://shop.example/graphql", PostData: body})
		if (got.kind == Visit) != isRead {
			t.Errorf("%s is a %s", body, got.kind)
		}
	}
	for _, address := range []string{"https://shop.example/delete", "https://shop.example/graphql?query=mutation%7Bb%7D"} {
		if classify(network.Outgoing{Method: "POST", URL: address, PostData: `{"query":"{ a }"}`}).kind != Request {
			t.Errorf("%s is taken for a read", address)
		}
	}
}

func TestWhatAnAnswerCovers(t *testing.T) {
	request := func(line string) write {
		method, address, _ := strings.Cut(line, " ")
		address, body, _ := strings.Cut(address, " ")
		return classify(network.Outgoing{Method: method, URL: "https://" + address, PostData: body})
	}
	for _, c := range []struct {
		asked  string
		answer Answer
		later  string
		covers bool
	}{
		{"POST shop.example/a", Yes, "POST shop.example/a", false},
		{"POST shop.example/a/1/2?x", ForKind, "POST shop.example/a/3/4?y", true},
		{"POST shop.example/a/1", ForKind, "DELETE shop.example/a/1", false},
		{"POST shop.example/a/1", ForKind, "POST shop.example/a/delete", false},
		{`POST a.example/gql {"query":"mutation{add(n:1)}"}`, ForKind, `POST a.example/gql {"query":"mutation{add(n:2)}"}`, true},
		{`POST a.example/gql {"query":"mutation{add(n:1)}"}`, ForKind, `POST a.example/gql {"query":"mutation{drop(n:1)}"}`, false},
		{"POST shop.example/a", ForSite, "DELETE api.shop.example/b", true},
		{"POST shop.example/a", ForSite, "POST shop.example:8443/a", false},
		{"GET shop.example/", Yes, "GET www.shop.example/b", true},
		{"GET shop.example/", ForSite, "POST shop.example/b", false},
		{"GET ann.github.io/", Yes, "GET bob.github.io/", false},
	} {
		var grants Grants
		grants.add(request(c.asked), c.answer)
		if grants.covers(request(c.later)) != c.covers {
			t.Errorf("%+v does not hold", c)
		}
	}
}

func TestAQuestionShowsTheBody(t *testing.T) {
	request := network.Outgoing{
		Method: "POST", URL: "https://shop.example/pay?token=abcdef",
		PostData: `{"to":"ann\u200b","to":"bob\nby=ann","card":{"password":"made-up"},"items":[{"n":2}],"tags":[]}`,
	}
	got := describeRequest(classify(request), request, false, new(redact.Redactor)).Details()
	wanted := "POST shop.example/pay?token=***\nto=ann\\u200b\nto=bob\n  | by=ann\ncard.password=***\nitems.0.n=2\ntags=[]"
	if got != wanted {
		t.Errorf("the question is\n%s", got)
	}
}

func TestAQuestionMasksAShortPassword(t *testing.T) {
	var redactor redact.Redactor
	redactor.AddPassword("kettle")
	request := network.Outgoing{Method: "POST", URL: "https://shop.example/in", PostData: `{"user":"ann","p":"kettle"}`}
	if got := describeRequest(classify(request), request, false, &redactor).Line(); got != "POST shop.example/in; user=ann; p=***" {
		t.Errorf("the question is %s", got)
	}
}

func TestAnOverrideHidesNoMethod(t *testing.T) {
	plain := network.Outgoing{Method: "POST", URL: "https://shop.example/a"}
	request := network.Outgoing{Method: "DELETE", URL: plain.URL, Headers: map[string]string{"X-HTTP-Method-Override": "POST"}}
	var grants Grants
	grants.add(classify(plain), ForKind)
	if w := classify(request); grants.covers(w) || w.method != "DELETE as POST" {
		t.Errorf("it passes for %s", w.method)
	}
}

func TestAQuestionStopsTimeoutsUntilItsOwn(t *testing.T) {
	t.Setenv("PATH", "") // no desktop notification
	synctest.Test(t, func(t *testing.T) {
		questions := &Questions{Home: store.Home(t.TempDir()), Logger: slog.New(slog.DiscardHandler)}
		guard := &Guard{Questions: questions, Grants: &Grants{}, Redactor: &redact.Redactor{}}
		call := &command.Call{Command: &command.Command{Spec: command.Spec{Toolset: "browser"}}, Client: &command.Client{}}
		call.Redactor = guard.Redactor
		began := time.Now()
		ctx, cancel := clock.WithTimeout(clock.WithPause(t.Context()), time.Minute, nil)
		defer cancel()
		ctx, held := guard.Begin(ctx, call, Policy{Mode: config.WritesAsk})
		refusal := ConfirmRequest(ctx, network.Outgoing{Method: "POST", URL: "https://shop.example/pay"})
		err := held.End()
		if refusal == nil || errcode.Of(err) != errcode.SecurityDeny || !strings.Contains(err.Error(), "nothing was sent") {
			t.Error(refusal, err)
		}
		derived, stop := context.WithCancel(ctx)
		defer stop()
		<-derived.Done()
		if took := time.Since(began); took != AnswerTimeout+time.Minute || errcode.Of(derived.Err()) != errcode.Timeout {
			t.Errorf("the call ended after %s, with %v", took, derived.Err())
		}
	})
}
