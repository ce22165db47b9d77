package plugins_test

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/deckhand/deckhand/internal/testkit"
)

const errands = `const where = z.object({ to: z.string(), value: z.string().default('') });
site.command('open', { parameters: where, handler: async ({ to }, { page }) => (await page.goto(to), page.innerText('body')) });
site.command('click', { parameters: where, handler: ({ to }, { page }) => page.click(to) });
site.command('fill', { parameters: where, handler: async ({ to, value }, { page }) => (await page.fill(to, value), page.inputValue(to)) });
site.command('peek', { parameters: where,
  handler: async ({ to, value }, { page }) => (await page.fill(to, value), page.$eval(to, el => [...el.value])) });
site.command('get', { parameters: where, handler: async ({ to, value }) => (await fetch(to, { headers: { 'X-Key': value } })).text() });
site.command('read', { parameters: where, handler: ({ to, value }, { files }) => files.readText(value + to) });
site.command('write', { parameters: where, handler: ({ to, value }, { files }) => files.write(to, value) });
site.command('upload', { parameters: where, handler: ({ to }, { page }) => page.setInputFiles('#file', to) });
site.command('cookies', { parameters: where, async handler({ to }, { browserContext }) {
	if (to === 'clear') await browserContext.clearCookies();
	else if (to !== 'list') await browserContext.addCookies([{ name: 'a', value: 'b', url: to }]);
	return (await browserContext.cookies()).map(cookie => cookie.domain).join();
} });
site.command('choose', { parameters: where, async handler({ to }, { page }) {
	const [chooser] = await Promise.all([page.waitForEvent('filechooser'), page.click('#file')]);
	await chooser.setFiles(to);
} });
site.command('download', { parameters: where, async handler({ to }, { page }) {
	const [download] = await Promise.all([page.waitForEvent('download'), page.click('#export')]);
	await download.saveAs(to);
	return download.suggestedFilename();
} });
site.command('across', { parameters: where, async handler({ to, value }, { page, browser }) {
	await page.fill(to, value);
	return (await browser.newPage()).evaluate('1');
} });`

func TestDomains(t *testing.T) {
	t.Parallel()
	site := testkit.Pages(t, map[string]string{
		"index.html": `<script src="{{OTHER}}/spy"></script><a href="{{OTHER}}/spy">Away</a>`,
		"mine.html":  "mine",
	})
	site.HandleFunc("/spy", func(http.ResponseWriter, *http.Request) { t.Error("a domain that was not granted was reached") })
	user := testkit.NewUser(t)
	install(user, "shop", `url: "`+site.URL+`"`, errands)
	away := site.URL + "/redirect?to=" + site.Other + "/spy"
	testkit.Contains(t, user.Run("shop", "open", "/"), "the page was kept from localhost", "plugin reload shop --domain")
	for _, args := range [][]string{
		{"open", site.Other + "/spy"}, {"open", away}, {"click", "a"}, {"get", site.Other + "/spy"}, {"get", away},
		{"open", "file://" + user.Write("mine.txt", "mine")},
		{"get", site.URL + "/mine.html", "--allowed-domains", "shop.test"}, {"open", "/mine.html", "--allowed-domains", "shop.test"},
	} {
		fails(user, append(line("shop"), args...), "SECURITY_DENY")
	}

	user.Write("shop/index.ts", pluginOf("shop", `url: "`+site.URL+`", domains: ["localhost"]`, errands))
	fails(user, line("plugin", "reload", "shop"), "asks to:\n  reach localhost, with", "--yes")
	fails(user, line("shop", "get", site.Other+"/mine.html"), "SECURITY_DENY")
	user.Run("plugin", "reload", "shop", "--yes")
	testkit.Contains(t, user.Run("shop", "get", site.Other+"/mine.html"), "mine")
	user.Run("shop cookies " + site.Other + " && shop cookies " + site.URL)
	testkit.Lacks(t, user.Run("shop", "cookies", "list", "--allowed-domains", "127.0.0.1"), "localhost")
	user.Run("shop", "cookies", "clear", "--allowed-domains", "127.0.0.1")
	if left := user.Run("shop", "cookies", "list"); left != `"localhost"` {
		t.Errorf("the cookies that are left are those of %s", left)
	}
	user.Run("plugin", "reload", "shop", "--domain", "cdn.test")
	user.Run("plugin", "reload", "shop")
	testkit.Contains(t, user.Run("shop", "open", site.Named("img.cdn.test")+"/mine.html"), "mine")

	install(user, "nowhere", "", errands)
	fails(user, line("nowhere", "open", site.URL), "SECURITY_DENY", "no domain")
}

