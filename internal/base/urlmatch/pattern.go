package urlmatch

import (
	"regexp"
	"strings"
)

// Matches reports whether an address holds pattern, or fits it as a whole if it has a *.
func Matches(pattern, address string) bool {
	if !strings.Contains(pattern, "*") {
		return strings.Contains(address, pattern)
	}
	expression := strings.ReplaceAll(regexp.QuoteMeta(strings.ToValidUTF8(pattern, "")), `\*`, ".*")
	return regexp.MustCompile("^" + expression + "$").MatchString(address)
}
