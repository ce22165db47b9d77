package search_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/deckhand/deckhand/internal/testkit"
)

func TestClosedPagesAreRememberedForTheirProfileAlone(t *testing.T) {
	t.Parallel()
	site, user := library(t), testkit.NewUser(t, withTinyModel(t, "DECKHAND_SEARCH_MEMORY=true")...)
	user.Run(fmt.Sprintf("goto %s/kettle.html && new-tab %s/violin.html", site.Named("tea.test"), site.Named("music.test")))
	testkit.Eventually(t, "both pages are stored with their vectors", func() bool {
		return strings.Count(remembered(user), `"scales"`) == 2
	})
	// This agent has the same profile, but the tab is another session's.
	expectTitles(t, ask(user.Agent("--tools", "search"), "boiler"))
	user.Run("goto " + site.Named("music.test") + "/violin.html#pegs && search fiddle") // the same page, for all that follows
	user.Run("daemon", "stop")

	testkit.Contains(t, user.Run("search", "boiler"),
		`[closed, read 20`, `"Descaling" `+site.Named("tea.test")+"/kettle.html", "Fill the kettle")
	testkit.Contains(t, user.Run("search", "boiler", "--since", "1h"), "Descaling")
	testkit.Contains(t, user.Run("search", "boiler", "--before", "yesterday"), "nothing matches")
	recalled := ask(user.Agent("--tools", "search"), "boiler")
	expectTitles(t, recalled, "Descaling")
	if !recalled.MatchedTabs[0].Closed || recalled.MatchedTabs[0].Index != nil {
		t.Errorf("a closed page is given as %+v", recalled.MatchedTabs[0])
	}
	for _, flag := range []string{"--isolated", "--profile=work", "--allowed-domains=music.test", "--search-memory=false"} {
		expectTitles(t, ask(user.Agent("--tools", "search", flag), "boiler"))
	}

	for _, flag := range []string{"--isolated", "--profile=work"} {
		other := user.Agent("--tools", "browser,search", flag)
		other.Open(site.URL + "/glacier.html")
		expectTitles(t, ask(other, "ice"), "高原考察")
		other.Run("close")
		if isKept := strings.Contains(remembered(user), "青藏高原"); isKept != (flag != "--isolated") {
			t.Errorf("with %s, the page was kept: %v", flag, isKept)
		}
		testkit.Contains(t, user.Run("search", "ice"), "nothing matches in 0 tabs and 2 remembered pages")
	}
	user.Run("daemon", "stop")
	user.Run("profile", "delete", "work")
	testkit.Lacks(t, remembered(user), "青藏高原")

	testkit.Contains(t, user.Try("search", "forget", "--site", "").Err, "site is empty")
	testkit.Contains(t, user.Run("search", "forget", "--before", "2d"), "forgot 0 pages")
	testkit.Contains(t, user.Run("search", "forget", "--site", "tea.test"), "forgot 1 page")
	testkit.Contains(t, user.Run("search", "boiler"), "nothing matches in 0 tabs and 1 remembered page")
	testkit.Contains(t, user.Run("--session", "other", "search", "forget"), "forgot 0 pages; other profiles and browsers still remember 2")
	forgotten := user.Run("--session", "other", "search", "forget", "--everywhere", "--url", site.Named("music.test")+"/violin.html")
	testkit.Contains(t, forgotten, "forgot 2 pages")
	if left := remembered(user); left != "" {
		t.Errorf("the memory still holds %s", left)
	}
}

func TestSecretsAndPasswordsAreNeverIndexed(t *testing.T) {
	t.Parallel()
	site := testkit.Page(t, `<title>Account</title><p>Your account.
		<input aria-label=Key oninput="key.innerText = document.title = 'Key ' + value">
		<input aria-label=Password type=password oninput="echo.innerText = 'You typed ' + value"><textarea>draftwords</textarea>
		<p id=key></p><p id=echo></p><p contenteditable style="-webkit-text-security: disc">dottedpin</p>`)
	user := testkit.NewUser(t, "DECKHAND_SEARCH_MEMORY=true")
	user.Run("goto", site.Named("bank.test")+"/?access_token=urltoken")
	if outcome := user.Pipe("swordfish", "secret", "set", "bank", "--domain", "bank.test"); outcome.Code != 0 {
		t.Fatal(outcome.Err)
	}
	user.Run("fill Key secret:bank && fill Password hunter2hunter")
	private := []string{"swordfish", "hunter2hunter", "draftwords", "dottedpin", "urltoken"}
	for _, word := range private {
		testkit.Contains(t, user.Run("search", word), "nothing matches in 1 tab")
	}
	testkit.Contains(t, user.Run("search", "account"), "Your account. Key *** You typed ***")
	testkit.Contains(t, remembered(user), "You typed ***")
	testkit.Lacks(t, remembered(user), private...)
	testkit.Contains(t, user.Run("search", "forget", "--url", site.Named("bank.test")+"/?access_token=urltoken"), "forgot 1 page")
}
