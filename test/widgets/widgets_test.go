//go:build slow

// Package widgets_test drives real widget libraries, and judges by what each library itself then holds.
package widgets_test

import (
	"net/http"
	"os"
	"strings"
	"testing"

	"github.com/deckhand/deckhand/internal/testkit"
)

type args = testkit.Args

// maxDisputes is how many lines of one page's snapshots the judges may dispute.
const maxDisputes = 1

func TestMain(m *testing.M) { os.Exit(testkit.Main(m)) }

// open loads the files from node_modules before the page, which must define state().
func open(t *testing.T, files, html string) (agent *testkit.Agent, shown string, state func() string) {
	t.Parallel()
	head := ""
	for file := range strings.FieldsSeq(files) {
		if _, err := os.Stat("node_modules/" + file); err != nil {
			t.Fatal("make test-all installs the libraries:", err)
		}
		if strings.HasSuffix(file, ".css") {
			head += `<link rel=stylesheet href="/lib/` + file + `">`
		} else {
			head += `<script src="/lib/` + file + `"></script>`
		}
	}
	site := testkit.Page(t, head+"<script>const countries=['Austria','Niger','Nigeria','Norway']</script>"+html)
	site.Handle("/lib/", http.StripPrefix("/lib/", http.FileServer(http.Dir("node_modules"))))
	agent = testkit.NewObservedUser(t).Agent()
	agent.Observer.JudgeEachPage(maxDisputes)
	return agent, agent.Open(site.URL), func() string { return agent.Call("browser_evaluate", args{"script": "state()"}) }
}

func TestAntDesign(t *testing.T) {
	agent, shown, state := open(t,
		"react/umd/react.production.min.js react-dom/umd/react-dom.production.min.js dayjs/dayjs.min.js antd/dist/antd.min.js",
		`<div id=root></div><script>
const h=React.createElement,{Form,Select,Input,InputNumber,DatePicker,Slider,Button,Table}=antd,
options=list=>list.map(value=>({value}));let sent=null;state=()=>sent;
const item=(name,control,rules)=>h(Form.Item,{name,label:name,rules},control);
ReactDOM.createRoot(root).render(h('div',null,h(Form,{style:{width:600},initialValues:{Trips:['Norway']},
onFinish:values=>sent={...values,Day:values.Day?.format('D.M.YYYY')}},
item('Name',h(Input),[{required:true}]),item('Home',h(Select,{showSearch:true,options:options(countries)})),
item('Trips',h(Select,{mode:'multiple',options:options(countries)})),
item('Seat',h(Select,{options:options(Array.from({length:200},(_,n)=>'Seat '+n))})),
item('Bags',h(InputNumber,{max:10})),item('Day',h(DatePicker)),item('Volume',h(Slider)),
h(Button,{htmlType:'submit'},'Save')),
h(Table,{scroll:{y:200},dataSource:Array.from({length:23},(_,key)=>({key,name:'Guest '+key})),
columns:[{title:'Guest',dataIndex:'name'},{title:'Room',dataIndex:'key'}]})))</script>`)
	testkit.Contains(t, shown, "combobox \"Home :\" [2]\ncombobox \"Trips :\" text=\"Norway\" [3]\n", `slider "Volume"`)
	for script, why := range map[string]string{
		"fill Name '' --submit": "did not accept the form", "fill Name x Bags 50 --submit": `now holds "10"`,
		"fill Name x Day 15/03/2031 --submit": `now holds ""`,
	} {
		testkit.Contains(t, agent.Fails("NOT_ACTIONABLE", "browser_run", args{"script": script}), why)
	}
	agent.Fails("NOT_FOUND", "browser_run", args{"script": "select Home Austria && fill Name x Home Atlantis --submit"})
	agent.Fails("NOT_ACTIONABLE", "browser_run", args{"script": "fill Name x Home '' --submit"})
	testkit.Contains(t, state(), "null")
	agent.Run("select Trips Norway Niger && select Seat 'Seat 150' && fill Volume 30 Day 2031-03-15 Home Niger Bags 3 Name Ann --submit")
	testkit.Contains(t, state(),
		`{"Name":"Ann","Home":"Niger","Trips":["Norway","Niger"],"Seat":"Seat 150","Bags":3,"Day":"15.3.2031","Volume":30}`)
	testkit.Contains(t, agent.Run("table --next 'Next Page'"), "Guest\tRoom\nGuest 0\t0\n", "23 rows from 3 pages")
}

func TestElementPlus(t *testing.T) {
	agent, _, state := open(t, "element-plus/dist/index.css vue/dist/vue.global.prod.js element-plus/dist/index.full.min.js",
		`<el-form id=app style="width:600px">
<div id=fields><el-form-item label="Home"><el-select v-model="s.home">
<el-option v-for="c in countries" :value="c"></el-option></el-select></el-form-item>
<el-form-item label="Day"><el-date-picker v-model="s.day" value-format="YYYY-MM-DD"></el-date-picker></el-form-item>
<el-form-item label="Bags"><el-input-number v-model="s.bags"></el-input-number></el-form-item>
<el-form-item label="Active"><el-switch v-model="s.active"></el-switch></el-form-item></div></el-form>
<script>const vm=Vue.createApp({data:()=>({countries,s:{home:'',day:'',bags:1,active:false}})})
.use(ElementPlus).mount('#app');state=()=>({...vm.s})</script>`)
	agent.Run("fill Home Niger Day 2031-03-15 Bags 3 Active true")
	testkit.Contains(t, state(), `{"home":"Niger","day":"2031-03-15","bags":3,"active":true}`)
}

