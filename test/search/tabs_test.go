package search_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/deckhand/deckhand/internal/feature/search/searchtest"
	"github.com/deckhand/deckhand/internal/testkit"
)

func TestKeywordsAnswerUntilAModelIsPulled(t *testing.T) {
	t.Parallel()
	site, hub := library(t), searchtest.NewHub(t, searchtest.Tiny().Files())
	user := testkit.NewUser(t, "HF_ENDPOINT="+hub.URL, "DECKHAND_SEARCH_MODEL=acme/tiny")
	testkit.Contains(t, user.Run("search", "anything"), "nothing matches in 0 tabs")
	user.Run(fmt.Sprintf("goto %[1]s/kettle.html && new-tab %[1]s/violin.html && new-tab %[1]s/glacier.html && new-tab about:blank",
		site.URL))
	user.Run("new-tab", "file://"+user.Write("notes.html", "<p>vinegar"))

	want := `[0] "Descaling" ` + site.URL + `/kettle.html 0.`
	testkit.Contains(t, user.Run("search", "Vinegar", "kettles"), want,
		`  "Limescale builds up in hard water. Fill the kettle with vinegar, and let it stand. Next"`,
		"keywords only: there is no model; `deckhand model pull acme/tiny` downloads it")
	testkit.Contains(t, user.Run("search", "冰川"), `[2] "高原考察"`)
	for _, inside := range []string{"pegs", "rosin", "luthiery"} {
		testkit.Contains(t, user.Run("search", inside), `[1] "Tuning"`)
	}
	for _, absent := range []string{"zeppelin", "glacier", "fiddle"} { // hidden, in a menu, and only meant
		testkit.Contains(t, user.Run("search", absent), "nothing matches in 3 tabs")
	}
	testkit.Contains(t, user.Run("new-tab "+site.URL+"/ledger.html && search aardvark"), `[5] "Ledger"`)
	testkit.Contains(t, user.Run("search", "okapi"), "nothing matches in 4 tabs", "the tabs [5] are long")
	user.Run("close-tab", "5")
	user.Run("config", "set", "search_index", "true")
	testkit.Contains(t, user.Run("search", "status"), "search_index is still false in this session")
	user.Run("config", "set", "search_index", "false")
	testkit.Contains(t, user.Run("model", "status"), "acme/tiny: absent")
	if asked := hub.Requests(); len(asked) > 0 {
		t.Errorf("the hub was asked unbidden: %q", asked)
	}

	pulled := user.Try("model", "pull")
	testkit.Contains(t, pulled.Out, "pulled acme/tiny", "its checksums match")
	testkit.Contains(t, pulled.Err, "########] 100% of 0.5 MB model.safetensors")
	testkit.Contains(t, user.Run("model", "status"), "acme/tiny: ready")
	for query, first := range map[string]string{"fiddle": `[1] "Tuning"`, "ice": `[2] "高原考察"`, "壶": `[0] "Descaling"`} {
		if got := user.Run("search", query); !strings.HasPrefix(got, first) || strings.Count(got, "\n") != 1 {
			t.Errorf("search %s gave:\n%s\nwant only %s", query, got, first)
		}
	}
}

