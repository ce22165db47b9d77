package ui_test

import (
	"fmt"
	"net/http"
	"testing"

	"github.com/deckhand/deckhand/internal/testkit"
)

func TestAnsweringAnAgent(t *testing.T) {
	t.Parallel()
	user, site := testkit.NewUser(t), testkit.Page(t, "open")
	site.HandleFunc("/wiki", func(w http.ResponseWriter, r *http.Request) {
		if _, password, _ := r.BasicAuth(); password != "made-up-word" {
			w.Header().Set("WWW-Authenticate", `Basic realm="wiki"`)
			w.WriteHeader(http.StatusUnauthorized)
		}
		fmt.Fprint(w, "<!doctype html><title>Inside</title>welcome")
	})
	ui := user.Chrome().UI()
	user.Try("goto", site.URL+"/wiki")
	done := make(chan testkit.Outcome)
	go func() { done <- user.Try("ask-person", "Sign in to the <b>wiki") }()
	ui.Sees("needs you", "Sign in to the <b>wiki", "You have control", "asks for a login")
	ui.Inspect("asking")
	ui.Fill("User name", "ann")
	ui.Fill("Password", "made-up-word")
	ui.Click("Sign in")
	ui.Sees("Inside")
	ui.Fill("Note for the agent", "read only, please")
	ui.Click("Done, hand back")
	testkit.Contains(t, (<-done).Out, "wrote: read only, please", "welcome")

	go func() { done <- user.Try("ask-person", "Delete it?") }()
	ui.Sees("Delete it?")
	ui.Click("Refuse")
	testkit.Contains(t, (<-done).Err, "the person refused")
}
