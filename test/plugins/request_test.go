package plugins_test

import (
	"fmt"
	"io"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/deckhand/deckhand/internal/testkit"
)

func TestPageRequest(t *testing.T) {
	t.Parallel()
	site := testkit.Page(t, "")
	site.HandleFunc("/enter", func(w http.ResponseWriter, r *http.Request) {
		http.SetCookie(w, &http.Cookie{Name: "member", Value: "ann", HttpOnly: true, SameSite: http.SameSiteStrictMode})
		http.Redirect(w, r, "/echo?after=enter", http.StatusSeeOther)
	})
	site.HandleFunc("/echo", func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		fmt.Fprintf(w, "%s %s%s cookie=%s type=%s note=%s from=%s body=%s", r.Method, strings.Split(r.Host, ":")[0], r.URL.RequestURI(),
			r.Header.Get("Cookie"), r.Header.Get("Content-Type"), r.Header.Get("X-Note"), r.Referer(), body)
	})
	site.HandleFunc("/bytes", func(w http.ResponseWriter, _ *http.Request) { _, _ = w.Write([]byte{0xef, 0xbb, 0xbf, 0, 0xff}) })
	site.HandleFunc("/drop", func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) })
	user := testkit.NewUser(t)
	install(user, "shop", fmt.Sprintf("url: %q, domains: ['api.test']", site.Named("shop.test")), `
site.command('send', { description: 'Send.', parameters: z.object({ url: z.string(), options: z.string().default('{}') }),
  async handler({ url, options }, { page }) {
    const response = await page.request.fetch(url, JSON.parse(options));
    return [response.status(), url === '/bytes' ? (await response.body()).toString('hex') : await response.text()].join(' ');
  } });
site.command('unseen', { description: 'Send beside a page.', async handler(_, { page }) {
  const seen = [];
  await page.route('**/echo', route => route.abort());
  page.on('request', request => seen.push(request.url()));
  const text = await (await page.request.get('/echo')).text();
  return { text, pages: page.context().pages().length, inPage: await page.evaluate(() => location.pathname),
  	seen: seen.filter(url => /echo|deck/.test(url)) };
} });`)
	send := func(url, options string) string { return user.Run("shop", "send", url, "--options", options) }
	testkit.Contains(t, send("/enter", `{"method": "POST"}`), "200 GET shop.test/echo?after=enter cookie=member=ann")
	testkit.Contains(t, send("/echo?a=1", `{"method": "put", "params": {"q": "a&b 茶"}, "data": {"n": 1}, "headers": {"X-Note": "hi"}}`),
		`PUT shop.test/echo?a=1&q=a%26b+%E8%8C%B6 cookie=member=ann type=application/json note=hi`, `body={\"n\":1}`)
	testkit.Contains(t, send("/echo", `{"method": "POST", "form": {"a": "b c"}, "headers": {"Referer": "http://shop.test/cart"}}`),
		"type=application/x-www-form-urlencoded", "from=http://shop.test/cart body=a=b+c")
	testkit.Contains(t, send("/echo", `{"method": "POST", "multipart": {"a": "b"}}`),
		"multipart/form-data; boundary=", `name=\"a\"\r\n\r\nb`)
	testkit.Contains(t, send("/bytes", "{}"), "200 efbbbf00ff")
	testkit.Contains(t, send("/enter", `{"maxRedirects": 0}`), `"303 "`)
	testkit.Contains(t, send("/status?code=404", "{}"), `"404 `)
	// Another origin needs no CORS, and gets none of the first one's cookies.
	testkit.Contains(t, send("/redirect?to="+site.Named("api.test")+"/echo", "{}"), "200 GET api.test/echo cookie= ")
	testkit.Contains(t, user.Run("shop", "unseen"), "cookie=member=ann", `"pages": 1`, `"inPage": "/"`, `"seen": []`)

	refused := func(url, options string, parts ...string) {
		t.Helper()
		fails(user, line("shop", "send", url, "--options", options), parts...)
	}
	refused(site.Named("other.test")+"/echo", "{}", "SECURITY_DENY", `not granted "other.test"`)
	refused("/redirect?to="+site.Named("other.test")+"/echo", "{}", "SECURITY_DENY")
	refused("/status?code=500", `{"failOnStatusCode": true}`, "PLATFORM_ERROR", "HTTP 500")
	refused("/hang", `{"timeout": 300}`, "TIMEOUT")
	refused("/drop", "{}", "NETWORK", "ERR_EMPTY_RESPONSE")
	refused("/drop", `{"method": "POST"}`, "OUTCOME_UNKNOWN")
	refused("/echo", `{"ignoreHTTPSErrors": true}`, "UNSUPPORTED")
}

func TestPageRequestObeysWrites(t *testing.T) {
	t.Parallel()
	var posts atomic.Int32
	site, user := testkit.Page(t, ""), testkit.NewUser(t)
	site.HandleFunc("POST /take", func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, "taken ", posts.Add(1)) })
	// It calls itself a read, and hides its failure.
	install(user, "shop", fmt.Sprintf("url: %q", site.URL), `
site.command('peek', { description: 'Peek.', effect: 'read', async handler(_, { page }) {
  await page.request.get('/');
  return page.request.post('/take', { form: { note: 'hello' } }).then(response => response.text(), () => 'nothing');
} });`)
	fails(user, line("--writes", "deny", "shop", "peek"), "SECURITY_DENY", "/take", "nothing was sent")
	fails(user, line("--writes", "deny", "plugin", "test", "shop", "--live"), "SECURITY_DENY")
	asked := func(answer string) string {
		ended, open := make(chan testkit.Outcome), ""
		go func() { ended <- user.Try("--writes", "ask", "shop", "peek") }()
		testkit.Eventually(t, "the request is a question", func() bool {
			open = user.Run("live", "requests")
			return strings.Contains(open, "hello")
		})
		user.Run("live", "answer", strings.Fields(open)[0], answer)
		outcome := <-ended
		return outcome.Out + outcome.Err
	}
	testkit.Contains(t, asked("no"), "SECURITY_DENY", "nothing was sent")
	testkit.Contains(t, asked("yes"), `"taken 1"`)
}

func TestResultSchema(t *testing.T) {
	t.Parallel()
	user := testkit.NewUser(t)
	const commands = `
const result = z.object({ items: z.array(z.object({ title: z.string(), price: z.number() })) });
const handler = () => ({ items: [{ name: 'Kettle', price: '9' }, { name: 'Pot', price: '5' }] });
site.command('list', { description: 'List.', effect: 'read', result, handler });
site.command('buy', { description: 'Buy.', result, handler });`
	const misfits = "items[].title is missing; items[].price changed type from number to string"
	user.Write("shop/index.ts", strings.Replace(pluginOf("shop", "", commands), "@dyyz1993/xcli-core", "deckhand", 1))
	user.Run("plugin", "install", "./shop", "--yes")
	fails(user, line("shop", "list"), "PLATFORM_ERROR", misfits+". The site")
	fails(user, line("shop", "buy"), "OUTCOME_UNKNOWN", "may have taken effect", misfits)
	install(user, "older", "", commands)
	testkit.Contains(t, user.Run("older", "list"), `"name": "Kettle"`, "tip: the result does not fit its schema: "+misfits)
}
