package userscript

import (
	"cmp"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
)

// A header holds each key's values, without the key's @.
type header map[string][]string

// splitHeader reads the block between ==UserScript== or ==UserStyle== and its end, and returns the source without it.
func splitHeader(source string) (h header, rest string) {
	from, at := 0, 0
	for whole := range strings.Lines(source) {
		line := strings.TrimSpace(strings.TrimLeft(whole, " \t/*"))
		switch {
		case strings.HasPrefix(line, "==UserS") && h == nil:
			h, from = header{}, at
		case h == nil:
		case strings.HasPrefix(line, "==/UserS"):
			// A comment that goes on beyond the header's own lines must stay whole.
			block := source[from : at+len(whole)]
			if strings.HasPrefix(block, "//") || strings.HasPrefix(block, "/*") && strings.HasSuffix(line, "*/") {
				return h, source[:from] + source[at+len(whole):]
			}
			return h, source
		case strings.HasPrefix(line, "@"):
			key := strings.Fields(line)[0]
			h[key[1:]] = append(h[key[1:]], strings.ReplaceAll(strings.TrimSpace(line[len(key):]), `*\/`, "*/"))
		}
		at += len(whole)
	}
	return nil, source
}

func (h header) keys() []string { return slices.Sorted(maps.Keys(h)) }

func (h header) first(key string) string {
	if len(h[key]) == 0 {
		return ""
	}
	return h[key][0]
}

func (s *Script) takeHeader(h header) (warnings []string) {
	s.Name, s.Description = cmp.Or(h.first("name"), s.Name), cmp.Or(h.first("description"), s.Description)
	if h["match"] != nil || h["include"] != nil {
		s.Matches, s.Includes, s.Excludes = h["match"], h["include"], nil
		warnings = s.repairMatches()
	}
	if excludes := slices.Concat(h["exclude"], h["exclude-match"]); excludes != nil {
		s.Excludes = excludes
	}
	s.RunAt = cmp.Or(map[string]string{
		"document-start": "document_start",
		"document-body":  "document_end",
		"document-end":   "document_end",
		"document-idle":  "document_idle",
	}[h.first("run-at")], s.RunAt)
	if h.first("grant") == "none" {
		s.World = Main // as Tampermonkey runs it
	}
	s.World = cmp.Or(map[string]string{"page": Main, "content": Isolated}[h.first("inject-into")], s.World)
	s.AllFrames = s.AllFrames && h["noframes"] == nil
	if grants := slices.DeleteFunc(h["grant"], func(grant string) bool { return grant == "none" }); len(grants) > 0 {
		warnings = append(warnings, fmt.Sprintf("there is no GM API, so the script does not get %.200q", strings.Join(grants, ", ")))
	}
	if h["require"] != nil || h["resource"] != nil {
		warnings = append(warnings, "@require and @resource are not loaded; put that code in the script")
	}
	return warnings
}

// repairMatches takes what other managers take in a header: a site with no path, and patterns for pages that deckhand
// does not reach, if the script has others.
func (s *Script) repairMatches() (warnings []string) {
	var kept []string
	for _, text := range s.Matches {
		if _, err := Pattern(text); err == nil {
			kept = append(kept, text)
		} else if _, err := Pattern(text + "/"); err == nil {
			kept = append(kept, text+"/")
		} else {
			const format = "@match %.200q is left out, since it is no match pattern for http or https pages"
			warnings = append(warnings, fmt.Sprintf(format, text))
		}
	}
	if kept == nil && s.Includes == nil {
		return nil
	}
	s.Matches = kept
	return warnings
}

// kindOf takes for CSS what begins with a rule, and does not read as JavaScript up to there.
func kindOf(source string) string {
	text := strings.TrimSpace(regexp.MustCompile(`(?m)^\s*//[^\n]*|(?s)/\*.*?\*/`).ReplaceAllString(source, ""))
	selectors, block, _ := strings.Cut(regexp.MustCompile(`\[[^\]]*\]`).ReplaceAllString(text, ""), "{")
	asScript := regexp.MustCompile("[=;'\"`]|^[(!]|(^|[\\s,])[\\w.$]+\\s*\\(|^(async|class|do|function|try|return|import|export|throw)\\b")
	asRules := regexp.MustCompile(`^\s*([-\w]+\s*:|[&}])`)
	startsWithRule := selectors != "" && !asScript.MatchString(selectors) && asRules.MatchString(block)
	if strings.HasPrefix(text, "@") || strings.HasSuffix(text, "}") && startsWithRule {
		return CSS
	}
	return JS
}
