package browser_test

import (
	"testing"

	"github.com/deckhand/deckhand/internal/testkit"
)

// The list is added at the end of the page when it opens, and its options come from a request.
const searchableList = `<p>Airport</p><div style="border:1px solid;width:200px"><span id=shown>Choose…</span><input id=q role=combobox
style="border:0;width:60px"></div>
<script>const all=['Lima','Lisbon','Lisbon Old Town',...Array.from({length:300},(_,n)=>'Strip '+n)];let list;
async function draw(){await fetch('/delay?ms=150');list?.remove();list=document.body.appendChild(document.createElement('div'));
for(const name of all.filter(n=>n.startsWith(q.value)).slice(0,5)){const o=list.appendChild(document.createElement('div'));
o.role='option';o.textContent=name;
o.onclick=()=>{report(name);shown.textContent=name;q.value='';list.remove()}}}
q.onclick=q.oninput=draw;q.onkeydown=e=>{if(e.key=='Escape')list.remove()}</script>`

// Like real code editors, it indents and closes brackets as one types, and takes a paste as it is.
const codeEditor = `<div class="cm-editor"><div id=c class="cm-content" contenteditable style="white-space:pre;min-height:60px"></div></div>
<button onclick="report(code)">Save</button><script>let code='old';
const draw=()=>c.replaceChildren(...code.split('\n').slice(0,2).map(l=>Object.assign(document.createElement('div'),
{className:'cm-line',textContent:l})));draw();
c.onbeforeinput=e=>{e.preventDefault();code+=(e.data??'\n').replaceAll('\n','\n    ').replaceAll('(','()');draw()};
c.onpaste=e=>{e.preventDefault();code=e.clipboardData.getData('text/plain');draw()};
c.oncopy=e=>{e.preventDefault();e.clipboardData.setData('text/plain',code)}</script>`

func TestForms(t *testing.T) {
	together(t, map[string]func(*testing.T, *testkit.Agent){
		"every kind of field in one call": func(t *testing.T, agent *testkit.Agent) {
			site := testkit.Page(t, `<form onsubmit="event.preventDefault();report(new URLSearchParams(new FormData(this)))">
<table><tr><td>Town<td><input name=t value=old><tr><td>Size<td><select name=s><option>S<option value=m>Medium</select></table>
<div>Note</div><textarea name=n></textarea><p><input type=checkbox name=c> Gift wrap</p><input type=date name=d aria-label=Day>
<button>Order</button></form>`)
			testkit.Contains(t, agent.Open(site.URL),
				`textbox "Town" value="old"`, `combobox "Size"`, `textbox "Note"`, `checkbox "Gift wrap"`)
			agent.Call("browser_form_input_fill", args{"submit": true, "fields": []args{
				{"selector": "Town", "value": "<b>'\"\\${x}"}, {"selector": "Size", "value": "Medium"},
				{"selector": "Gift wrap", "value": true},
				{"selector": "Day", "value": "2031-04-09"}, {"selector": "Note", "value": "a\nb"},
			}})
			site.Expect("t=%3Cb%3E%27%22%5C%24%7Bx%7D&s=m&n=a%0Ab&c=on&d=2031-04-09")
			testkit.Contains(t, agent.Fails("INVALID_ARGUMENT", "browser_form_input_fill", args{"selector": "Day", "value": "9 April"}),
				"YYYY-MM-DD")
			testkit.Contains(t, agent.Fails("NOT_FOUND", "browser_select", args{"selector": "Size", "value": "XL"}), `"S", "Medium"`)
			testkit.Contains(t, agent.Fails("SELECTOR_NOT_FOUND", "browser_form_input_fill",
				args{"fields": []args{{"selector": "Town", "value": "x"}, {"selector": "Street", "value": "y"}}}),
				`filled textbox "Town"; but nothing matches "Street"`)
		},
		"adding, reformatting and resetting": func(t *testing.T, agent *testkit.Agent) {
			agent.Open(testkit.Page(t,
				`<input id=a aria-label=Code value=ab oninput="this.value=this.value.toUpperCase()"><input aria-label=Mode
oninput="a.value=''">`).URL)
			equal(t, agent.Call("browser_form_input_fill", args{"index": 1, "value": "cd", "clear": false}),
				`filled textbox "Code", which now holds "ABCD"`)
			testkit.Contains(t, agent.Fails("NOT_ACTIONABLE", "browser_form_input_fill",
				args{"fields": []args{{"index": 1, "value": "X"}, {"index": 2, "value": "y"}}}), "lost its value")
		},
		"a searchable dropdown": func(t *testing.T, agent *testkit.Agent) {
			site := testkit.Page(t, searchableList)
			testkit.Contains(t, agent.Open(site.URL), `combobox "Airport" text="Choose…"`)
			agent.Call("browser_select", args{"selector": "Airport", "value": "Lisbon"})
			testkit.Contains(t, agent.Call("browser_select", args{"index": 1, "value": "Strip 250"}), `text="Strip 250"`)
			testkit.Contains(t, agent.Fails("NOT_FOUND", "browser_select", args{"index": 1, "value": "Oslo"}), `"Lima"`)
			testkit.Contains(t, agent.Call("browser_form_input_fill", args{"index": 1, "value": "Li"}), "nothing is chosen yet",
				`option "Lima"`)
			testkit.Contains(t, agent.Call("browser_form_input_fill", args{"index": 1, "value": "Lima"}), `selected "Lima"`)
			site.Expect("Lisbon", "Strip 250", "Lima")
		},
		"a dropdown of plain divs, and one that ignores the choice": func(t *testing.T, agent *testkit.Agent) {
			agent.Open(testkit.Page(t, `<div><div id=s style="cursor:pointer" onclick="m.hidden=!m.hidden">Size</div>
<div id=m hidden onclick="m.hidden=true;if(event.target.textContent!='Sold out')s.textContent=event.target.textContent"><div>Large</div>
<div>Sold out</div></div></div>`).URL)
			agent.Fails("OUTCOME_UNKNOWN", "browser_select", args{"selector": "#s", "value": "Sold out"})
			testkit.Contains(t, agent.Call("browser_select", args{"selector": "#s", "value": "large"}), `clickable "Large"`)
		},
		"several options": func(t *testing.T, agent *testkit.Agent) {
			site := testkit.Page(t,
				`<select multiple
onchange="report([...this.selectedOptions].map(o=>o.text))"><option>A<option selected>B<option>C</select>`)
			agent.Open(site.URL)
			agent.Call("browser_select", args{"index": 1, "value": []string{"A", "C"}})
			site.Expect("A,C")
		},
		"code arrives byte for byte": func(t *testing.T, agent *testkit.Agent) {
			const code = "def f(x):\n\tif x:\n\t\treturn (1,\n\t\t\t2)\n"
			site := testkit.Page(t, codeEditor)
			agent.Open(site.URL)
			agent.Call("browser_form_input_fill", args{"selector": "code editor", "value": code})
			agent.Call("browser_click", args{"selector": "Save"})
			site.Expect(code)
		},
		"keys and buttons": func(t *testing.T, agent *testkit.Agent) {
			site := testkit.Page(t,
				`<input value=old autofocus onkeyup="event.key=='Enter'&&report(this.value)"><button oncontextmenu="report('menu');
return false" ondblclick="report('twice')">B</button>`)
			agent.Open(site.URL)
			agent.Run("press 1 Control+a && press Shift+2 && press '+' && press Space && press é && press Enter")
			agent.Call("browser_click", args{"index": 2, "button": "right"})
			agent.Call("browser_click", args{"index": 2, "count": 2})
			site.Expect("@+ é", "menu", "twice")
		},
	})
}