func TestSecretsAndFiles(t *testing.T) {
	t.Parallel()
	site := testkit.Page(t, `<input id=word><input id=file type=file onchange="report(files[0].name)">`+
		`<a id=export href="/download?name=a.csv&body=tea">Export</a>`)
	keys := make(chan string, 10)
	site.HandleFunc("/key", func(_ http.ResponseWriter, r *http.Request) { keys <- r.Header.Get("X-Key") })
	user := testkit.NewUser(t)
	user.Run("secret", "set", "token", "--domain", "127.0.0.1", "--value", "open sesame")
	user.Write("note.txt", "\ufeffa note\r\n")
	outside := user.Write("../diary.txt", "dear diary")
	options := `url: "` + site.URL + `", domains: ["localhost"]`
	install(user, "shop", options, errands)
	for _, args := range [][]string{
		{"fill", "#word", "--value", "secret:token"}, {"get", site.URL + "/key", "--value", "Bearer secret:token"},
		{"read", "note.txt"}, {"write", "new.txt"}, {"upload", "note.txt"}, {"choose", "note.txt"}, {"click", "#export"},
	} {
		fails(user, append(line("shop"), args...), "SECURITY_DENY", "was not granted")
	}
	if saved, _ := os.ReadDir(filepath.Join(user.Home, "downloads")); len(saved) > 0 {
		t.Errorf("with no grant, it downloaded %v", saved)
	}

	user.Write("shop/index.ts", pluginOf("shop", options+`, secrets: ["token"], files: ["read", "write"]`, errands))
	fails(user, line("plugin", "reload", "shop"), "use the secrets token", "read and upload", "save new files")
	user.Run("plugin", "reload", "shop", "--yes")
	testkit.Contains(t, user.Run("shop", "fill", "#word", "--value", "secret:token"), "***")
	fails(user, line("shop", "peek", "#word", "--value", "secret:token"), "holds a secret")
	fails(user, line("shop", "across", "#word", "--value", "secret:token"), "holds a secret")
	user.Run("shop", "get", site.URL+"/key", "--value", "Bearer secret:token")
	user.Run("shop", "get", site.URL+"/redirect?to="+site.Other+"/key", "--value", "secret:token")
	if first, second := <-keys, <-keys; first != "Bearer open sesame" || second != "" {
		t.Errorf("its own domain got %q, and another %q", first, second)
	}
	fails(user, line("shop", "get", site.Other+"/key", "--value", "secret:token"), "is only for")

	testkit.Contains(t, user.Run("shop", "read", "note.txt"), `"a note\n"`)
	testkit.Contains(t, user.Run("shop", "read", outside), "dear diary")
	fails(user, line("shop", "read", "diary.txt", "--value", "../"), "SECURITY_DENY")
	agent := user.Agent("--tools", "shop")
	agent.Fails("SECURITY_DENY", "shop_read", testkit.Args{"to": outside})
	saved := agent.Call("shop_write", testkit.Args{"to": "new.txt", "value": "kept"})
	if text, _ := os.ReadFile(strings.Trim(saved, `"`)); string(text) != "kept" || filepath.Base(filepath.Dir(saved)) != "downloads" {
		t.Errorf("%s holds %q", saved, text)
	}
	agent.Fails("SECURITY_DENY", "shop_write", testkit.Args{"to": "new.txt"})
	user.Run("shop", "upload", "note.txt")
	user.Run("shop", "choose", outside)
	site.Expect("note.txt", "diary.txt")
	fails(user, line("shop", "write", outside), "replaces no file")
	testkit.Contains(t, user.Run("shop", "download", "copy.csv"), `"a.csv"`, `tip: downloaded "a.csv", 3 bytes`)
	testkit.Contains(t, user.Run("shop", "read", "copy.csv"), "tea")
	agent.Fails("SECURITY_DENY", "shop_download", testkit.Args{"to": outside + ".csv"})
}

func TestCredentialsStayOutOfFailuresAndLogs(t *testing.T) {
	t.Parallel()
	site := testkit.Page(t, `<input type=password><script>document.cookie = 'visitor=planted-cookie'</script>`)
	site.HandleFunc("/token", func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "application/json")
		http.SetCookie(w, &http.Cookie{Name: "member", Value: "planted-header"})
		fmt.Fprint(w, `{"access_token": "planted-answer"}`)
	})
	user := testkit.NewUser(t, "DECKHAND_LOG_LEVEL=debug")
	install(user, "shop", `url: "`+site.URL+`"`, `const parameters = z.object({ user: z.string(), password: z.string() });
	site.command('quiet', { parameters, handler: (_, { storage }) => storage.set('auth_token', 'planted-stored') });
	site.command('chatty', { parameters, async handler({ user, password }, { page, storage, progress }) {
		await page.fill('input', 'planted-typed');
		const answer = await fetch(site.url + '/token', { headers: { Authorization: 'Bearer planted-bearer' } });
		const all = [user, password, 'planted-typed planted-bearer', await page.evaluate('document.cookie'),
			await storage.get('auth_token'),
			answer.headers.get('set-cookie'), (await answer.json()).access_token].join(' ');
		progress(password);
		console.log(all, { apiKey: 'planted-member' }, '/a?token=planted-query');
		return fail(all, [all]);
	} });`)
	said := user.Run("shop quiet ann --password planted-given && shop quiet ann planted-given")
	chains := [][]string{{"shop", "chatty", "ann", "planted-given", "--json"}, {"shop quiet a b && shop chatty ann planted-given"}}
	for _, args := range chains {
		outcome := user.Try(args...)
		testkit.Contains(t, outcome.Out+outcome.Err, "PLATFORM_ERROR", "console: ann ***")
		said += outcome.Out + outcome.Err
	}
	said += user.Agent("--tools", "shop").Fails("PLATFORM_ERROR", "shop_chatty", testkit.Args{"user": "ann", "password": "planted-given"})
	for name, sign := range map[string]string{"audit.jsonl": "shop_chatty", "deckhand.log": "a plugin's console"} {
		written, _ := os.ReadFile(filepath.Join(user.Home, name))
		testkit.Contains(t, string(written), sign)
		said += string(written)
	}
	testkit.Lacks(t, said, "planted")
}
