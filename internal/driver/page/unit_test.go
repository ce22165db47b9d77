package page

import (
	"regexp"
	"strings"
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

// The modules share one scope, where a second function of the same name would silently win.
func TestScriptsShareNoName(t *testing.T) {
	declaration, seen := regexp.MustCompile(`(?m)^(?:export )?(?:async )?(?:function|const|let|class) (\w+)`), map[string]string{}
	files, _ := scripts.ReadDir("js")
	for _, file := range files {
		name := strings.TrimSuffix(file.Name(), ".js")
		if name == "timers" || name == "databases" || name == "skim" {
			continue
		}
		if !strings.Contains(" "+strings.Join(strings.Fields(recorderModules), " ")+" ", " "+name+" ") {
			t.Errorf("%s is not among the agent's modules", file.Name())
		}
		source, _ := scripts.ReadFile("js/" + file.Name())
		for _, match := range declaration.FindAllStringSubmatch(string(source), -1) {
			if other := seen[match[1]]; other != "" {
				t.Errorf("%s is declared in both %s and %s", match[1], other, name)
			}
			seen[match[1]] = name
		}
	}
}
