package chat

import (
	"encoding/json"
	"slices"
)

const changesBrief = `I edited the running page by hand, in deckhand's visual editor. ` +
	`Change the project's source code so that it gives the same result. ` +
	`Each element below has its values before and after, and its source file where the framework tells it; ` +
	`else search for its text and classes. ` +
	`An element with no changes is the one that I had selected. ` +
	`A "translate" stands for a drag: express that in the project's own layout. ` +
	`Follow the project's way of styling, skip what the code has already, and change nothing else. ` +
	`The page shows my edits until it is reloaded.`

// Changes are what the visual editor hands over.
type Changes struct {
	// Site is the page's origin.
	Site string `json:"site"`
	// Note is what the person wrote in the editor.
	Note   string          `json:"note,omitempty"`
	Report json.RawMessage `json:"report"`
}

// For returns the latest conversation to which the person has sent changes from that site, or nil.
func (s *Service) For(site string) *Conversation {
	headers, _ := s.List()
	for _, header := range headers {
		if slices.Contains(header.Sites, site) {
			c, _ := s.Get(header.ID) // one that cannot be read is as good as none
			return c
		}
	}
	return nil
}

// Offer keeps changes until the person sends them with a message. It replaces earlier ones, and nil drops them.
func (s *Service) Offer(changes *Changes) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.offered = changes
}

// Offered returns the changes that wait, or nil.
func (s *Service) Offered() *Changes {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.offered
}
