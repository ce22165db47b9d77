package textfmt

import "testing"

func TestForTerminal(t *testing.T) {
	for text, want := range map[string]string{
		"a\u009b2J\x1b[m\x07\x7f":  `a\u009b2J\u001b[m\u0007\u007f`,
		"paid\rfree\x9b":           `paid\u000dfree` + "\ufffd",
		"photo\u202egnp.exe\u202c": `photo\u202egnp.exe\u202c`,
		"\u2067admin\u2069":        `\u2067admin\u2069`,
		"\u202bשלום\nand the rest": `\u202b` + "שלום\nand the rest",
	} {
		if got := ForTerminal(text); got != want {
			t.Errorf("%q became %q, want %q", text, got, want)
		}
	}
	for _, text := range []string{"a\tb\r\nc\n", "שלום\u200f (1)", "\u2067مرحبا\u2069 \u2068Ann\u2069", "می\u200cخواهم 👩\u200d💻"} {
		if got := ForTerminal(text); got != text {
			t.Errorf("%q became %q", text, got)
		}
	}
}
