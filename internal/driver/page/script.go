package page

import "github.com/deckhand/deckhand/internal/driver/page/injected"

// Sending the agent takes as long as loading a small page, so the browser keeps it for a tab's top documents.
// A page can name an element for any string, but for no symbol.
const (
	storedAgent      = "globalThis[Symbol.for('agent')]"
	startStoredAgent = "function(channel){return " + storedAgent + "?.(channel)}"
)

func storeAgentScript() string { return storedAgent + "=" + injected.Main }

func timerScript(channel string) string { return injected.Call(injected.Timers, channel) }
