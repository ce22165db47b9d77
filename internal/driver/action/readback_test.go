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
		{"5550142", "+1 555-0142", "", extended},
		{"12.5", "12,50 €", "", reformatted},
		{"1000", "1,000.00", "", reformatted},
		{"lis", "Lisbon", "", extended},
		{"2031-04-09", "9 Apr 2031", "", reformatted},
		{"2031-04-09", "04/09/2031", "", reformatted},
		{"2031-04-09T14:30", "April 9th, 2031 2:30 PM", "", reformatted},
		{"9.4.2031", "09.04.2031", "", reformatted},
		{"2031-04-09", "2031-04-09 10:00", "", extended},
		{"2031-04-09", "Sep 4, 2031", "", lost},
		{"04/09/2031", "09/04/2031", "", lost},
		{"2031-1-11", "2031-11-1", "", lost},
		{"", "(___) ___", "(555) 014", reformatted},
		{"12.5", "125", "", lost},
		{"-5", "5", "", lost},
		{"5", "-5", "", lost},
		{"125", "$1.25", "", lost},
		{"125", "1,25", "", lost},
		{"1,5", "15", "", lost},
		{"1,5", "1,50 €", "", reformatted},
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

func TestEcho(t *testing.T) {
	for _, c := range []struct {
		text, left, echo string
		repeats          bool
	}{
		{"red, green", " green", "#RED ×", true},
		{"One\n\nTwo", "One", "Two", true},
		{"4012", "", "4012", true},
		{"60", "24", "Total $360", false},
		{"60", "", "60 is too many", false},
		{"red,green,", "", "red", false},
		{"tan", "", "Standard", false},
	} {
		if got := (echo{Echo: c.echo}).repeats(c.text, c.left); got != c.repeats {
			t.Errorf("%q, with %q left and %q shown: %t", c.text, c.left, c.echo, got)
		}
	}
}
