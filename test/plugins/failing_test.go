package plugins_test

import (
	"strings"
	"testing"
	"unicode/utf16"

	"github.com/deckhand/deckhand/internal/testkit"
)

func TestACommandFailsAlone(t *testing.T) {
	t.Parallel()
	cases := []struct{ name, handler, want string }{
		{"throws", `() => { throw new Error('no stock') }`, "SCRIPT_ERROR: no stock (at index.ts:5)"},
		{"later", `async () => { await 0; null.x }`, "(at index.ts:6)"},
		{"fail", `() => (console.log('tried', { n: 1 }), fail('sold out', ['try tea']))`,
			"PLATFORM_ERROR: sold out\ntip: try tea\nconsole: tried {\"n\":1}"},
		{"plain", `() => ({ ok: false, error: 'closed' })`, "PLATFORM_ERROR: closed"},
		{"loops", `() => { for (;;) try { for (;;); } catch {} }`, "perhaps in an endless loop, and was stopped (at index.ts:9)"},
		{"recurses", `function deeper() { return 1 + deeper() }`, "endless recursion (at index.ts:10)"},
		{"hangs", `() => new Promise(() => {})`, "nothing can settle"},
		{"sleeps", `async (_, { page }) => { await page.waitForTimeout(60000) }`,
			"ran out of time, and may have run in part (at index.ts:12)"},
		{"node", `async () => { await import('node:fs') }`, `UNSUPPORTED: the Node module "node:fs" is not supported`},
		{"process", `() => process.env.HOME`,
			"process is not defined; plugins run without Node, and this is not supported (at index.ts:14)"},
		{"timer", `() => new Promise(() => setTimeout(() => { throw new Error('tick') }))`, "tick (at index.ts:15)"},
		{"matches", `() => /^(a+)+(?=b)/.test('a'.repeat(99))`, "TIMEOUT"},
		{"hoards", `() => { for (const all = []; ;) all.push(new ArrayBuffer(1e8)) }`, "more than 512 MB"},
		{"nests", `() => JSON.parse("[".repeat(5e6))`, "process crashed"},
		{"circle", `() => { const a = {}; return a.a = a }`, "circular"},
		{"unawaited", `(_, { storage }) => ok({ keys: storage.keys() })`, `"keys" in its result is a promise`},
		{"returns", `() => new Error('returned')`, "SCRIPT_ERROR: returned"},
		{"empty", `() => ({ data: null, tips: ['try tea'], message: 'no list' })`, "PLATFORM_ERROR: no list\ntip: try tea"},
	}
	var body strings.Builder
	for _, c := range cases {
		timeout := "undefined"
		if c.name == "loops" || c.name == "sleeps" || c.name == "matches" {
			timeout = "1500"
		}
		body.WriteString("site.command('" + c.name + "', { timeout: " + timeout + ", handler: " + c.handler + " });\n")
	}
	user := testkit.NewUser(t)
	install(user, "shop", "", body.String()+"site.command('fine', { handler: () => ok('x'.repeat(50000), ['a tip']) })")
	agent := user.Agent("--tools", "shop")
	for _, c := range cases {
		t.Run(c.name, func(t *testing.T) { fails(user.In(t), line("shop", c.name), c.want) })
		testkit.Contains(t, agent.Call("shop_fine", nil), "cut: that is 36 of 48 KB", "\ntip: a tip")
	}
}

func TestWhatDoesNotLoadSaysWhy(t *testing.T) {
	t.Parallel()
	user := testkit.NewUser(t)
	user.Write("private.json", `"not yours"`)
	user.Write("shop/index.ts", greeter("shop", "still here"))
	user.Run("plugin", "install", "./shop", "--yes")
	for _, c := range []struct{ source, want string }{
		{"\nconst a: = 1", "index.ts:2:10: Unexpected"},
		{"\nimport { readFileSync } from 'fs'; readFileSync('a')", `index.ts:2:30: the Node module "fs" is not supported`},
		{"import { chromium } from 'playwright'; chromium()", `the package "playwright" is not in the plugin's own node_modules`},
		{"import text from '../private.json'; export default text", "outside the plugin's folder"},
		{"await 1; export default () => {}", "top-level await is not supported"},
		{"export const a = 1", "must export a default function"},
		{"export default () => {}", "creates 0 sites"},
		{"export default api => {\napi.registerTool({}) }",
			"api.registerTool is not supported; deckhand.d.ts lists what is (at index.ts:2)"},
		{"export default api => api.onEvent('tick', () => {})", "the event tick is not supported"},
		{"import { tip } from 'deckhand';\ntip('a')", "deckhand.tip is not supported; deckhand.d.ts lists what is (at index.ts:2)"},
		{"export default () => fetch('http://127.0.0.1')", "not while the plugin loads"},
		{"const caf\xe9 = 1", "UTF-8"},
		{greeter("ssh", ""), "built-in"},
		{greeter("Shop!", ""), "no name"},
		{pluginOf("shop", "", "site.command('a', { parameters: z.string(), handler() {} })"), "must be a z.object"},
		{pluginOf("shop", "", "site.command('a', { examples: Array(9e4).fill({ cmd: 'shop a --long' }), handler() {} })"),
			"more than 1 MB"},
	} {
		user.Write("shop/index.ts", c.source)
		fails(user, line("plugin", "reload", "shop"), c.want)
	}
	testkit.Contains(t, user.Run("shop", "hello"), "still here")
}

