package locator

import (
	"regexp"
	"slices"
	"strings"
	"unicode"
)

// kindOfRole groups the roles between which a redesign moves an element.
func kindOfRole(role string) string {
	switch role {
	case "textbox", "searchbox", "combobox", "spinbutton", "listbox", "slider":
		return "field"
	case "checkbox", "switch", "radio", "menuitemcheckbox", "menuitemradio":
		return "toggle"
	case "":
		return "text"
	}
	return "action"
}

func sameKind(a, b string) bool {
	return kindOfRole(a) == kindOfRole(b) || a+b == "clickable"
}

func foldName(name string) string {
	return strings.Trim(strings.ToLower(strings.Join(strings.Fields(name), " ")), " *:：….")
}

func holdsText(texts []string, text string) bool {
	return slices.ContainsFunc(texts, func(other string) bool { return foldName(other) == foldName(text) })
}

func withoutDigits(name string) string {
	return strings.Join(strings.FieldsFunc(foldName(name), func(r rune) bool { return !unicode.IsLetter(r) }), " ")
}

func wordsOf(name string) []string {
	return regexp.MustCompile(`\p{Han}|[^\p{Han}\p{P}\p{S}\p{Z}\s]+`).FindAllString(strings.ToLower(name), -1)
}

// resembles reports whether two names share at least half of their words.
func resembles(a, b string) bool {
	first, second := wordsOf(a), wordsOf(b)
	shared := len(slices.DeleteFunc(slices.Clone(first), func(word string) bool { return !slices.Contains(second, word) }))
	return shared > 0 && 4*shared >= len(first)+len(second)
}

// A control that has turned into its opposite is the same element, and the wrong thing to press.
const opposites = "add/remove on/off in/out enable/disable start/stop open/close reopen/close " +
	"show/hide play/pause join/leave accept/reject accept/decline allow/block approve/reject next/previous"

func opposes(a, b string) bool {
	first, second, pairs := wordsOf(a), wordsOf(b), strings.Fields(opposites)
	for _, was := range first {
		for _, now := range second {
			swapped := !slices.Contains(second, was) && !slices.Contains(first, now)
			negated := slices.ContainsFunc([]string{"un", "de", "dis"}, func(not string) bool {
				return now == not+was || was == not+now
			})
			isPair := slices.Contains(pairs, was+"/"+now) || slices.Contains(pairs, now+"/"+was)
			if swapped && (negated || isPair) {
				return true
			}
		}
	}
	isNew := func(word string) bool { return hasWord(b, word) && !hasWord(a, word) }
	return slices.ContainsFunc(strings.Fields(harmfulWords+" not all publish 全部 发布"), isNew) || hasWord(a, "取消") != hasWord(b, "取消")
}

const harmfulWords = "delete remove cancel refund revoke discard erase destroy terminate reset ban 删除 移除 取消 退款 撤销 清空 注销"

func hasWord(name, word string) bool {
	return strings.Contains(" "+strings.Join(wordsOf(name), " ")+" ", " "+strings.Join(wordsOf(word), " ")+" ")
}

func isHarmful(name string) bool {
	return slices.ContainsFunc(strings.Fields(harmfulWords), func(word string) bool { return hasWord(name, word) })
}

// saysLittle reports whether a control's name leaves it to the heading to say what it acts on.
func saysLittle(name string) bool {
	return len(strings.Fields(name)) == 1 && len(wordsOf(name)) <= 2 || isHarmful(name)
}

// withoutSerials masks the parts of a path that look like an id or a build's hash.
func withoutSerials(path string) string {
	return regexp.MustCompile(`[[:alnum:]]+`).ReplaceAllStringFunc(path, func(run string) string {
		if hasDigit(run) && (len(run) > 7 || !hasLetter(run)) {
			return "*"
		}
		return run
	})
}
