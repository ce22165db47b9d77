package redact

import (
	"encoding/base64"
	"regexp"
	"strings"
	"sync"
)

// A shorter cookie is a setting, and would mask ordinary words.
const minCredential = 12

type contentCompiled struct{ member, part, tag, tagValue, jwt *regexp.Regexp }

var contentPatterns = sync.OnceValue(func() contentCompiled {
	const name = `(?:` + sensitiveWords + `)[\w\]-]*`
	return contentCompiled{
		member:   regexp.MustCompile(`(?i)(` + name + `["']?\s?[:=]\s?)(?:(")(?:[^"\\\n]|\\.)+|(')(?:[^'\\\n]|\\.)+)`),
		part:     regexp.MustCompile(`(?i)(form-data; name="[^"]*` + name + `"\r\n\r\n)[^\r]+`),
		tag:      regexp.MustCompile(`(?i)<(?:input|meta)\s[^<>]*>`),
		tagValue: regexp.MustCompile(`(?i)(\s(?:value|content)=)(?:(")[^"]+|(')[^']+|[^\s"'>]+)`),
		jwt:      regexp.MustCompile(`\beyJ[\w-]{8,}\.[\w-]{8,}\.[\w-]*`),
	}
})

// Content is [Credentials] for what a page or a server wrote. It also finds those in a script's
// objects, JSON that was cut short, a multipart form and HTML's fields, and signed tokens anywhere.
func Content(text string) string {
	p := contentPatterns()
	text = Credentials(text)
	if strings.Contains(text, "eyJ") {
		text = p.jwt.ReplaceAllString(text, Mask)
	}
	if strings.Contains(text, "form-data;") {
		text = p.part.ReplaceAllString(text, "${1}"+Mask)
	}
	text = p.tag.ReplaceAllStringFunc(text, func(tag string) string {
		if !IsSensitive(p.tagValue.ReplaceAllString(tag, "")) {
			return tag
		}
		return p.tagValue.ReplaceAllString(tag, "${1}${2}${3}"+Mask)
	})
	if !strings.ContainsAny(text, `"'`) {
		return text
	}
	return p.member.ReplaceAllString(text, "${1}${2}${3}"+Mask)
}

// maskBasic leaves prose such as "Basic information" alone: a credential is a name and a password in base64.
func maskBasic(words string) string {
	scheme, value, _ := strings.Cut(words, " ")
	decoded, err := base64.RawStdEncoding.DecodeString(strings.TrimRight(value, "=."))
	if err != nil || !strings.Contains(string(decoded), ":") {
		return words
	}
	return scheme + " " + Mask
}

// AddCookies masks the values in a Cookie header, wherever else they appear.
func (r *Redactor) AddCookies(header string) {
	var values []string
	for cookie := range strings.SplitSeq(header, ";") {
		name, value, _ := strings.Cut(strings.TrimSpace(cookie), "=")
		if len(value) >= minCredential || len(value) >= minCredential/2 && IsSensitive(name) {
			values = append(values, value)
		} else if value != "" && IsSensitive(name) {
			values = append(values, name+"="+value)
		}
	}
	r.Add(values...)
}

// AddHeaders masks the credentials that these headers carry, wherever else they appear.
func (r *Redactor) AddHeaders(headers map[string]string) {
	for name, value := range headers {
		switch words := strings.Fields(value); {
		case strings.EqualFold(name, "cookie"):
			r.AddCookies(value)
		case IsSensitive(name) && len(words) > 0 && len(words[len(words)-1]) >= minCredential:
			r.Add(words[len(words)-1])
		}
	}
}
