package page

import (
	"embed"
	"maps"
	"regexp"
	"slices"
	"strings"
	"sync"
)

//go:embed js/*.js
var scripts embed.FS

// agentModules are in the order in which their top-level code must run.
const agentModules = `shield text dom box roles names shell lines identity hints labelling modal editors walker css selectors
	busy activity aim witness fields dropdown content table virtual scroll highlight origin describe locator inspect carry agent`

// bundle joins ES modules into one scope, so their top-level names must differ. It leaves out
// whole-line comments and indentation, which every new document would have to read.
func bundle(modules string) string {
	var out strings.Builder
	for name := range strings.FieldsSeq(modules) {
		source, err := scripts.ReadFile("js/" + name + ".js")
		if err != nil {
			panic(err)
		}
		for line := range strings.Lines(string(source)) {
			line = strings.TrimLeft(line, " ")
			isComment := strings.HasPrefix(line, "//") || strings.HasPrefix(line, "* ") || line == "*/\n" || line == "*\n" ||
				strings.HasPrefix(line, "/**") && (strings.HasSuffix(line, "*/\n") || !strings.Contains(line, "*/"))
			if !isComment && line != "\n" && !strings.HasPrefix(line, "import ") {
				out.WriteString(strings.TrimPrefix(line, "export "))
			}
		}
	}
	return out.String()
}

// shieldedMembers are those of nodes alone, by the start of their names; see js/shield.js.
const shieldedMembers = `localName nodeType getAttribute hasAttribute firstChild nextSibling childNodes parentNode parentElement
	firstElementChild nextElementSibling previousElementSibling childElementCount shadowRoot assignedSlot getRootNode ownerDocument isConnected
	checkVisibility getBoundingClientRect getAnimations matches closest contains querySelector className classList textContent`

func shield(source string) string {
	var pairs []string
	for name := range strings.FieldsSeq(shieldedMembers) {
		pairs = append(pairs, "."+name, ".$"+name)
	}
	// A range has a getBoundingClientRect of its own.
	source = strings.ReplaceAll(strings.NewReplacer(pairs...).Replace(source), "ange.$", "ange.")
	used := map[string]bool{}
	for _, member := range regexp.MustCompile(`\.\$\w+`).FindAllString(source, -1) {
		used[member[2:]] = true
	}
	return "defineShielded(['" + strings.Join(slices.Sorted(maps.Keys(used)), "','") + "']);\n" + source
}

var (
	agentSource = sync.OnceValue(func() string {
		return "function(channel){'use strict';\n" + shield(bundle(agentModules)) + "return install(channel)}"
	})
	timerSource = sync.OnceValue(func() string { return bundle("timers") })
)

// Sending the agent takes as long as loading a small page, so the browser keeps it for a tab's top documents.
// A page can name an element for any string, but for no symbol.
const (
	storedAgent      = "globalThis[Symbol.for('agent')]"
	startStoredAgent = "function(channel){return " + storedAgent + "?.(channel)}"
)

func storeAgentScript() string { return storedAgent + "=" + agentSource() }

func timerScript(channel string) string {
	return "(()=>{" + timerSource() + "trackTimers('" + channel + "')})()"
}
