package browser_test

import (
	"strings"
	"testing"

	"github.com/deckhand/deckhand/internal/testkit"
)

// Each part paints the word SEEN, or hides the word HIDDEN.
const paintedOrNot = `<style>.box{position:relative;height:30px}.over{position:absolute;inset:0}</style>
<p style="opacity:.2"><span style="opacity:.2">HIDDEN stacked</span>
<p style="filter:blur(9px)">HIDDEN blurred
<p style="mask-image:linear-gradient(transparent,transparent)">HIDDEN masked
<p style="backface-visibility:hidden;transform:rotateY(180deg)">HIDDEN back
<p style="clip-path:inset(0 100% 0 0)">HIDDEN clipped
<p style="color:color(srgb 1 1 1)">HIDDEN white
<p style="font-size:2px">HIDDEN tiny
<p style="transform:scaleX(.01)">HIDDEN thin
<p><a href=/x style="color:#fff">HIDDEN link</a> <button>SEEN button<span style="color:transparent">HIDDEN part</span></button>
<p><input aria-label=Note value="HIDDEN value" style="color:#fff;background:#fff">
<div class=box><p style=margin:0>HIDDEN under a card</p><div class=over style="background:#eee">SEEN card</div></div>
<div style="background:#fff"><p style="position:relative;z-index:-1">HIDDEN sunk</p></div>
<div style="display:grid"><p style="grid-area:1/1">HIDDEN in a stack</p><div style="grid-area:1/1;background:#fff"></div></div>
<svg width=300 height=60><rect width=300 height=30 /><text y=20>HIDDEN black</text><text y=50 fill=#fff>HIDDEN fill</text>
<text x=150 y=20 fill=#fff>SEEN svg</text></svg>
<div class=box><div class=over style="background:#036"></div><p style="position:relative;color:#fff">SEEN hero</p></div>
<div class=box><p style=margin:0>SEEN veil</p><div class=over style="background:#0004"></div></div>
<p style="color:transparent;background:linear-gradient(red,blue) text">SEEN gradient
<p style="color:#fff;text-shadow:0 0 2px #000">SEEN shadow
<style>.new::after{content:"SEEN generated"}.tip::after{content:"HIDDEN tip";opacity:0}</style><p class=new></p><p class=tip></p>
<div style="height:2000px"></div><div class=box><p style=margin:0>HIDDEN far down</p><div class=over style="background:#fff"></div></div>`

func TestEveryReaderGivesWhatIsPainted(t *testing.T) {
	t.Parallel()
	agent := testkit.NewUser(t).Agent("--isolated")
	smuggled := "\U000E0148\U000E0149\uFE01\uFE02"
	agent.Open(testkit.Page(t, "<p>SEEN plain"+smuggled+"</p>"+paintedOrNot).URL)
	for _, reader := range []string{"snapshot --max-tokens 0", "text", "markdown"} {
		reply := run(agent, reader)
		if strings.Contains(reply, "HIDDEN") || strings.ContainsAny(reply, smuggled) {
			t.Errorf("%s gives what is not painted:\n%s", reader, reply)
		}
		testkit.Contains(t, reply, "SEEN plain", "SEEN card", "SEEN hero", "SEEN veil", "SEEN gradient", "SEEN shadow", "SEEN generated")
	}
	testkit.Contains(t, run(agent, "snapshot"), "SEEN svg", `button "SEEN button"`, `textbox "Note" filled`)
}
