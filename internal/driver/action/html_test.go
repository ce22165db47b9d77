package action

import (
	"testing"
)

func TestCleanHTML(t *testing.T) {
	for source, want := range map[string][2]string{
		`<h2>Tea</h2><p>and <b class=x>cake</b> &amp; jam`:        {`<h2>Tea</h2><p>and <b>cake</b> &amp; jam`, "Tea\nand cake & jam"},
		`<img src=/a.png onerror=go()><script>go()</script>`:      {`<img src="/a.png">`, ""},
		`<a href=" JavaScript:go()">a</a><a href="java	script:">`: {`<a>a</a><a>`, "a"},
		`<svg><style><img src=x onerror=go()></style></svg>1<2`:   {`1&lt;2`, "1<2"},
	} {
		if markup, text := cleanHTML(source); markup != want[0] || text != want[1] {
			t.Errorf("%s gives %q and %q", source, markup, text)
		}
	}
}
