package input

import (
	"context"
	"slices"
	"time"
	"unicode"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/deckhand/deckhand/internal/base/clock"
	"github.com/deckhand/deckhand/internal/driver/cdp"
	"github.com/deckhand/deckhand/internal/driver/cdp/protocol"
)

// A Keyboard sends keys to a tab.
type Keyboard struct{ Session *cdp.Session }

// PressChord presses the keys in order, and releases them in reverse.
func (b Keyboard) PressChord(ctx context.Context, chord Chord, hold time.Duration) []*cdp.Pending {
	return b.PressAround(chord, func([]*cdp.Pending) {
		if hold > 0 {
			_ = clock.Sleep(ctx, hold) // the keys are released either way
		}
	})
}

// Press presses a chord whose name is a constant of ours.
func (b Keyboard) Press(name string) []*cdp.Pending {
	chord, err := ParseChord(name)
	if err != nil {
		panic(err)
	}
	return b.PressAround(chord, func([]*cdp.Pending) {})
}

// TypeRune presses a key that types a character. One that no keyboard types, such as an emoji or a tab, is inserted.
func (b Keyboard) TypeRune(r rune) []*cdp.Pending {
	if utf16.RuneLen(r) != 1 || r != '\n' && unicode.IsControl(r) {
		return b.InsertWithKey(string(r))
	}
	return b.PressAround(Chord{keyTyping(r)}, func([]*cdp.Pending) {})
}

// InsertText puts text at the caret, with no key events.
func (b Keyboard) InsertText(text string) *cdp.Pending {
	return protocol.InputInsertText{Text: text}.Send(b.Session)
}

// InsertWithKey inserts text between the keydown and keyup of its last character, for which suggestions and counters listen.
// A key that could be a command, such as Enter, is sent as an input method's.
func (b Keyboard) InsertWithKey(text string) []*cdp.Pending {
	const imeKeyCode = 229
	last, _ := utf8.DecodeLastRuneInString(text)
	k := keyTyping(last)
	if k.code == "" || !unicode.IsLetter(last) && !unicode.IsDigit(last) {
		k = key{name: "Unidentified", keyCode: imeKeyCode}
	}
	return []*cdp.Pending{b.dispatch("rawKeyDown", k, 0), b.InsertText(text), b.dispatch("keyUp", k, 0)}
}

// PressAround calls whileDown between the presses, which it gets, and the releases.
func (b Keyboard) PressAround(chord Chord, whileDown func(down []*cdp.Pending)) (sent []*cdp.Pending) {
	chord = slices.Clone(chord)
	var modifiers Modifiers
	for i, k := range chord {
		if modifiers&Shift != 0 {
			chord[i] = k.withShiftDown()
		}
		modifiers |= k.modifier
		sent = append(sent, b.dispatch("keyDown", chord[i], modifiers))
	}
	whileDown(sent)
	for _, k := range slices.Backward(chord) {
		modifiers &^= k.modifier
		sent = append(sent, b.dispatch("keyUp", k, modifiers))
	}
	return sent
}

func (b Keyboard) dispatch(kind string, k key, modifiers Modifiers) *cdp.Pending {
	isShortcut := modifiers&^Shift != 0
	if k.shifted && !isShortcut {
		modifiers |= Shift
	}
	event := protocol.InputDispatchKeyEvent{
		Type: kind, Key: k.name, Code: k.code, WindowsVirtualKeyCode: k.keyCode, Location: k.location, Modifiers: int(modifiers),
	}
	if kind == "keyDown" {
		event.Commands = editingCommands(k.code, modifiers)
		if k.text == "" || isShortcut {
			event.Type = "rawKeyDown"
		} else {
			event.Text, event.UnmodifiedText = k.text, k.text
		}
	}
	return event.Send(b.Session)
}
