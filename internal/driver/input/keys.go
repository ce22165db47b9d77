package input

import (
	"cmp"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/deckhand/deckhand/internal/base/errcode"
	"github.com/deckhand/deckhand/internal/base/spelling"
	"github.com/deckhand/deckhand/internal/base/textfmt"
)

// Modifiers are the keys that are held, as CDP's bits.
type Modifiers int

// The modifiers.
const (
	Alt Modifiers = 1 << iota
	Control
	Meta
	Shift
)

// A key is one of a US keyboard.
type key struct {
	name, code string
	keyCode    int // the Windows virtual key code, which pages read as keyCode
	text       string
	location   int
	modifier   Modifiers // the bit that it sets while it is down
	shifted    bool      // it is typed with Shift
}

const (
	namedKeys = `Backspace:8 Tab:9 Enter:13 Pause:19 CapsLock:20 Escape:27 PageUp:33 PageDown:34 End:35 Home:36 ArrowLeft:37
		ArrowUp:38 ArrowRight:39 ArrowDown:40 PrintScreen:44 Insert:45 Delete:46 ContextMenu:93 NumLock:144 ScrollLock:145`
	// The punctuation keys: what each types without and with Shift, its code and its keyCode.
	plainMarks, shiftedMarks = ";=,-./`[\\]'", `:+<_>?~{|}"`
	markCodes                = "Semicolon Equal Comma Minus Period Slash Backquote BracketLeft Backslash BracketRight Quote"
	shiftedDigits            = ")!@#$%^&*("
)

func markKey(i int) key {
	keyCode := 186 + i
	if i > 6 {
		keyCode = 219 + i - 7
	}
	return key{code: strings.Fields(markCodes)[i], keyCode: keyCode}
}

// keyTyping returns the key that types a character. One that no key types gets no code.
func keyTyping(r rune) key {
	var k key
	upper := unicode.ToUpper(r)
	switch {
	case r == '\n':
		return key{name: "Enter", code: "Enter", keyCode: 13, text: "\r"}
	case r == ' ':
		k = key{code: "Space", keyCode: ' '}
	case r < utf8.RuneSelf && unicode.IsLetter(r):
		k = key{code: "Key" + string(upper), keyCode: int(upper), shifted: r == upper}
	case r >= '0' && r <= '9':
		k = key{code: "Digit" + string(r), keyCode: int(r)}
	case strings.ContainsRune(shiftedDigits, r):
		k = keyTyping('0' + rune(strings.IndexRune(shiftedDigits, r)))
		k.shifted = true
	case strings.ContainsRune(plainMarks, r):
		k = markKey(strings.IndexRune(plainMarks, r))
	case strings.ContainsRune(shiftedMarks, r):
		k = markKey(strings.IndexRune(shiftedMarks, r))
		k.shifted = true
	}
	k.name, k.text = string(r), string(r)
	return k
}

// withShiftDown is what the key gives while Shift is held.
func (k key) withShiftDown() key {
	switch i := strings.Index(plainMarks, k.name); {
	case k.shifted || len(k.name) != 1:
		return k
	case i >= 0:
		return keyTyping(rune(shiftedMarks[i]))
	case strings.HasPrefix(k.code, "Digit"):
		return keyTyping(rune(shiftedDigits[k.name[0]-'0']))
	}
	return keyTyping(unicode.ToUpper(rune(k.name[0])))
}

func keyNamed(name string) (key, bool) {
	if r, size := utf8.DecodeRuneInString(name); size == len(name) && size > 0 && (r == '\n' || !unicode.IsControl(r)) {
		return keyTyping(r), true
	}
	aliases := map[string]string{
		"ctrl": "control", "cmd": "meta", "command": "meta", "option": "alt", "esc": "escape", "del": "delete", "return": "enter",
		"up": "arrowup", "down": "arrowdown", "left": "arrowleft", "right": "arrowright",
		"controlormeta": strings.ToLower(shortcutModifier()),
	}
	lower := cmp.Or(aliases[strings.ToLower(name)], strings.ToLower(name))
	for _, k := range allKeys() {
		if lower == strings.ToLower(k.code) || k.modifier != 0 && lower == strings.ToLower(k.name) {
			return k, true
		}
	}
	return key{}, false
}

func allKeys() []key {
	keys := []key{keyTyping('\n')}
	for entry := range strings.FieldsSeq(namedKeys) {
		name, digits, _ := strings.Cut(entry, ":")
		keyCode, _ := strconv.Atoi(digits)
		keys = append(keys, key{name: name, code: name, keyCode: keyCode})
	}
	for n := 1; n <= 12; n++ {
		keys = append(keys, key{name: "F" + strconv.Itoa(n), code: "F" + strconv.Itoa(n), keyCode: 111 + n})
	}
	for i, name := range []string{"Alt", "Control", "Meta", "Shift"} {
		for side, suffix := range []string{"Left", "Right"} {
			keyCode := []int{18, 17, 91, 16}[i]
			keys = append(keys, key{name: name, code: name + suffix, keyCode: keyCode, location: side + 1, modifier: 1 << i})
		}
	}
	for _, r := range " abcdefghijklmnopqrstuvwxyz0123456789" + plainMarks {
		keys = append(keys, keyTyping(r))
	}
	return keys
}

func shortcutModifier() string {
	if runtime.GOOS == "darwin" {
		return "Meta"
	}
	return "Control"
}

// A Chord is keys that go down in order, and come up in reverse.
type Chord []key

// EndsWithEnter reports whether the last key is Enter.
func (c Chord) EndsWithEnter() bool { return c[len(c)-1].code == "Enter" }

// IsSpace reports whether it is the space bar alone, which presses a button that has the focus.
func (c Chord) IsSpace() bool { return len(c) == 1 && c[0].code == "Space" }

// ParseChord reads a key name, a character, or several joined by +.
func ParseChord(text string) (Chord, error) {
	names := strings.Split(text, "+")
	if text == "+" || strings.HasSuffix(text, "++") {
		names = append(names[:len(names)-2], "+")
	}
	var chord Chord
	for _, name := range names {
		if name != " " {
			name = strings.TrimSpace(name)
		}
		k, known := keyNamed(name)
		if !known {
			return nil, unknownKey(name)
		}
		chord = append(chord, k)
	}
	return chord, nil
}

func unknownKey(name string) error {
	codes := []string{"Control", "Shift", "Alt", "Meta"}
	for _, k := range allKeys() {
		codes = append(codes, k.code)
	}
	if nearest := spelling.Nearest(name, codes); nearest != "" {
		return errcode.Invalid("there is no key %q; did you mean %q?", textfmt.Shorten(name, 30), nearest)
	}
	return errcode.Suggest(errcode.UseFillForText,
		errcode.Invalid("that is no key; give one character, a name such as Enter or ArrowDown, or a chord such as Control+a"))
}

// ParseModifiers reads key names.
func ParseModifiers(names []string) (bits Modifiers, err error) {
	for _, name := range names {
		k, _ := keyNamed(name)
		if k.modifier == 0 {
			return 0, errcode.Invalid("%q is no modifier; choose from Alt, Control, Meta and Shift", name)
		}
		bits |= k.modifier
	}
	return bits, nil
}

// editingCommands are what macOS leaves to its menus, which our keys never reach.
func editingCommands(code string, modifiers Modifiers) []string {
	at := slices.Index([]string{"KeyA", "KeyC", "KeyV", "KeyX", "KeyZ"}, code)
	if runtime.GOOS != "darwin" || at < 0 || modifiers != Meta {
		return nil
	}
	return []string{"selectAll", "copy", "paste", "cut", "undo"}[at : at+1]
}