func TestSourcesAsEditorsSaveThem(t *testing.T) {
	t.Parallel()
	user := testkit.NewUser(t)
	plugin := pluginOf("shop", "", "site.command('hello', { handler() {\nthrow new Error(`茶\n叶`) } })")
	source := "\ufeff" + strings.ReplaceAll(plugin, "\n", "\r\n")
	var wide []byte
	for _, unit := range utf16.Encode([]rune(source)) {
		wide = append(wide, byte(unit), byte(unit>>8))
	}
	user.Write("shop/package.json", "\ufeff{\"main\": \"lib/main.ts\"}\r\n")
	for _, saved := range []string{source, string(wide)} {
		user.Write("shop/lib/main.ts", saved)
		user.Run("plugin", "install", "./shop", "--yes", "--force")
		fails(user, line("shop", "hello"), "茶\n叶 (at lib/main.ts:6)")
	}
}

func TestParameters(t *testing.T) {
	t.Parallel()
	user := testkit.NewUser(t)
	install(user, "shop", "", `site.command('echo', { handler: p => JSON.stringify(p).replaceAll('"', ''), parameters: z.object({
		code: z.string().min(3), limit: z.coerce.number().optional().default(20), fast: z.boolean().default(true),
		size: z.enum(['s', 'l']).optional(), tags: z.array(z.string()).optional(), either: z.union([z.number(), z.boolean()]).optional(),
		note: z.string().nullable(), to: z.object({ zip: z.string(), floor: z.number().default(0) }).optional(),
		extra: z.record(z.unknown()).optional(), mail: z.string().email().optional(), stars: z.number().max(5).optional(),
	}) });`)
	testkit.Contains(t, user.Run("shop", "echo", "01234"), "{code:01234,limit:20,fast:true,note:null}")
	echoed := user.Run("shop", "echo", "--code", "abc", "--limit", "0", "--no-fast", "--size", "l", "--tags", "a", "--tags", "b",
		"--either", "5", "--note", "", "--to", `{"zip":"9"}`, "--extra", `{"a":[1]}`)
	testkit.Contains(t, echoed, "{code:abc,limit:0,fast:false,size:l,tags:[a,b],either:5,note:,to:{zip:9,floor:0},extra:{a:[1]}}")
	for want, args := range map[string][]string{
		"code is required":         {},
		"stars: must be at most 5": {"abc", "--stars", "6"},
		"code: Too small":          {"a"},
		"one of s, l":              {"abc", "--size", "m"},
		"mail: Invalid email":      {"abc", "--mail", "x"},
		`"limit"`:                  {"abc", "--limt", "1"},
	} {
		if outcome := user.Try(append(line("shop", "echo"), args...)...); outcome.Code != 2 || !strings.Contains(outcome.Err, want) {
			t.Errorf("%q ends in %v", args, outcome)
		}
	}
}

// xbrowser's templates use z without importing it, and its plugins return several shapes.
const inXbrowsersStyle = `import { CommandError } from '@dyyz1993/xcli-core';
import * as old from 'zod/v3';
export default function (xcli) {
  const events = [], site = xcli.createSite({ name: 'shop' });
  xcli.onLoad(() => events.push('loaded')).onUnload(() => console.log('unloaded'))
    .onEvent('command:before', ({ args }) => events.push(args.command));
  xcli.registerCommand({
    name: 'loose', parameters: z.object({}), handler: () => ({ data: events, tips: ['a tip'], message: 'all heard' }),
  });
  site.command('kept', {
    override: false, handler: () => ({ success: true, data: new Map([['a', new Set([1n])]]), total: 5, debug: process.env.DEBUG }),
  });
  site.command('kept', { handler: () => 'replaced' });
  site.command('gone', { handler() { throw new CommandError('NOT_FOUND', old.z.string().safeParse(1).error.errors[0].code) } });
  site.login({ handler: ctx => ctx.storage.set('user', 'ann') });
}`

func TestAPluginInXbrowsersStyle(t *testing.T) {
	t.Parallel()
	user := testkit.NewUser(t)
	user.Run("plugin", "install", user.Write("shop.ts", inXbrowsersStyle), "--yes")
	compact := func(args ...string) string { return strings.Join(strings.Fields(user.Run(args...)), "") }
	testkit.Contains(t, compact("shop", "loose", "--json"), `"data":["loaded","loose"],"tips":["atip","allheard"]`)
	testkit.Contains(t, compact("shop kept && shop loose", "--json"),
		`"data":{"success":true,"data":{"a":["1"]},"total":5}`, `"tips":["atip"`)
	testkit.Contains(t, user.Run("shop", "login"), "console: unloaded", `"loggedIn": true`)
	fails(user, line("shop", "gone"), "NOT_FOUND: invalid_type")
	server := user.Serve("--standalone", "--tools", "shop")
	testkit.Contains(t, server.Expect(200, "POST /api/commands/shop/loose", `{}`).Body, `"tips":["a tip","all heard"]`)
}