func TestAnAgentFindsATabAndSwitchesToIt(t *testing.T) {
	t.Parallel()
	site, user := library(t), testkit.NewUser(t, withTinyModel(t)...)
	agent := user.Agent("--tools", "browser,search")
	agent.Run(fmt.Sprintf("goto %[1]s/kettle.html && new-tab %[1]s/violin.html", site.URL))
	reply := agent.Call("search_tabs_content", testkit.Args{"query": "boiler"})
	testkit.Contains(t, reply, `{"success":true,"totalTabsSearched":2,"matchedTabsCount":1,"vectorSearchEnabled":true,`+
		`"indexStats":{"tabs":2,"passages":4},`+
		`"matchedTabs":[{"index":0,"tabId":0,"url":"`+site.URL+`/kettle.html","title":"Descaling","semanticScore":0.65,`+
		`"matchedSnippets":["Limescale`, `"chunkSource":"content","timestamp":1`)
	testkit.Contains(t, agent.Call("browser_switch_tab", testkit.Args{"index": 0}), "Descaling")

	agent.Run(`eval 'document.querySelector("p").append(" Then ride a bicycle.")'`)
	expectTitles(t, ask(agent, "bike"), "Descaling")

	agent.Run(`eval 'void setTimeout(alert, 0, "Wait")' || title`)
	testkit.Eventually(t, "the dialog is open", func() bool { return ask(agent, "bike").Notes != nil })
	blocked := ask(agent, "bike")
	expectTitles(t, blocked, "Descaling")
	testkit.Contains(t, blocked.Notes[0], "the tabs [0] could not be read now")

	expectTitles(t, ask(user.Agent("--tools", "search"), "boiler"))
	expectTitles(t, ask(user.Agent("--tools", "chrome"), "boiler"))
	user.Agent().Fails("SECURITY_DENY", "search_tabs_content", testkit.Args{"query": "boiler"})
	testkit.Contains(t, agent.Fails("INVALID_ARGUMENT", "search_tabs_content", testkit.Args{"query": strings.Repeat("长", 1001)}),
		"between 1 and 1000")
	testkit.Contains(t, agent.Fails("INVALID_ARGUMENT", "search_tabs_content", testkit.Args{"query": "x", "since": "today"}),
		"search_memory")
	testkit.Contains(t, agent.Fails("INVALID_ARGUMENT", "search_tabs_content", testkit.Args{"query": "x", "since": "lately"}),
		"write today, yesterday")
	agent.Fails("SECURITY_DENY", "browser_run", testkit.Args{"script": "search forget"})
	testkit.Lacks(t, remembered(user), "kettle")
}

func TestPagesAreIndexedInTheBackgroundAndDropped(t *testing.T) {
	t.Parallel()
	site, hub := library(t), searchtest.NewHub(t, searchtest.Tiny().Files())
	user := testkit.NewUser(t, "HF_ENDPOINT="+hub.URL, "DECKHAND_SEARCH_MODEL=acme/tiny", "DECKHAND_SEARCH_INDEX=true")
	await := func(what string, tabs, passages int) {
		t.Helper()
		testkit.Eventually(t, what, func() bool {
			status := statusOf(user)
			return status.Tabs == tabs && status.Passages == passages && status.Pending == 0 && status.Model.State == "ready"
		})
	}
	user.Run(fmt.Sprintf("goto %[1]s/violin.html && new-tab %[1]s/kettle.html", site.URL))
	testkit.Eventually(t, "both tabs are read", func() bool { return statusOf(user).Tabs == 2 })
	user.Run("model", "pull")
	await("both tabs are embedded by a model that came later", 2, 4)
	user.Run(`eval 'document.title = ""' && click Next`)
	await("the new route has taken the old one's place", 2, 3)
	user.Run("goto", "about:blank")
	await("the page that was left is dropped", 1, 2)
	user.Run("close-tab", "0")
	await("the closed tab is dropped", 0, 0)
	testkit.Lacks(t, remembered(user), "kettle")
}

func TestADamagedModelIsRefusedWithTheRemedy(t *testing.T) {
	t.Parallel()
	files := searchtest.Tiny().Files()
	user := testkit.NewUser(t, "DECKHAND_SEARCH_MODEL=./model")
	for name, data := range files {
		user.Write("model/"+name, string(data))
	}
	weights := string(files["model.safetensors"])
	user.Write("model/model.safetensors", weights[:len(weights)/2])
	const problem = "model.safetensors: it is cut off; copy the model into its folder again"
	testkit.Contains(t, user.Run("model", "status"), "model: error: "+problem)
	testkit.Contains(t, user.Run("search", "kettle"), "keywords only: the model cannot be used: "+problem)
	user.Write("model/model.safetensors", weights)
	testkit.Contains(t, user.Run("model", "status", "./model"), "model: ready")
	testkit.Contains(t, user.Try("model", "pull", "large").Err, `"large" is no model; name multilingual, small`)
}