func TestUploadsAndDownloads(t *testing.T) {
	t.Parallel()
	user := testkit.NewUser(t, "DECKHAND_ACTION_TIMEOUT=1s")
	user.Write("docs/a b.txt", "first")
	user.Write(".env", "hidden")
	site := testkit.Page(t, `<script>const tell=async files=>{for(const f of files)report(f.name+' '+await f.text())}</script>
<div style="height:80px" ondragover="event.preventDefault()" ondrop="event.preventDefault();tell(event.dataTransfer.files)">Drop here</div>
<input id=one type=file hidden onchange="tell(this.files)"><button onclick="one.click()">Choose</button><button>Plain</button>
<a href="/download?name=../report.csv&body=a,b">Report</a> <a href="/download?name=tab.txt&body=x" target=_blank>In a tab</a>
<button onclick="Object.assign(document.createElement('a'),{href:window.URL.createObjectURL(new Blob(['made'])),
download:'made.txt'}).click()">Export</button>`)
	agent := user.Agent()
	agent.Open(site.URL)
	files := []string{"docs/a b.txt"}
	agent.Call("browser_upload", args{"selector": "Drop here", "files": files})
	testkit.Contains(t, agent.Call("browser_click", args{"selector": "Choose"}), "a file chooser opened")
	agent.Call("browser_upload", args{"files": files})
	site.Expect("a b.txt first", "a b.txt first")
	agent.Fails("NOT_ACTIONABLE", "browser_upload", args{"selector": "Plain", "files": files})
	agent.Fails("INVALID_ARGUMENT", "browser_upload", args{"selector": "#one", "files": append(files, files...)})
	agent.Fails("SECURITY_DENY", "browser_upload", args{"selector": "#one", "files": []string{".env"}})
	agent.Fails("NOT_FOUND", "browser_upload", args{"selector": "#one", "files": []string{"absent.txt"}})

	downloads := user.Home + "/downloads/"
	testkit.Contains(t, agent.Call("browser_click", args{"selector": "Report"}), `3 bytes, to "`+downloads+`_report.csv"`)
	testkit.Contains(t, agent.Call("browser_click", args{"selector": "Report"}), "report (2).csv")
	testkit.Contains(t, agent.Call("browser_click", args{"selector": "Export"}), `downloaded "made.txt", 4 bytes`)
	testkit.Contains(t, agent.Call("browser_click", args{"selector": "In a tab"}), `downloaded "tab.txt"`)
	testkit.Contains(t, agent.Open(site.URL+"/download?name=direct.txt&body=d"), `downloaded "direct.txt"`)
	testkit.Contains(t, agent.Call("browser_get_download_list", nil),
		`"suggestedFilename":"made.txt","resourceUri":"`+downloads+`made.txt"`, `"progress":100,"state":"completed"`)
	equal(t, resource(t, agent, "download://made.txt").Text, "made")
	testkit.Contains(t, agent.Call("browser_tab_list", nil), site.URL+"/ (current)")
}
