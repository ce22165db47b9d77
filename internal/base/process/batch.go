package process

import (
	"errors"
	"path"
	"regexp"
	"strings"
)

// isBatchFile reports whether the system runs a program through cmd.exe, as Windows does those that npm installs.
func isBatchFile(system, program string) bool {
	extension := strings.ToLower(path.Ext(program))
	return system == "windows" && (extension == ".cmd" || extension == ".bat")
}

// batchLine is the command line that gives a batch file these arguments, and lets cmd.exe act on none of their text.
func batchLine(program string, args []string) (string, error) {
	// The program behind the file takes backslashes as escapes only before a quote.
	beforeQuote := regexp.MustCompile(`(\\*)("|$)`)
	words := make([]string, 0, 1+len(args))
	for _, word := range append([]string{program}, args...) {
		if strings.ContainsAny(word, "\r\n\x00") {
			return "", errors.New("a .cmd file cannot be given an argument with a line break")
		}
		word = beforeQuote.ReplaceAllString(word, "$1$1$2$2")
		// cmd.exe has no escape for % on a command line. An empty substring of a variable keeps it from finding a name.
		words = append(words, `"`+strings.ReplaceAll(word, "%", "%%cd:~,%")+`"`)
	}
	return `cmd.exe /d /e:on /v:off /s /c "` + strings.Join(words, " ") + `"`, nil
}
