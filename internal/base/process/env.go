// Package process starts children that inherit no secrets and leave nothing behind.
package process

import (
	"slices"
	"strings"
)

// CleanEnv keeps the variables that a browser or the daemon needs. Agent programs pass their
// whole environment to MCP servers, API keys included.
func CleanEnv(environ []string) []string {
	names := strings.Fields(`PATH HOME USER LOGNAME SHELL LANG LANGUAGE TZ TMPDIR TEMP TMP
		HTTP_PROXY HTTPS_PROXY ALL_PROXY NO_PROXY SSL_CERT_FILE SSL_CERT_DIR HF_ENDPOINT LD_LIBRARY_PATH
		DBUS_SESSION_BUS_ADDRESS PULSE_SERVER GORACE GOCOVERDIR
		SYSTEMROOT SYSTEMDRIVE WINDIR COMSPEC PATHEXT USERPROFILE USERNAME HOMEDRIVE HOMEPATH APPDATA LOCALAPPDATA`)
	prefixes := []string{"LC_", "XDG_", "FONTCONFIG_", "CHROME_", "PROGRAM"}
	return slices.DeleteFunc(slices.Clone(environ), func(variable string) bool {
		name, _, _ := strings.Cut(strings.ToUpper(variable), "=")
		hasPrefix := func(prefix string) bool { return strings.HasPrefix(name, prefix) }
		return !slices.Contains(names, name) && !slices.ContainsFunc(prefixes, hasPrefix)
	})
}
