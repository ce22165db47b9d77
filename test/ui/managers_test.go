package ui_test

import (
	"testing"

	"github.com/deckhand/deckhand/internal/search/searchtest"
	"github.com/deckhand/deckhand/internal/testkit"
)

func TestManagers(t *testing.T) {
	t.Parallel()
	hub := searchtest.NewHub(t, searchtest.Tiny().Files())
	user, site := testkit.NewUser(t, "HF_ENDPOINT="+hub.URL, "DECKHAND_SEARCH_MODEL=acme/tiny"), shop(t)
	user.Run("goto", site.URL)
	ui := user.Chrome().UI()
	ui.Click("Managers")
	ui.Click("Search")
	ui.Fill("What the page is about", "harbour supplies")
	ui.Press("Enter")
	ui.Sees("Harbour <b>Supplies", "Not downloaded", "keywords only")
	ui.Inspect("search")
	ui.Click("Download the model")
	ui.Sees("Ready")
}
