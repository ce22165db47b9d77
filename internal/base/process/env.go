// Package process starts children that inherit no secrets and leave nothing behind.
package process

import (
	"runtime"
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

// DaemonEnv is [CleanEnv] with the system's own values for what is missing. Some agent programs strip
// the environment, and the daemon that one of them starts serves all the others too.
func DaemonEnv(environ []string) []string { return CleanEnv(Complete(environ, systemEnv()...)) }

// Complete adds the defaults that env lacks. The folders of a default PATH go after those of env's.
func Complete(env []string, defaults ...string) []string {
	return complete(runtime.GOOS, env, defaults)
}

func complete(system string, env, defaults []string) []string {
	separator, same := ":", func(a, b string) bool { return a == b }
	if system == "windows" {
		separator, same = ";", strings.EqualFold
	}
	env = slices.Clone(env)
	for _, variable := range defaults {
		name, value, _ := strings.Cut(variable, "=")
		at := -1
		for i, given := range env { // the last of a name is the one that counts
			if other, _, _ := strings.Cut(given, "="); same(other, name) {
				at = i
			}
		}
		if at < 0 {
			env = append(env, variable)
		} else if same(name, "PATH") {
			spelt, list, _ := strings.Cut(env[at], "=")
			folders := strings.FieldsFunc(list, func(r rune) bool { return string(r) == separator })
			more := slices.DeleteFunc(strings.Split(value, separator), func(folder string) bool { return slices.Contains(folders, folder) })
			env[at] = spelt + "=" + strings.Join(append(folders, more...), separator)
		}
	}
	return env
}
