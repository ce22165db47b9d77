package prompt

import (
	"slices"

	"github.com/deckhand/deckhand/internal/driver/network"
	"github.com/deckhand/deckhand/internal/driver/page"
)

// WasForApp reports whether a new tab holds nothing but a link to another app. asked are its own prompts and its opener's.
func WasForApp(popup *page.Page, asked []Prompt) bool {
	isApp := func(p Prompt) bool { return p.Kind == App }
	return network.IsAppLink(popup.URL()) || popup.URL() == "about:blank" && slices.ContainsFunc(asked, isApp)
}

// WithClosedTab adds to an opener's prompts those of such a tab, which are dismissed by closing it.
func WithClosedTab(asked []Prompt, popup *page.Page, inPopup []Prompt) []Prompt {
	if network.IsAppLink(popup.URL()) {
		inPopup = []Prompt{{Kind: App, URL: popup.URL()}}
	}
	for _, p := range inPopup {
		p.Open = false
		if !slices.Contains(asked, p) {
			asked = append(asked, p)
		}
	}
	return asked
}
