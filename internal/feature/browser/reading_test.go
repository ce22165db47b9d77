package browser_test

import (
	"bytes"
	"fmt"
	"image"
	"image/png"
	"net/http"
	"strconv"
	"strings"
	"testing"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/deckhand/deckhand/internal/testkit"
)

func resource(t *testing.T, agent *testkit.Agent, uri string) *sdk.ResourceContents {
	t.Helper()
	result, err := agent.ReadResource(t.Context(), &sdk.ReadResourceParams{URI: uri})
	if err != nil {
		t.Fatal(err)
	}
	return result.Contents[0]
}

func imageResult(t *testing.T, agent *testkit.Agent, tool string, given args) (image.Image, string) {
	t.Helper()
	result, text := agent.Try(tool, given)
	if result.IsError {
		t.Fatal(text)
	}
	decoded, err := png.Decode(bytes.NewReader(result.Content[1].(*sdk.ImageContent).Data))
	if err != nil {
		t.Fatal(err)
	}
	return decoded, text
}

func TestReading(t *testing.T) {
	together(t, map[string]func(*testing.T, *testkit.Agent){
		"an article": func(t *testing.T, agent *testkit.Agent) {
			agent.Open(testkit.Page(t,
				`<title>Tides - Harbour News</title><meta property="og:title" content="Ignored"><meta property="og:site_name"
content="Harbour News">
<meta name="twitter:image" content="/tide.png"><meta name="dc.description" content="Why the sea moves.">
<script type="application/ld+json">{"@graph":[{"@type":"NewsArticle","headline":"Tides","author":{"@id":"#d"},"datePublished":"2031-04-09"},
{"@id":"#d","name":"The harbour desk"}]}</script>
<nav><a href=/>Front page</a></nav><article><h1>Tides</h1>`+strings.Repeat(
					"<p>The moon pulls at the sea, and twice a day the harbour fills and empties again, "+
						"as it has for as long as anyone has kept a <a href=/log>log</a> of it, and longer.</p>", 6)+
					`<p hidden>GHOST</p></article><footer>All rights reserved</footer>`).URL)
			markdown := agent.Call("browser_get_markdown", nil)
			testkit.Contains(t, markdown,
				"# Tides\nBy: The harbour desk\nSite: Harbour News\nPublished: 2031-04-09\n"+
					"Excerpt: Why the sea moves.\nImage: http://127.0.0.1",
				"[log](http://127.0.0.1")
			testkit.Lacks(t, markdown, "Front page", "All rights", "GHOST")
			testkit.Contains(t, agent.Call("browser_get_markdown", args{"max_tokens": 100}), "more characters (offset=")
		},
		"a page that is no article": func(t *testing.T, agent *testkit.Agent) {
			site := testkit.Pages(t, map[string]string{"inner.html": `<a href="x.html">In a frame</a>`,
				"index.html": `<title>Panel</title><nav><a href=/a>Home</a></nav>
<table><tr><th>Host<th>Load<tr><td>web<td>3</table><div id=h></div><iframe src="{{OTHER}}/inner.html"></iframe>
<script>h.attachShadow({mode:'closed'}).innerHTML='<p>你好 in a root</p>'</script>`})
			agent.Open(site.URL)
			testkit.Contains(t, agent.Call("browser_get_markdown", nil), "# Panel", "[Home]", "| web | 3 |", "in a root", "[In a frame]")
			equal(t, agent.Call("browser_get_text", nil), "Home\nHost\tLoad\nweb\t3\n你好 in a root\n\nIn a frame")
			equal(t, agent.Call("browser_get_text", args{"offset": 21, "max_tokens": 1}), "你\n… 23 more characters (offset=22)")
			equal(t, agent.Call("browser_read_links", nil),
				fmt.Sprintf(`[{"text":"Home","href":"%s/a"},{"text":"In a frame","href":"%s/x.html"}]`, site.URL, site.Other))
			testkit.Lacks(t, agent.Call("browser_get_clickable_elements", nil), "Load")
		},
		"scripts": func(t *testing.T, agent *testkit.Agent) {
			agent.Open(testkit.Page(t, `<title>T</title><script>var own=7</script>`).URL)
			for script, want := range map[string]string{
				"own + 1": "8", "() => document.title": `"T"`, "async function () { return [1, null, undefined] }": "[1,null,null]",
				"{b: 1, a: new Set([2])}": `{"b":1,"a":[2]}`, "let x = 2; x * 2": "4", "let x = await Promise.resolve(3); x": "3",
				"if (own) return 'early'":      `"early"`,
				"Promise.resolve(new Date(0))": `"1970-01-01T00:00:00.000Z"`, "undefined": "undefined", "0/0": `"NaN"`,
				"document.body": `"<body>"`,
				"const s = {}, o = {a: s, b: s}; o.o = o; o": `{"a":{},"b":{},"o":"[circular]"}`, `'\ud83d'`: `"` + "\ufffd" + `"`,
			} {
				equal(t, agent.Call("browser_evaluate", args{"script": script}), want)
			}
			testkit.Contains(t, agent.Fails("SCRIPT_ERROR", "browser_evaluate", args{"script": "() => missing()"}),
				"ReferenceError: missing is not defined")
			agent.Fails("SCRIPT_ERROR", "browser_evaluate", args{"script": "1 +"})
			agent.Fails("SCRIPT_ERROR", "browser_evaluate", args{"script": "Promise.reject('no')"})
		},
		"screenshots": func(t *testing.T, agent *testkit.Agent) {
			site := testkit.Pages(t, map[string]string{
				"inner.html": `<body style="margin:0"><div id=box style="margin:30px;width:90px;height:40px;background:#f00"></div>`,
				"index.html": `<button>Go</button><div style="height:2700px"></div><iframe src="{{OTHER}}/inner.html"></iframe>`,
			})
			agent.Open(site.URL)
			plain, _ := imageResult(t, agent, "browser_screenshot", args{"name": "top of page"})
			marked, _ := imageResult(t, agent, "browser_screenshot", args{"highlight": true})
			if plain.Bounds().Size() != image.Pt(1280, 720) || plain.At(7, 9) == marked.At(7, 9) {
				t.Errorf("the viewport is %v, and the highlight is %v on %v", plain.Bounds(), marked.At(7, 9), plain.At(7, 9))
			}
			if whole, text := imageResult(t, agent, "browser_screenshot", args{"fullPage": true}); whole.Bounds().Dy() > 2000 ||
				whole.Bounds().Dy() < 1990 {
				t.Errorf("the whole page is %v: %s", whole.Bounds(), text)
			}
			box, _ := imageResult(t, agent, "browser_screenshot", args{"selector": "#box"})
			if _, green, _, _ := box.At(45, 20).RGBA(); box.Bounds().Size() != image.Pt(90, 40) || green != 0 {
				t.Errorf("the box is %v, and %v in the middle", box.Bounds(), box.At(45, 20))
			}
			agent.Fails("SELECTOR_NOT_FOUND", "browser_screenshot", args{"selector": "#none"})
			list, err := agent.ListResources(t.Context(), nil)
			if err != nil || len(list.Resources) != 2 ||
				!bytes.HasPrefix(resource(t, agent, list.Resources[1].URI).Blob, []byte("\x89PNG")) {
				t.Errorf("the resources are %v, %v", list, err)
			}
			if _, err := agent.ReadResource(t.Context(), &sdk.ReadResourceParams{URI: "download://..%2Fconfig.yaml"}); err == nil {
				t.Error("a resource outside the downloads was read")
			}
		},
		"a screenshot shows the last change, on whichever tab": func(t *testing.T, agent *testkit.Agent) {
			site := testkit.Page(t, `<body style="height:100vh">`)
			agent.Open(site.URL)
			agent.Run("new-tab " + site.URL)
			for round := range 12 {
				red := round * 20
				agent.Run(fmt.Sprintf(`switch-tab %d && eval 'document.body.style.background = "rgb(%d 0 0)"'`, round/3%2, red))
				shot, _ := imageResult(t, agent, "browser_screenshot", nil)
				if shown, _, _, _ := shot.At(300, 300).RGBA(); int(shown>>8) != red {
					t.Errorf("round %d shows red %d, not %d", round, shown>>8, red)
				}
			}
		},
		"the console as a resource": func(t *testing.T, agent *testkit.Agent) {
			agent.Open(testkit.Page(t, `<script>console.warn('low', {stock: 2})</script>`).URL)
			testkit.Contains(t, resource(t, agent, "console://logs").Text, `warning "low {stock: 2}"`)
		},
		"a table with spans, icons, shadow DOM and formulas": func(t *testing.T, agent *testkit.Agent) {
			agent.Open(testkit.Page(t,
				`<nav><a href=#>One</a><a href=#>Two</a></nav><table><thead><tr><th>Task<th>When<th>State<th>Note</thead>
<tr><td rowspan=2>Backup<td><x-time></x-time><td><svg aria-label=done width=9 height=9><circle r=4 /></svg><td>=1+1
<tr><td>never<td><i class="fa fa-times"></i><td>-5</table>
<script>document.querySelector('x-time').attachShadow({mode:'open'}).textContent='9 April'</script>`).URL)
			equal(t, agent.Call("browser_table", nil),
				"Task\tWhen\tState\tNote\nBackup\t9 April\tdone\t'=1+1\nBackup\tnever\ttimes\t-5\n2 rows")
			testkit.Contains(t, agent.Call("browser_table", args{"format": "json"}),
				`[{"Task":"Backup","When":"9 April","State":"done","Note":"=1+1"},`)
		},
		"rows across pages": func(t *testing.T, agent *testkit.Agent) {
			site := testkit.Page(t, "<p>Nothing to list</p>")
			site.HandleFunc("/list", func(w http.ResponseWriter, r *http.Request) {
				page, _ := strconv.Atoi(r.FormValue("page"))
				fmt.Fprint(w, "<!doctype html><div><a href=/>Home</a> <a href=/>Help</a></div><main>")
				for n := page * 3; n < min(page*3+3, 7); n++ {
					fmt.Fprintf(w, "<div class=hit><h3>Kettle number %d</h3>%s<p class=price>%d.00</p></div>", n,
						map[bool]string{true: "<b>Sale</b>"}[n == 4], n)
				}
				fmt.Fprintf(w, `</main><a %s>Next</a>`,
					map[bool]string{true: fmt.Sprintf(`href="?page=%d"`, page+1), false: "class=disabled"}[page < 2])
			})
			next := testkit.Number(t, agent.Open(site.URL+"/list"), "Next")
			rows := agent.Call("browser_table", args{"next": next})
			testkit.Contains(t, rows,
				"Kettle number 0\t\t0.00\n", "Kettle number 4\tSale\t4.00\n", "Kettle number 6\t\t6.00\n7 rows from 3 pages")
			testkit.Lacks(t, rows, "more")
			agent.Open(site.URL + "/list")
			testkit.Contains(t, agent.Call("browser_table", args{"selector": ".hit", "next": "Next", "max_pages": 2}),
				"6 rows from 2 pages; there may be more")
			testkit.Contains(t, agent.Call("browser_table", args{"next": "Onward"}), "3 rows; there may be more: next was not followed")
			agent.Open(site.URL)
			agent.Fails("NOT_FOUND", "browser_table", nil)
		},
	})
}

func TestVision(t *testing.T) {
	t.Parallel()
	site := testkit.Page(t, `<body style="margin:0"><canvas width=1280 height=720 onclick="report(event.x+','+event.y)"></canvas>`)
	agent := testkit.NewUser(t).Agent("--tools", "browser,vision")
	agent.Open(site.URL)
	if capture, _ := imageResult(t, agent, "browser_vision_screen_capture", nil); capture.Bounds().Size() != image.Pt(1280, 720) {
		t.Errorf("the capture is %v", capture.Bounds())
	}
	agent.Call("browser_vision_screen_click", args{"x": 100, "y": 50})
	agent.Call("browser_vision_screen_click", args{"x": 500, "y": 250, "factors": []int{1000, 1000}})
	agent.Fails("INVALID_ARGUMENT", "browser_vision_screen_click", args{"x": 5000, "y": 1})
	site.Expect("100,50", "640,180")
}
