package ui_test

import (
	"testing"

	"github.com/deckhand/deckhand/internal/feature/search/searchtest"
	"github.com/deckhand/deckhand/internal/testkit"
)

func TestManagers(t *testing.T) {
	t.Parallel()
	hub := searchtest.NewHub(t, searchtest.Tiny().Files())
	user, site := testkit.NewUser(t, "HF_ENDPOINT="+hub.URL, "DECKHAND_SEARCH_MODEL=acme/tiny"), shop(t)
	user.Run("goto", site.URL)
	ui := user.Chrome().UI()
	ui.Click("Managers")
	ui.Click("New userscript")
	ui.Fill("Name", "Hide the gift wrap")
	ui.Fill("JavaScript or CSS", "body > button { display: none }")
	ui.Fill("Pages", "http://127.0.0.1/*")
	ui.Inspect("userscript-editor")
	ui.Click("Save")
	ui.Sees("CSS · http://127.0.0.1/*")
	ui.Dismiss()
	ui.Inspect("userscripts")
	testkit.Lacks(t, user.Run("refresh && snapshot"), "Gift wrap")
	ui.Click("Turn off")
	ui.Place("Turn on")
	testkit.Contains(t, user.Run("refresh && snapshot"), "Gift wrap")

	ui.Click("Markers")
	ui.Click("Mark an element")
	ui.Fill("Name", "Wrapper")
	ui.Click("Pick it")
	pick(t, ui, giftButton)
	ui.Click("Check on the page")
	ui.Sees("Wrapper", "1 on the page")
	ui.Inspect("markers")
	ui.Click("Edit Wrapper")
	ui.Fill("Name", "Present")
	ui.Click("Save")
	ui.Place("Edit Present")
	user.Run("click", "Present")
	site.Expect("wrapped up")

	ui.Click("Search")
	ui.Fill("What the page is about", "harbour supplies")
	ui.Press("Enter")
	ui.Sees("Harbour <b>Supplies", "Not downloaded", "keywords only")
	ui.Inspect("search")
	ui.Click("Download the model")
	ui.Sees("Ready")
}
