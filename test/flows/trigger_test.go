package flows_test

import (
	"strings"
	"testing"
	"time"

	"github.com/deckhand/deckhand/internal/testkit"
)

func TestTimedTriggersSurviveARestart(t *testing.T) {
	user := newUser(t)
	user.Write("tick.yaml", "version: 1\nsteps: [{set: {a: 1}}]\n")
	user.Run("flow", "import", "tick.yaml")
	runs := func() int {
		return strings.Count(user.Run("flow", "runs", "--limit", "1000"), "tick succeeded (trigger often)")
	}

	testkit.Contains(t, user.Run("trigger", "add", "nine", "tick", "--cron", "0 9 29 2 *", "--zone", "Asia/Shanghai"),
		"-02-29T09:00:00+08:00")
	testkit.Contains(t, fails(t, user, "trigger", "add", "bad", "tick", "--cron", "0 9 *"), "the cron line")
	testkit.Contains(t, fails(t, user, "trigger", "add", "bad", "tick", "--at", "2001-01-01 09:00"), "no time to come")
	testkit.Contains(t, user.Run("trigger", "fire", "nine"), "tick succeeded")

	user.Run("trigger", "add", "often", "tick", "--every", "1s")
	testkit.Eventually(t, "it has fired", func() bool { return runs() > 0 })
	user.Run("daemon", "stop")
	before := runs()
	user.Run("daemon", "start")
	testkit.Eventually(t, "it has fired again", func() bool { return runs() > before })
	user.Run("trigger", "remove", "often")
	testkit.Lacks(t, user.Run("trigger", "list"), "often")
}

func TestAPageFiresTriggers(t *testing.T) {
	user := newUser(t)
	site := testkit.Pages(t, map[string]string{"index.html": `<p id="alarm" hidden>Alarm</p>`, "login.html": "Sign in"})
	// The flow does again all that fires it, which must not fire it again.
	user.Write("note.yaml", "version: 1\nvariables: {why: none}\nsteps:\n- evaluate-fn: {fn: \"await fetch('/ping'); "+
		"history.pushState(0, '', '?' + args); report(args)\", args: ['${why}']}\n")
	user.Run("flow", "import", "note.yaml")
	user.Run("goto", site.URL)
	user.Run("trigger", "add", "dom", "note", "--appears", "#alarm", "--var", "why=dom")
	user.Run("trigger", "add", "url", "note", "--url", "/login", "--var", "why=url")
	user.Run("eval", "alarm.hidden = false")
	site.Expect("dom")
	testkit.Contains(t, user.Run("trigger", "list"), "off, since it has fired")

	user.Run("trigger", "add", "net", "note", "--request", "/ping", "--var", "why=net")
	testkit.Eventually(t, "the request has fired it", func() bool {
		user.Run("eval", "void fetch('/ping')")
		return strings.Contains(user.Run("flow", "runs"), "(trigger net)")
	})
	user.Run("trigger", "remove", "net")

	user.Run("trigger", "add", "url", "note", "--url", "/login", "--var", "why=url", "--overwrite")
	user.Run("goto", site.URL+"/login.html")
	testkit.Eventually(t, "the address has fired it", func() bool {
		return strings.Contains(user.Run("flow", "runs"), "succeeded (trigger url)")
	})
	user.Run("trigger", "add", "later", "note", "--appears", "Sign out", "--var", "why=later")
	user.Run("eval", "document.body.textContent = 'Sign out'")
	testkit.Eventually(t, "a later trigger has fired", func() bool {
		return strings.Contains(user.Run("flow", "runs"), "succeeded (trigger later)")
	})
	if runs := user.Run("flow", "runs"); strings.Count(runs, "(trigger url)") != 1 {
		t.Errorf("a flow set itself off:\n%s", runs)
	}
}

func TestOneEventFiresEveryTriggerThatWaitsForIt(t *testing.T) {
	user := newUser(t)
	site := testkit.Page(t, `<p id="busy">Busy</p>
		<button onclick="busy.remove(); fetch('/ping'); history.pushState(0, '', '?done')">Go</button>`)
	user.Write("tell.yaml", "version: 1\nsteps: [title]\n")
	user.Run("flow", "import", "tell.yaml")
	user.Run("goto", site.URL)
	user.Run("trigger", "add", "gone", "tell", "--disappears", "#busy")
	user.Run("trigger", "add", "url", "tell", "--url", "?done")
	user.Run("trigger", "add", "net", "tell", "--request", "/ping")
	user.Run("trigger", "add", "soon", "tell", "--at", time.Now().Add(5*time.Second).Format(time.RFC3339))
	user.Run("click", "Go")
	for _, name := range []string{"url", "net", "gone", "soon"} {
		testkit.Eventually(t, name+" has fired", func() bool {
			return strings.Contains(user.Run("flow", "runs"), "succeeded (trigger "+name+")")
		})
	}
}

func TestAMalformedSelectorNeverWaitsInSilence(t *testing.T) {
	user := newUser(t)
	user.Write("tell.yaml", "version: 1\nsteps: [title]\n")
	user.Run("flow", "import", "tell.yaml")
	user.Run("trigger", "add", "early", "tell", "--appears", "//div[@id=")
	user.Run("goto", testkit.Page(t, "Ready").URL)
	testkit.Contains(t, user.Try("trigger", "add", "late", "tell", "--appears", "//div[@id=").Err, "INVALID_ARGUMENT", "is malformed")
	testkit.Eventually(t, "it is off", func() bool { return strings.Contains(user.Run("trigger", "list"), "off, since the selector") })
	testkit.Lacks(t, user.Run("trigger", "list")+user.Run("flow", "runs"), "late", "(trigger early)")
}
