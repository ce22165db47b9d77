package reply

import (
	"strings"

	"github.com/deckhand/deckhand/internal/base/redact"
	"github.com/deckhand/deckhand/internal/base/textfmt"
	"github.com/deckhand/deckhand/internal/driver/prompt"
)

// prompts says what the page asked the browser for.
func prompts(asked []prompt.Prompt) (events []string) {
	for _, p := range asked {
		// The query may hold a token.
		address, _, _ := strings.Cut(redact.Credentials(p.URL), "?")
		address = textfmt.Quote(textfmt.Shorten(address, 80))
		switch wish := wishOf(p.Kind); {
		case p.Kind == prompt.App && p.Open:
			events = append(events, "the page asked to open "+address+" in another app; "+
				"if the browser shows a prompt, the tab takes no input until a person closes it")
		case p.Kind == prompt.App:
			events = append(events, "the page asked to open "+address+" in another app (dismissed)")
		case p.Kind == prompt.Login:
			events = append(events, address+" asked for HTTP authentication (dismissed), "+
				"which a person can store with `deckhand secret set --username`")
		case p.Kind == prompt.Save:
			events = append(events, "the page asked where to save a file; what it writes will be a download")
		case wish != "":
			events = append(events, "the page asked "+wish+" (dismissed)")
		}
	}
	return events
}

func wishOf(kind prompt.Kind) string {
	return map[prompt.Kind]string{
		prompt.Passkey:       "for a passkey",
		prompt.NewPasskey:    "to create a passkey",
		prompt.Identity:      "to sign in with an account from another site",
		prompt.Screen:        "to share the screen",
		prompt.Payment:       "for the browser's payment sheet",
		prompt.Share:         "to share with another app",
		prompt.Color:         "to pick a colour from the screen",
		prompt.Device:        "to connect to a device",
		prompt.Print:         "to print",
		prompt.Location:      "for your location",
		prompt.Notifications: "to show notifications",
		prompt.Camera:        "for the camera",
		prompt.Microphone:    "for the microphone",
		prompt.Clipboard:     "to read the clipboard",
		prompt.MIDI:          "for MIDI devices",
	}[kind]
}
