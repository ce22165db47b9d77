// Each command is one test of the page API, which page_test.go runs. It passes if it returns "fine".
import z from 'zod/v4';

function same(got, want) {
  if (JSON.stringify(got) !== JSON.stringify(want)) throw new Error(`got ${JSON.stringify(got)}, want ${JSON.stringify(want)}`);
}

async function refused(work, code, words) {
  const error = await (async () => work())().then(() => ({}), thrown => thrown);
  if (error.code !== code || !error.message.includes(words)) throw new Error(`got ${error.code}: ${error.message}; want ${code}: ${words}`);
}

const tests = {
  async finding({ page }) {
    same(page.url(), '{{URL}}');
    same(await page.title(), 'Shop');
    same(await page.locator('li').allTextContents(), ['Tea 3', 'Coffee 4', 'Secret']);
    same(await page.locator('li:visible').count(), 2);
    same(await page.locator('li', { hasText: /^cof/i }).getAttribute('data-testid'), 'coffee');
    same(await page.locator('li').filter({ has: page.locator('b') }).last().innerText(), 'Coffee 4');
    same(await page.locator('ul >> text=tea').innerHTML(), 'Tea <b>3</b>');
    same(await page.locator('ul').locator('> li >> nth=1').locator('..').evaluate(el => el.localName), 'ul');
    same(await page.getByText('Tea', { exact: true }).count(), 0);
    same(await page.getByTestId('coffee').isVisible(), true);
    same(await page.getByRole('heading', { name: 'menu' }).textContent(), 'Menu');
    same(await page.locator('role=button[name="Order"]').isEnabled(), true);
    same(await page.isVisible('#none'), false);
    same(await page.getByPlaceholder('who').isEditable(), true);
    same(await page.locator('#host i').textContent(), 'in the shadow');
    same((await page.locator('h1').boundingBox()).x, 8);
    await refused(() => page.locator('li').innerText(), 'AMBIGUOUS', 'matches 3 elements');
    await refused(() => page.locator('li').click(), 'AMBIGUOUS', '.first()');
    await refused(() => page.innerText('#none', { timeout: 50 }), 'SELECTOR_NOT_FOUND', '#none');
    await refused(() => page.locator('li[').count(), 'INVALID_ARGUMENT', 'malformed');
    await refused(() => page.pdf(), 'UNSUPPORTED', 'page.pdf');
    await refused(() => page.click('h1', { position: { x: 1, y: 1 } }), 'UNSUPPORTED', 'position');
  },

  async scripts({ page }) {
    same(await page.evaluate(({ a, ...rest }) => ({ ...rest, sum: a + (window.none?.x ?? window.own) }), { a: 1, b: '</script>"' }),
      { b: '</script>"', sum: 8 });
    same(await page.evaluate('1 + 1'), 2);
    same(await page.evaluate(async () => {}) === undefined, true);
    same(await page.$$eval('b', (all, more) => all.map(b => Number(b.textContent) + window.own + more), 10), [20, 21]);
    same(await page.$eval('b', b => b.textContent), '3');
    same(await page.$('#none'), null);
    const [tea] = await page.$$('li');
    same(await (await tea.$('b')).textContent(), '3');
    await page.evaluate(el => el.remove(), tea);
    await refused(() => tea.click(), 'STALE_REF', 'has left the page');
    await refused(() => page.evaluate(() => tests), 'SCRIPT_ERROR', 'tests is not defined');
    same((await page.content()).includes('<h1>Menu</h1>'), true);
    same((await page.locator('h1').screenshot()).toString('base64').slice(0, 8), 'iVBORw0K');
    await page.setViewportSize({ width: 500, height: 400 });
    same(await page.evaluate('innerWidth'), 500);
    await page.addInitScript(n => { window.early = n }, 3);
    await page.setExtraHTTPHeaders({ 'X-Shop': 'tea' });
    await page.goto('/echo');
    same([await page.evaluate('early'), (await page.innerText('body')).trim()], [3, 'GET tea']);
  },

  async forms({ page }) {
    await refused(() => page.getByRole('button', { name: 'Order' }).click(), 'NOT_ACTIONABLE', 'not submitted');
    await refused(() => page.fill('#code', '12345'), 'NOT_ACTIONABLE', '');
    await refused(() => page.click('#off', { timeout: 50 }), 'NOT_ACTIONABLE', 'disabled');
    await page.getByLabel('Name').fill('Bob');
    await page.keyboard.press('Control+a');
    await page.keyboard.type('An');
    await page.keyboard.insertText('n');
    await page.type('#name', ' 李');
    await page.check('[name=gift]');
    same(await page.isChecked('[name=gift]'), true);
    same(await page.selectOption('select', { label: 'Large' }), ['l']);
    await refused(() => page.keyboard.type('lost'), 'NOT_ACTIONABLE', 'no text field');
    await page.fill('#code', '');
    await Promise.all([page.waitForNavigation(), page.click('text=Order')]);
    await page.waitForURL('**/done.html?*');
    same([...new URL(page.url()).searchParams], [['name', 'Ann 李'], ['gift', 'on'], ['size', 'l']]);
    await page.goBack();
    same(await page.title(), 'Shop');
  },

  async frames({ page }) {
    await page.goto('/framed.html');
    const frame = page.frameLocator('iframe');
    await frame.getByLabel('Name').fill('Ann');
    same(await frame.locator('#name').evaluate(el => [el.value, window.own]), ['Ann', 7]);
    same(await page.locator('#name').count(), 0);
    const [main, inner] = page.frames();
    same([main === page.mainFrame(), inner === page.frame('menu'), inner === page.frame({ url: /localhost/ }),
      inner.parentFrame() === main], [true, true, true, true]);
    await inner.fill('#name', 'Bob');
    same([await inner.evaluate(n => window.own + n, 1), await inner.title(), await main.evaluate('typeof own')], [8, 'Shop', 'undefined']);
    same(await (await (await page.$('iframe')).contentFrame()).inputValue('#name'), 'Bob');
    same(await page.frameLocator('iframe').first().locator('h1').innerText(), 'Menu');
    await page.goto('/');
    same([inner.isDetached(), await inner.locator('h1').count(), page.frames().length], [true, 0, 1]);
  },

  async tabs({ page, browser, browserContext }) {
    const [popup] = await Promise.all([page.waitForEvent('popup'), page.click('#window')]);
    same([popup.url(), await popup.innerText('button'), await popup.opener() === page], ['{{URL}}/popup.html', 'Allow', true]);
    await Promise.all([popup.waitForEvent('close'), popup.click('button')]);
    same([popup.isClosed(), await page.title(), browserContext.pages().length], [true, 'allowed', 1]);
    const coming = browserContext.waitForEvent('page');
    await page.click('#blank');
    same(await (await coming).innerText('body'), 'Thanks');
    const other = await browser.newPage();
    same([other.url(), await other.opener()], ['about:blank', null]);
    await refused(() => other.goto('http://bank.test/'), 'SECURITY_DENY', 'not granted');
    await other.goto('/');
    await other.fill('#name', 'Ann');
    await page.fill('#name', 'Bob');
    same([await other.inputValue('#name'), await page.inputValue('#name')], ['Ann', 'Bob']);
    await page.close();
    await refused(() => page.title(), 'NOT_FOUND', 'closed');
    same([browserContext.pages().length, await browserContext.cookies('http://localhost/')], [2, []]);
    await refused(() => browser.newContext(), 'UNSUPPORTED', 'ctx.browser.newContext');
  },

  async routes({ page }) {
    const get = address => page.evaluate(to => fetch(to).then(r => r.text(), () => 'failed'), address);
    await page.route('**/made-up', route => route.fulfill({ contentType: 'text/html', body: '<meta charset=utf-8><h1>茶' }));
    await page.goto('/made-up');
    same(await page.innerText('h1'), '茶');
    await page.route('**/*.{png,jpg}', route => route.abort());
    await page.route(/echo/, (route, request) =>
      route.continue({ method: 'POST', postData: 'more', headers: { ...request.headers(), 'X-Shop': 'routed' } }));
    await page.route(/echo/, route => route.fulfill({ json: [1] }), { times: 1 });
    await page.route('**', route => route.fallback());
    same([await get('/a.png'), await get('/echo'), await get('/echo')], ['failed', '[1]', 'POST routed more']);
    await page.unroute(/echo/);
    await page.route('**/echo', async route => {
      const response = await route.fetch();
      await route.fulfill({ response, body: (await response.text()).trim() + ' and changed' });
    });
    const [request, text] = await Promise.all([page.waitForRequest('**/echo'), get('/echo')]);
    same([request.method(), text], ['GET', 'GET and changed']);
    await page.route('**/away', route => route.fulfill({ status: 302, headers: { location: 'http://bank.test/' } }));
    await refused(() => page.goto('/away'), 'SECURITY_DENY', 'bank.test');
  },

  async waiting({ page }) {
    await refused(() => page.goto('/download?name=a.txt&body=a'), 'SECURITY_DENY', 'a download needs');
    await page.goto('/');
    const [response] = await Promise.all([page.waitForResponse(r => r.url().includes('/delay')), page.click('#load')]);
    same([response.status(), await response.json()], [200, { n: 5 }]);
    const first = await Promise.race([page.waitForSelector('#never'), page.waitForSelector('#loaded')]);
    same(await first.textContent(), '5');
    same(await (await page.waitForFunction(n => window.own + n, 1)).jsonValue(), 8);
    await page.waitForSelector('li[hidden]', { state: 'hidden' });
    await page.waitForLoadState('networkidle');
    await refused(() => page.waitForSelector('li[hidden]', { timeout: 50 }), 'TIMEOUT', 'is not visible');
  },

  async dialogs({ page }) {
    await refused(() => page.click('#delete'), 'DIALOG_OPEN', 'Really?');
    same(await page.innerText('#delete'), 'false');
    page.once('dialog', dialog => dialog.accept());
    await page.click('#delete');
    same(await page.innerText('#delete'), 'true');
  },

  async cookies({ page, browserContext, site }) {
    await browserContext.addCookies([{ name: 'seen', value: 'yes', url: site.url }]);
    same(await page.evaluate(() => document.cookie), 'seen=yes');
    same((await page.context().cookies()).map(cookie => cookie.value), ['yes']);
    await refused(() => browserContext.addCookies([{ name: 'a', value: 'b', domain: 'bank.test' }]), 'SECURITY_DENY', 'bank.test');
    await page.evaluate(() => { document.cookie = 'part=1; Secure; Partitioned' });
    await browserContext.clearCookies({ name: 'seen' });
    same(await page.evaluate(() => document.cookie), 'part=1');
    await browserContext.clearCookies();
    same(await browserContext.cookies(), []);
  },

  async globals({ storage }) {
    const order = [];
    clearTimeout(setTimeout(() => order.push('cleared'), 0));
    setTimeout(word => order.push(word), 0, 'timer');
    queueMicrotask(() => order.push('job'));
    await new Promise(done => {
      const ticking = setInterval(() => order.push('tick') === 4 && done(clearInterval(ticking)), 1);
    });
    same(order, ['job', 'timer', 'tick', 'tick']);
    same(new URL('../a b?x=1#y', 'https://shop.test/c/d/').href, 'https://shop.test/c/a%20b?x=1#y');
    const address = new URL('HTTPS://Shop.test:443/?a=1&b=%E8%8C%B6+x&a=2');
    address.searchParams.set('a', 3);
    address.hash = 'top';
    same([address, address.origin, address.searchParams.get('b'), URL.canParse('/alone')],
      ['https://shop.test/?a=3&b=%E8%8C%B6+x#top', 'https://shop.test', '茶 x', false]);
    same(String(new URLSearchParams({ q: '茶 &' })), 'q=%E8%8C%B6+%26');
    same(new TextDecoder().decode(new TextEncoder().encode('茶🍵')), '茶🍵');
    same(new TextDecoder('gbk').decode(new Uint8Array([0xb2, 0xe8])), '茶');
    same(atob(btoa('\xff1')), '\xff1');
    same(structuredClone({ a: new Map([[1, [2]]]) }).a.get(1), [2]);
    same(z.uuid().safeParse(crypto.randomUUID()).success, true);
    same(/(?<word>\p{L}+)/u.exec('1 茶叶').groups.word, '茶叶');
    async function* pages() { yield 1; yield 2; }
    for await (const n of pages()) await storage.set('page' + n, { n });
    await storage.delete('page1');
    same([await storage.keys(), await storage.get('page1'), await storage.get('page2')], [['page2'], null, { n: 2 }]);
    await refused(() => storage.set('big', 'x'.repeat(6 << 20)), 'INVALID_ARGUMENT', '5 MB');
    await refused(() => fetch('{{URL}}/hang', { signal: AbortSignal.timeout(20) }), 'TIMEOUT', '20 ms');
  },
};

export default function (api) {
  const site = api.createSite({ name: 'steps', url: '{{URL}}', domains: ['localhost'] });
  for (const [name, test] of Object.entries(tests)) site.command(name, { handler: async (_, ctx) => (await test(ctx), 'fine') });
}
