package browser

import (
	"strings"
)

// WebSchemes lists the schemes that the browser opens itself. Any other belongs to another app.
const WebSchemes = "http https about data blob file filesystem javascript view-source ws wss devtools " +
	"chrome chrome-error chrome-extension chrome-search chrome-untrusted edge brave"

// appLinkPolicy is the "policy" preference by which no link can raise the prompt for another app, or start one.
// Package prompt stops most such links before this does, since here they end on an error page.
func appLinkPolicy(options LaunchOptions) map[string][]string {
	// An administrator's list would take the place of ours, and our exceptions would then weaken it.
	if options.Headed || hasManagedPolicy("URLBlocklist") {
		return map[string][]string{}
	}
	var allowed []string
	for scheme := range strings.FieldsSeq(WebSchemes) {
		allowed = append(allowed, scheme+":*")
	}
	return map[string][]string{"url_blocklist": {"*"}, "url_allowlist": allowed}
}