func TestListsOverASelect(t *testing.T) {
	agent, shown, state := open(t, `jquery/dist/jquery.js select2/dist/js/select2.js select2/dist/css/select2.css
choices.js/public/assets/scripts/choices.js
		choices.js/public/assets/styles/choices.css tom-select/dist/js/tom-select.complete.js tom-select/dist/css/tom-select.css
sortablejs/Sortable.js`, `<form style="width:500px">
<p><label for=a>Home</label> <select id=a name=a style="width:300px"></select></p>
<label for=b>Work</label><select id=b name=b></select>
<label for=c>Trips</label><select id=c name=c multiple></select></form>
<ul id=order><li>One<li>Two<li>Three</ul><script>$('select').html(countries.map(name=>'<option>'+name).join(''));
$(a).select2();new Choices(b);new TomSelect(c);Sortable.create(order);
state=()=>[$('form').serialize(),$('.choices__list--single').text(),order.textContent]</script>`)
	testkit.Contains(t, shown, "combobox \"Home\" value=\"Austria\" [1]\ncombobox \"Work\" value=\"Austria\" [2]\ncombobox \"Trips\" [3]\n")
	agent.Run("select Home Niger && select '#b' Nigeria && select Trips Norway Niger && drag Three One")
	testkit.Contains(t, state(), "a=Niger&b=Nigeria&", "c=Norway", "c=Niger", `"Nigeria","ThreeOneTwo"`)
}

func TestVirtualGrid(t *testing.T) {
	agent, _, _ := open(t, "ag-grid-community/dist/ag-grid-community.min.js",
		`<div id=grid class=ag-theme-quartz style="height:400px"></div><script>
agGrid.createGrid(grid,{pagination:true,paginationPageSize:50,columnDefs:[{field:'id',pinned:'left'},{field:'price'}],
rowData:Array.from({length:120},(_,id)=>({id,price:id*37%120}))})</script>`)
	rows := agent.Run("click Price && table --next 'Next Page'")
	testkit.Contains(t, rows, "Id\tPrice\n0\t0\n13\t1\n26\t2\n", "107\t119\n120 rows from 3 pages")
}

const code = "def f(x):\n\tif x:\n\t\treturn {\"a\": (1,\n  2)}\n"

func TestCodeMirror5(t *testing.T) {
	agent, _, state := open(t,
		"codemirror/lib/codemirror.js codemirror/lib/codemirror.css codemirror/mode/python/python.js "+
			"codemirror/addon/edit/closebrackets.js",
		`<body><script>const editor=CodeMirror(document.body,{value:'old',mode:'python',autoCloseBrackets:true});
state=()=>editor.getValue()</script>`)
	agent.Call("browser_form_input_fill", args{"selector": "code editor", "value": code})
	testkit.Contains(t, state(), `"def f(x):\n\tif x:\n\t\treturn {\"a\": (1,\n  2)}\n"`)
	agent.Call("browser_evaluate", args{"script": "editor.setValue('line\\n'.repeat(500) + 'last')"})
	if text := agent.Run("text 'code editor'"); text != strings.Repeat("line\n", 500)+"last" {
		t.Errorf("the editor's text is %.100q", text)
	}
	findsWithoutMovingTheCursor(t, agent, state)
}

// findsWithoutMovingTheCursor needs an editor whose first of many lines is "line", and whose last is "last".
func findsWithoutMovingTheCursor(t *testing.T, agent *testkit.Agent, state func() string) {
	t.Helper()
	agent.Run("click 'code editor' && press Control+Home && press ArrowRight --count 2")
	testkit.Contains(t, agent.Run("snapshot --find last"), " partial", `"last"`)
	agent.Run("type X")
	testkit.Contains(t, state(), `"liXne\nline\n`)
}

func TestCodeMirror6(t *testing.T) {
	agent, _, state := open(t, "", `<script type=importmap>{"imports":{"@codemirror/state":"/lib/@codemirror/state/dist/index.js",
"style-mod":"/lib/style-mod/src/style-mod.js",
"w3c-keyname":"/lib/w3c-keyname/index.js","crelt":"/lib/crelt/index.js",
"@marijn/find-cluster-break":"/lib/@marijn/find-cluster-break/src/index.js"}}</script><body>
<script type=module>import {EditorView} from '/lib/@codemirror/view/dist/index.js';
const view=new EditorView({doc:'old',parent:document.body});
window.view=view;window.state=()=>view.state.doc.toString()</script>`)
	agent.Call("browser_form_input_fill", args{"selector": "code editor", "value": code})
	testkit.Contains(t, state(), `"def f(x):\n\tif x:\n\t\treturn {\"a\": (1,\n  2)}\n"`)
	agent.Call("browser_evaluate",
		args{"script": "view.dispatch({changes: {from: 0, to: view.state.doc.length, insert: 'line\\n'.repeat(500) + 'last'}})"})
	findsWithoutMovingTheCursor(t, agent, state)
}
