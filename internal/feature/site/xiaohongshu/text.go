package xiaohongshu

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf16"
)

// plainText is text as the site stores it.
func plainText(text string) string {
	return strings.TrimSpace(strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(text))
}

// checkCharacters refuses what an editor would drop, or take for a command.
func checkCharacters(param, text string) error {
	for _, r := range text {
		if unicode.IsControl(r) && !strings.ContainsRune("\n\r\t", r) {
			return fmt.Errorf("%s has the control character %U", param, r)
		}
	}
	return nil
}

// length counts as the site does, in UTF-16 units, so that most emoji are two.
func length(text string) int { return len(utf16.Encode([]rune(text))) }

// titleLength counts an ASCII character as a half, and rounds up.
func titleLength(title string) int {
	halves := 2 * length(title)
	for _, r := range title {
		if r <= unicode.MaxASCII {
			halves--
		}
	}
	return (halves + 1) / 2
}

// sameText forgives only what editors do to the spaces within a line.
func sameText(a, b string) bool {
	return slices.EqualFunc(strings.Split(plainText(a), "\n"), strings.Split(plainText(b), "\n"), func(a, b string) bool {
		return slices.Equal(strings.Fields(a), strings.Fields(b))
	})
}

// topicName strips what the site puts around one.
func topicName(shown string) string {
	name, _, _ := strings.Cut(shown, textTopicMark)
	return strings.Trim(name, "#＃ \u00a0\ufeff")
}

// written is what a rich-text editor holds.
type written struct {
	Text   string // without the topics
	Topics []string
}

func (t *tab) readEditor(ctx context.Context, selector string) (w written, err error) {
	err = t.dom(ctx, &w, "editor", selector, selTopic)
	for i, topic := range w.Topics {
		w.Topics[i] = topicName(topic)
	}
	return w, err
}
