package browser_test

import (
	"testing"

	"github.com/deckhand/deckhand/internal/testkit"
)

// These lean hardest on what the extension does in other ways.
func TestSomeCasesThroughTheExtension(t *testing.T) {
	playThroughExtension(t, []string{"dialog-confirm-prompt",
		"frame-cross-site", "hover-menu", "http-error-and-download", "link-to-nowhere", "new-tab", "pdf-link", "upload-chooser",
		"file-picker-api"})
}

// playThroughExtension plays each case in a background tab of one browser, whose own tab must stay in front.
func playThroughExtension(t *testing.T, names []string) {
	t.Parallel()
	user := testkit.NewUser(t, "DECKHAND_FILE_ROOTS="+casesRoot(t))
	chrome := user.Chrome()
	persons := chrome.Open(testkit.Page(t, "<h1>The person's page</h1>").URL)
	t.Cleanup(func() { persons.Await(`document.visibilityState === 'visible'`) })
	for _, name := range names {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			playCase(t, user.In(t).Agent("--cdp", "extension"), name)
		})
	}
}
