package action

import (
	"testing"
)

func TestJudge(t *testing.T) {
	for _, c := range []struct {
		wanted, got, before string
		verdict             verdict
	}{
		{"a\r\nb", "a\nb", "", kept},
		{"5550142", "+1 555-0142", "", reformatted},
		{"12.5", "12,50 €", "", reformatted},
		{"1000", "1,000.00", "", reformatted},
		{"lis", "Lisbon", "", reformatted},
		{"", "(___) ___", "(555) 014", reformatted},
		{"12.5", "125", "", lost},
		{"-5", "5", "", lost},
		{"12", "120", "", lost},
		{"12", "0.12", "", lost},
		{"kettle", "kett", "", lost},
		{"new", "oldnew", "old", lost},
		{"abc", "abcc", "", lost},
		{"", "old", "old", lost},
		{"😀", "", "", lost},
	} {
		if got := judge(c.wanted, c.got, c.before, "line"); got != c.verdict {
			t.Errorf("%q read back as %q is %d, not %d", c.wanted, c.got, got, c.verdict)
		}
	}
}
