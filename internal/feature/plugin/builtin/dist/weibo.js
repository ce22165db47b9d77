(function(module, exports, require) {"use strict";
var __defProp = Object.defineProperty;
var __getOwnPropDesc = Object.getOwnPropertyDescriptor;
var __getOwnPropNames = Object.getOwnPropertyNames;
var __hasOwnProp = Object.prototype.hasOwnProperty;
var __export = (target, all) => {
  for (var name in all)
    __defProp(target, name, { get: all[name], enumerable: true });
};
var __copyProps = (to, from, except, desc) => {
  if (from && typeof from === "object" || typeof from === "function") {
    for (let key of __getOwnPropNames(from))
      if (!__hasOwnProp.call(to, key) && key !== except)
        __defProp(to, key, { get: () => from[key], enumerable: !(desc = __getOwnPropDesc(from, key)) || desc.enumerable });
  }
  return to;
};
var __toCommonJS = (mod) => __copyProps(__defProp({}, "__esModule", { value: true }), mod);

// index.ts
var index_exports = {};
__export(index_exports, {
  default: () => index_default
});
module.exports = __toCommonJS(index_exports);

// account.ts
var import_deckhand2 = require("deckhand");

// ajax.ts
var import_deckhand = require("deckhand");
var import_zod = require("zod");
var NAME = "wb";
var HEADERS = { "Accept": "application/json, text/plain, */*", "X-Requested-With": "XMLHttpRequest" };
var Envelope = import_zod.z.looseObject({ ok: import_zod.z.number().optional(), msg: import_zod.z.string().nullish(), message: import_zod.z.string().nullish() });
var Id = import_zod.z.union([import_zod.z.string().min(1), import_zod.z.number()]).transform(String);
var signedOut = () => new import_deckhand.CommandError("AUTH_REQUIRED", `not signed in to Weibo; the person can scan the code from \`${NAME} login\``);
var changed = (what) => new import_deckhand.CommandError("PLATFORM_ERROR", `${what}; the site may have been redesigned`);
function checkArrival(response) {
  const { hostname, pathname } = new URL(response.url());
  if ([418, 429, 432].includes(response.status()) || /^security\.|captcha|\/verify/.test(hostname + pathname)) {
    throw new import_deckhand.CommandError(
      "VERIFICATION_REQUIRED",
      `the site has blocked this browser (HTTP ${response.status()}); stop, since more calls put the account at risk`
    );
  }
  if (response.status() === 401 || /^(passport|login)\./.test(hostname) || /login/.test(pathname)) throw signedOut();
}
async function envelopeOf(response, what) {
  checkArrival(response);
  if (response.status() >= 500 || response.status() === 408) return void 0;
  const envelope = Envelope.safeParse(await response.text().then(JSON.parse).catch(() => void 0)).data;
  if (envelope?.ok === -100) throw signedOut();
  if (response.ok() && (envelope?.ok ?? 1) === 1) return envelope;
  const said = envelope?.msg ?? envelope?.message ?? "";
  const reason = said ? `saying ${JSON.stringify(said.slice(0, 200))}` : `with HTTP ${response.status()}`;
  throw new import_deckhand.CommandError(/频繁|稍后再试/.test(said) ? "RATE_LIMITED" : "PLATFORM_ERROR", `the site refused ${what}, ${reason}`);
}
async function get(page, path, params, schema) {
  const response = await page.request.get("/ajax" + path, { params, headers: HEADERS });
  const envelope = await envelopeOf(response, path);
  if (!envelope) throw new import_deckhand.CommandError("PLATFORM_ERROR", `${path} gave no JSON (HTTP ${response.status()})`);
  const parsed = schema.safeParse(envelope);
  if (parsed.success) return parsed.data;
  const places = new Set(parsed.error.issues.map((issue) => issue.path.map((key) => typeof key === "number" ? "*" : String(key)).join(".")));
  throw changed(`the answer of ${path} is not as expected at ${[...places].slice(0, 5).join(", ")}`);
}
async function writerOf(page) {
  const find = async () => (await page.context().cookies("https://weibo.com/")).find((cookie) => cookie.name === "XSRF-TOKEN")?.value;
  const token = await find() ?? (await page.request.get("/"), await find());
  if (!token) throw changed("the site set no XSRF-TOKEN, so nothing was sent");
  return (path, form) => page.request.post("/ajax" + path, { form, headers: { ...HEADERS, "X-XSRF-TOKEN": token } });
}
var Created = import_zod.z.object({ data: import_zod.z.object({ idstr: Id.optional(), id: Id.optional() }) });
async function accepted(response, what) {
  const envelope = await envelopeOf(response, what);
  if (envelope?.ok !== 1) throw new Error(`the answer (HTTP ${response.status()}) says neither yes nor no`);
  const created = Created.safeParse(envelope).data?.data;
  return created?.idstr ?? created?.id ?? "";
}
async function ownId(page) {
  const Config = import_zod.z.object({ data: import_zod.z.object({ uid: import_zod.z.union([import_zod.z.string(), import_zod.z.number()]).nullish() }) });
  const { data } = await get(page, "/config/get_config", {}, Config);
  if (!data.uid) throw signedOut();
  return String(data.uid);
}

// account.ts
var SIGN_IN = "https://passport.weibo.com/sso/signin?entry=miniblog&source=miniblog&url=https://weibo.com/";
var CODE = 'img[src*="qrcode"], img.w-full.h-full';
var SCAN_MILLIS = 4 * 6e4;
var WARNING = "Weibo may restrict or ban an account that is used through automation. These tools were tested against a stand-in only, never the live site.";
async function status(page) {
  try {
    return { logged_in: true, user_id: await ownId(page) };
  } catch (error) {
    if (error instanceof import_deckhand2.CommandError && error.code === "AUTH_REQUIRED") return { logged_in: false };
    throw error;
  }
}
function addAccount(site) {
  site.command("login", {
    description: "Get a code that the person scans with the Weibo app to sign in. First tell them that the site may restrict or ban automated accounts.",
    pace: "check",
    async handler(_, ctx) {
      const { page } = ctx, before = await status(page);
      if (before.logged_in) return before;
      await page.goto(SIGN_IN);
      const hasLoaded = (selector) => [...document.querySelectorAll(selector)].some((image) => image.naturalWidth > 0);
      await page.waitForFunction(hasLoaded, CODE, { timeout: 15e3 });
      const { staysOpen } = await ctx.showLoginCode(await page.locator(CODE).filter({ visible: true }).first().screenshot());
      if (staysOpen) {
        const note = `Scan this with the Weibo app, and then confirm with \`${NAME} status\`. If it has expired, ask for another`;
        return { logged_in: false, note, warning: WARNING };
      }
      await page.waitForURL((url) => /^(www\.)?weibo\.com$/.test(url.hostname), { timeout: SCAN_MILLIS });
      return { logged_in: true, user_id: await ownId(page) };
    }
  });
  site.command("status", {
    description: "Check whether Weibo is signed in.",
    effect: "read",
    pace: "check",
    handler: (_, { page }) => status(page)
  });
  site.logout(() => ({ logged_in: false }));
}

// reading.ts
var import_deckhand3 = require("deckhand");
var import_zod3 = require("zod");

// posts.ts
var import_zod2 = require("zod");
var MONTHS = "JanFebMarAprMayJunJulAugSepOctNovDec";
var ENTITIES = { amp: "&", lt: "<", gt: ">", quot: '"', nbsp: " " };
function isoTime(text2) {
  const [, month = "", day, time, hours, minutes, year] = /^\w+ (\w{3}) (\d\d) ([\d:]+) ([+-]\d\d)(\d\d) (\d{4})$/.exec(text2) ?? [];
  return year ? `${year}-${String(MONTHS.indexOf(month) / 3 + 1).padStart(2, "0")}-${day}T${time}${hours}:${minutes}` : text2;
}
var textOf = (html) => html.replace(/<br\s*\/?>/g, "\n").replace(/<img[^>]*\balt="([^"]*)"[^>]*>/g, "$1").replace(/<[^>]+>/g, "").replace(/&(?:#(\d+)|(\w+));/g, (whole, code, name) => code ? String.fromCodePoint(Number(code)) : ENTITIES[name] ?? whole);
var tidy = (text2) => text2.replaceAll("​", "").trim();
var Author = import_zod2.z.object({ id: Id.optional(), screen_name: import_zod2.z.string().optional() });
var Count = import_zod2.z.union([import_zod2.z.number(), import_zod2.z.string()]).optional();
var PostFields = import_zod2.z.object({
  idstr: import_zod2.z.string(),
  mblogid: import_zod2.z.string().optional(),
  text_raw: import_zod2.z.string(),
  created_at: import_zod2.z.string(),
  user: Author.nullish(),
  reposts_count: Count,
  comments_count: Count,
  attitudes_count: Count,
  attitudes_status: import_zod2.z.number().optional(),
  pic_num: import_zod2.z.number().optional(),
  isLongText: import_zod2.z.boolean().optional()
});
var postOf = (post) => ({
  id: post.idstr,
  url: post.mblogid && post.user?.id && `https://weibo.com/${post.user.id}/${post.mblogid}`,
  user_id: post.user?.id,
  author: post.user?.screen_name,
  time: isoTime(post.created_at),
  text: tidy(post.text_raw),
  truncated: post.isLongText || void 0,
  images: post.pic_num || void 0,
  reposts: post.reposts_count,
  comments: post.comments_count,
  likes: post.attitudes_count,
  liked: post.attitudes_status === void 0 ? void 0 : post.attitudes_status > 0
});
var Reposted = PostFields.extend({ text_raw: import_zod2.z.string().default(""), created_at: import_zod2.z.string().default("") }).transform(postOf);
var Post = PostFields.extend({ retweeted_status: Reposted.nullish() }).transform((post) => ({ ...postOf(post), repost_of: post.retweeted_status ?? void 0 }));
var Comment = import_zod2.z.object({
  idstr: Id.optional(),
  id: Id.optional(),
  user: Author,
  text: import_zod2.z.string(),
  text_raw: import_zod2.z.string().optional(),
  created_at: import_zod2.z.string(),
  like_count: Count,
  like_counts: Count,
  total_number: Count
}).transform((comment) => ({
  comment_id: comment.idstr ?? comment.id,
  user_id: comment.user.id,
  author: comment.user.screen_name,
  time: isoTime(comment.created_at),
  text: tidy(comment.text_raw ?? textOf(comment.text)),
  likes: comment.like_count ?? comment.like_counts,
  replies: comment.total_number || void 0
}));
var Cursor = import_zod2.z.union([import_zod2.z.string(), import_zod2.z.number()]).nullish().transform((cursor) => Number(cursor) ? String(cursor) : void 0);
var PostId = import_zod2.z.string().describe("a post's id or link").transform((given) => given.trim().replace(/[?#].*/, "")).refine((given) => /^(https?:\/\/([\w-]+\.)*weibo\.(com|cn)\/\w+\/)?[0-9A-Za-z]{5,20}\/?$/.test(given), "expected an id or a link").transform((given) => given.split("/").filter(Boolean).pop() ?? "");
var readPost = (page, id) => get(page, "/statuses/show", { id }, Post);
async function readComments(page, id, { count = 20, cursor = "", newestFirst = false }) {
  const params = { id, count, flow: newestFirst ? 1 : 0, is_reload: 1, is_show_bulletin: 2, is_mix: 0, max_id: cursor || void 0 };
  return get(page, "/statuses/buildComments", params, import_zod2.z.object({ data: import_zod2.z.array(Comment), max_id: Cursor }));
}
async function readPostsOf(page, uid, number = 1) {
  const Posts = import_zod2.z.object({ data: import_zod2.z.object({ list: import_zod2.z.array(Post) }) });
  return (await get(page, "/statuses/mymblog", { uid, page: number, feature: 0 }, Posts)).data.list;
}

// reading.ts
var limit = (usual) => import_zod3.z.number().int().min(1).max(50).default(usual);
var pageNumber = import_zod3.z.number().int().min(1).max(50).default(1);
var Topic = import_zod3.z.object({
  word: import_zod3.z.string(),
  num: Count,
  realpos: import_zod3.z.number().optional(),
  category: import_zod3.z.string().nullish(),
  label_name: import_zod3.z.string().nullish()
}).transform((topic) => ({
  rank: topic.realpos,
  word: topic.word,
  heat: topic.num,
  category: topic.category || void 0,
  label: topic.label_name || void 0
}));
var User = import_zod3.z.object({
  id: Id,
  screen_name: import_zod3.z.string(),
  followers_count: Count,
  friends_count: Count,
  statuses_count: Count,
  verified: import_zod3.z.boolean().optional(),
  description: import_zod3.z.string().optional(),
  location: import_zod3.z.string().optional()
}).transform((user) => ({
  user_id: user.id,
  name: user.screen_name,
  description: user.description,
  location: user.location,
  verified: user.verified,
  followers: user.followers_count,
  following: user.friends_count,
  post_count: user.statuses_count
}));
var Feed = import_zod3.z.object({ statuses: import_zod3.z.array(Post), max_id: Cursor });
var LongText = import_zod3.z.object({ data: import_zod3.z.object({ longTextContent: import_zod3.z.string().optional() }) });
async function withWholeText(page, post) {
  if (!post.truncated) return post;
  const { data } = await get(page, "/statuses/longtext", { id: post.id }, LongText);
  return data.longTextContent ? { ...post, text: tidy(data.longTextContent), truncated: void 0 } : post;
}
var readCards = (cards) => cards.flatMap((card) => {
  const short = card.querySelector("[node-type=feed_list_content]"), full = card.querySelector("[node-type=feed_list_content_full]");
  const body = full && (!short || full.parentElement === short.parentElement) ? full : short;
  if (!body) return [];
  for (const toggle of body.querySelectorAll("[action-type^=fl_]")) toggle.remove();
  const link = [...card.querySelectorAll(".from a")].reverse().find((one) => /^\/\d+\/\w+$/.test(one.pathname));
  return [{
    id: card.getAttribute("mid") ?? link?.pathname.split("/")[2],
    url: link && link.origin + link.pathname,
    author: card.querySelector(".info .name")?.textContent?.trim(),
    time: link?.textContent?.trim(),
    text: body.textContent ?? ""
  }];
});
async function search(page, query, number) {
  const response = await page.goto(`https://s.weibo.com/weibo?${new URLSearchParams({ q: query, page: String(number) })}`);
  checkArrival(response);
  if (!response.ok()) throw new import_deckhand3.CommandError("PLATFORM_ERROR", `the search answered HTTP ${response.status()}`);
  if (await page.locator(".card-no-result").count()) return [];
  const posts = (await page.$$eval(".card-wrap", readCards)).map((post) => ({ ...post, text: tidy(post.text) })).filter((post) => post.text);
  if (!posts.length && !await page.getByText("未找到").count()) throw changed("the search page shows neither posts nor that there are none");
  return posts;
}
function addReading(site) {
  site.command("hot", {
    description: "List Weibo's hot searches.",
    effect: "read",
    parameters: import_zod3.z.object({ limit: limit(30) }),
    async handler(params, { page }) {
      const { data } = await get(page, "/statuses/hot_band", {}, import_zod3.z.object({ data: import_zod3.z.object({ band_list: import_zod3.z.array(Topic).min(1) }) }));
      return { topics: data.band_list.slice(0, params.limit), total: data.band_list.length };
    }
  });
  site.command("feed", {
    description: "List the newest Weibo posts of the people whom the account follows.",
    effect: "read",
    parameters: import_zod3.z.object({ limit: limit(15), cursor: import_zod3.z.string().regex(/^\d+$/).optional().describe("the `next` of an earlier call") }),
    async handler({ limit: count, cursor }, { page }) {
      const params = { list_id: "10001" + await ownId(page), refresh: 4, count, ...cursor ? { max_id: cursor } : { since_id: 0 } };
      const { statuses, max_id: next } = await get(page, "/feed/friendstimeline", params, Feed);
      return { posts: statuses, next };
    }
  });
  site.command("search", {
    description: "Search Weibo posts.",
    effect: "read",
    parameters: import_zod3.z.object({ query: import_zod3.z.string().trim().min(1), page: pageNumber }),
    examples: [{ cmd: `${NAME} search 咖啡` }],
    handler: async (params, { page }) => ({ posts: await search(page, params.query, params.page), page: params.page })
  });
  site.command("post", {
    description: "Read a Weibo post, with its whole text and its comments.",
    effect: "read",
    parameters: import_zod3.z.object({
      id: PostId,
      comments: import_zod3.z.number().int().min(0).max(100).default(20).describe("about how many to load"),
      cursor: import_zod3.z.string().regex(/^\d+$/).optional().describe("the `next` of an earlier call, for further comments")
    }),
    async handler({ id, comments: wanted, cursor }, { page }) {
      const post = await withWholeText(page, await readPost(page, id)), comments = [];
      post.repost_of &&= await withWholeText(page, post.repost_of);
      let next = cursor, complete = post.comments === 0;
      while (!complete && comments.length < wanted) {
        const more = await readComments(page, post.id, { count: Math.min(wanted - comments.length, 20), cursor: next });
        comments.push(...more.data);
        next = more.max_id;
        complete = !next;
        if (!more.data.length) break;
      }
      return { post, comments, comments_complete: complete, next };
    }
  });
  site.command("user", {
    description: "Read a Weibo user's profile and latest posts.",
    effect: "read",
    parameters: import_zod3.z.object({ user: import_zod3.z.string().trim().min(1).describe("an id, a name, or a link to the profile"), page: pageNumber }),
    async handler(params, { page }) {
      const uid = /^(?:https?:\/\/[\w.]*weibo\.(?:com|cn)\/(?:u\/)?)?(\d+)(?:[/?#].*)?$/.exec(params.user)?.[1];
      const asked = uid ? { uid } : { screen_name: params.user.replace(/^@/, "") };
      const { data: { user } } = await get(page, "/profile/info", asked, import_zod3.z.object({ data: import_zod3.z.object({ user: User }) }));
      return { user, posts: await readPostsOf(page, user.user_id, params.page), page: params.page };
    }
  });
}

// writing.ts
var import_zod4 = require("zod");

// composer.ts
var import_deckhand4 = require("deckhand");
var OPENER = 'button[title="发微博"], button[title="写微博"]';
var TEXT = "textarea:visible";
var FILES = "input[type=file][class*=_file_], input[type=file][accept*=image]";
var UPDATE = "/ajax/statuses/update";
var UPLOAD_MILLIS = 6e4;
var ANSWER_MILLIS = 3e4;
var isUpload = (response) => response.url().includes("picupload") && response.request().method() === "POST";
function picturesIn(body) {
  const ids = body.startsWith("{") ? JSON.parse(body).pic_id : new URLSearchParams(body).get("pic_id");
  const list = typeof ids === "string" && ids.startsWith("[") ? JSON.parse(ids) : ids;
  return Array.isArray(list) ? list.length : String(list ?? "").split(/[,|]/).filter(Boolean).length;
}
async function fillComposer(page, text2, paths) {
  checkArrival(await page.goto("/"));
  await page.waitForSelector(`${TEXT}, ${OPENER}`, { timeout: 15e3 });
  if (!await page.locator(TEXT).count()) await page.locator(OPENER).first().click();
  for (const [index, path] of paths.entries()) {
    const [response] = await Promise.all([
      page.waitForResponse(isUpload, { timeout: UPLOAD_MILLIS }),
      page.locator(FILES).first().setInputFiles(path)
    ]);
    if (!response.ok()) throw new import_deckhand4.CommandError("PLATFORM_ERROR", `the site refused image ${index + 1} with HTTP ${response.status()}`);
  }
  await page.locator(TEXT).first().fill(text2);
}
async function submitComposer(page, pictures) {
  let state = "waiting", reason = "the button was pressed, but the page sent nothing";
  let answer;
  page.on("response", (response) => {
    if (response.url().includes(UPDATE)) answer = response;
  });
  await page.route((url) => url.pathname === UPDATE, (route) => {
    if (state !== "waiting") return route.abort();
    const count = picturesIn(route.request().postData() ?? "");
    state = count === pictures ? "sent" : "closed";
    reason = `the form held ${count} of the ${pictures} images`;
    return state === "sent" ? route.continue() : route.abort();
  });
  const send = page.getByRole("button", { name: "发送", exact: true });
  await (await send.count() ? send : page.getByRole("button", { name: "发布", exact: true })).first().click();
  for (const end = Date.now() + ANSWER_MILLIS; !answer && state !== "closed" && Date.now() < end; ) await page.waitForTimeout(100);
  if (answer) return answer;
  if (state === "sent") throw new Error("no answer came");
  state = "closed";
  throw new import_deckhand4.CommandError("PLATFORM_ERROR", `${reason}. Nothing was published`);
}

// writing.ts
var HOUR = 36e5;
var CLOCK_SLACK = 2 * 6e4;
var text = (most) => import_zod4.z.string().trim().min(1).refine((given) => [...given].length <= most, `expected at most ${most} characters`).describe(`at most ${most} characters`);
var allowDuplicate = import_zod4.z.boolean().default(false).describe("send it although the same was sent lately; only if the person wants it twice");
function isSame(found, written, sent) {
  const [shown = "", whole = ""] = [found.text, tidy(written)].map((words) => words.replace(/\s/g, ""));
  const isThen = Math.abs(Date.parse(found.time) - sent.getTime()) < CLOCK_SLACK;
  return isThen && (shown === whole || found.truncated === true && shown !== "" && whole.startsWith(shown));
}
function addWriting(site) {
  site.command("publish", {
    description: "Publish a public Weibo post, with images if given. Repeating a call never publishes twice.",
    timeout: 5 * 6e4,
    parameters: import_zod4.z.object({
      text: text(2e3),
      images: import_zod4.z.array(import_zod4.z.string()).max(9).default([]).describe("at most 9 paths or URLs: JPEG, PNG or WebP, 20 MB each"),
      allow_duplicate: allowDuplicate
    }),
    examples: [{ cmd: `${NAME} publish '周末咖啡' --images a.jpg --images b.png` }],
    async handler(params, ctx) {
      const { page } = ctx, images = [];
      for (const source of params.images) images.push(await ctx.files.media(source, { formats: ["JPEG", "PNG", "WebP"], megabytes: 20 }));
      const uid = await ownId(page), post = await writerOf(page);
      const written = await ctx.writeOnce({
        what: "the post",
        key: [uid, params.text, images.map((image) => image.digest)],
        remember: 24 * HOUR,
        again: params.allow_duplicate,
        prepare: () => images.length && fillComposer(page, params.text, images.map((image) => image.path)),
        send: async () => accepted(
          await (images.length ? submitComposer(page, images.length) : post("/statuses/update", { content: params.text, visible: 0 })),
          "the post"
        ),
        find: async (sent) => (await readPostsOf(page, uid)).filter((found) => isSame(found, params.text, sent)).map((found) => found.id)
      });
      return { status: "published", ...written };
    }
  });
  site.command("comment", {
    description: "Comment on a Weibo post, or reply to a comment. Repeating a call never comments twice.",
    parameters: import_zod4.z.object({
      id: PostId,
      text: text(140),
      reply_to: import_zod4.z.string().regex(/^\d+$/).optional().describe("a comment's comment_id"),
      allow_duplicate: allowDuplicate
    }),
    async handler(params, ctx) {
      const { page } = ctx, uid = await ownId(page), { id } = await readPost(page, params.id), post = await writerOf(page);
      const path = params.reply_to ? "/comments/reply" : "/comments/create";
      const written = await ctx.writeOnce({
        what: "the comment",
        key: [uid, id, params.reply_to, params.text],
        remember: HOUR,
        again: params.allow_duplicate,
        send: async () => accepted(await post(path, { id, cid: params.reply_to, comment: params.text }), "the comment"),
        async find(sent) {
          const { data } = await readComments(page, id, { newestFirst: true });
          return data.filter((found) => found.user_id === uid && isSame(found, params.text, sent)).map((found) => found.comment_id ?? "");
        }
      });
      return { status: "commented", post_id: id, ...written };
    }
  });
  site.command("like", {
    description: "Like a Weibo post, or take the like back.",
    parameters: import_zod4.z.object({ id: PostId, unlike: import_zod4.z.boolean().default(false) }),
    async handler(params, ctx) {
      const { page } = ctx, wanted = !params.unlike, { id, liked } = await readPost(page, params.id);
      if (liked === wanted) return { post_id: id, liked, changed: false };
      const post = await writerOf(page);
      await ctx.writeOnce({
        what: "the like",
        key: [id, wanted],
        remember: 0,
        send: async () => accepted(await post(wanted ? "/statuses/setLike" : "/statuses/cancelLike", { id }), "the like"),
        find: async () => (await readPost(page, id)).liked === wanted ? [id] : []
      });
      return { post_id: id, liked: wanted, changed: true };
    }
  });
}

// index.ts
function index_default(api) {
  const site = api.createSite({
    name: NAME,
    url: "https://weibo.com/",
    // Its scripts, pictures and sign-in.
    domains: ["weibo.cn", "weibocdn.com", "sina.cn", "sina.com.cn", "sinaimg.cn", "sinajs.cn"],
    files: ["read"],
    pace: { calls: 3e3, writes: 2e4, afterBlock: 6e5 }
  });
  addAccount(site);
  addReading(site);
  addWriting(site);
}
})
//# sourceMappingURL=data:application/json;base64,ewogICJ2ZXJzaW9uIjogMywKICAic291cmNlcyI6IFsiaW5kZXgudHMiLCAiYWNjb3VudC50cyIsICJhamF4LnRzIiwgInJlYWRpbmcudHMiLCAicG9zdHMudHMiLCAid3JpdGluZy50cyIsICJjb21wb3Nlci50cyJdLAogICJtYXBwaW5ncyI6ICI7Ozs7Ozs7Ozs7Ozs7Ozs7Ozs7O0FBQUE7QUFBQTtBQUFBO0FBQUE7QUFBQTs7O0FDQUEsSUFBQUEsbUJBQW1EOzs7QUNFbkQsc0JBQXFGO0FBQ3JGLGlCQUFrQjtBQUVYLElBQU0sT0FBTztBQUdwQixJQUFNLFVBQVUsRUFBRSxVQUFVLHFDQUFxQyxvQkFBb0IsaUJBQWlCO0FBQ3RHLElBQU0sV0FBVyxhQUFFLFlBQVksRUFBRSxJQUFJLGFBQUUsT0FBTyxFQUFFLFNBQVMsR0FBRyxLQUFLLGFBQUUsT0FBTyxFQUFFLFFBQVEsR0FBRyxTQUFTLGFBQUUsT0FBTyxFQUFFLFFBQVEsRUFBRSxDQUFDO0FBRy9HLElBQU0sS0FBSyxhQUFFLE1BQU0sQ0FBQyxhQUFFLE9BQU8sRUFBRSxJQUFJLENBQUMsR0FBRyxhQUFFLE9BQU8sQ0FBQyxDQUFDLEVBQUUsVUFBVSxNQUFNO0FBRXBFLElBQU0sWUFBWSxNQUN2QixJQUFJLDZCQUFhLGlCQUFpQiwrREFBK0QsSUFBSSxVQUFVO0FBRTFHLElBQU0sVUFBVSxDQUFDLFNBQWlCLElBQUksNkJBQWEsa0JBQWtCLEdBQUcsSUFBSSxxQ0FBcUM7QUFHakgsU0FBUyxhQUFhLFVBQW1CO0FBQzlDLFFBQU0sRUFBRSxVQUFVLFNBQVMsSUFBSSxJQUFJLElBQUksU0FBUyxJQUFJLENBQUM7QUFDckQsTUFBSSxDQUFDLEtBQUssS0FBSyxHQUFHLEVBQUUsU0FBUyxTQUFTLE9BQU8sQ0FBQyxLQUFLLCtCQUErQixLQUFLLFdBQVcsUUFBUSxHQUFHO0FBQzNHLFVBQU0sSUFBSTtBQUFBLE1BQWE7QUFBQSxNQUNyQiwyQ0FBMkMsU0FBUyxPQUFPLENBQUM7QUFBQSxJQUFtRDtBQUFBLEVBQ25IO0FBQ0EsTUFBSSxTQUFTLE9BQU8sTUFBTSxPQUFPLHNCQUFzQixLQUFLLFFBQVEsS0FBSyxRQUFRLEtBQUssUUFBUSxFQUFHLE9BQU0sVUFBVTtBQUNuSDtBQUdBLGVBQXNCLFdBQVcsVUFBa0IsTUFBYztBQUMvRCxlQUFhLFFBQVE7QUFDckIsTUFBSSxTQUFTLE9BQU8sS0FBSyxPQUFPLFNBQVMsT0FBTyxNQUFNLElBQUssUUFBTztBQUNsRSxRQUFNLFdBQVcsU0FBUyxVQUFVLE1BQU0sU0FBUyxLQUFLLEVBQUUsS0FBSyxLQUFLLEtBQUssRUFBRSxNQUFNLE1BQU0sTUFBUyxDQUFDLEVBQUU7QUFDbkcsTUFBSSxVQUFVLE9BQU8sS0FBTSxPQUFNLFVBQVU7QUFDM0MsTUFBSSxTQUFTLEdBQUcsTUFBTSxVQUFVLE1BQU0sT0FBTyxFQUFHLFFBQU87QUFDdkQsUUFBTSxPQUFPLFVBQVUsT0FBTyxVQUFVLFdBQVc7QUFDbkQsUUFBTSxTQUFTLE9BQU8sVUFBVSxLQUFLLFVBQVUsS0FBSyxNQUFNLEdBQUcsR0FBRyxDQUFDLENBQUMsS0FBSyxhQUFhLFNBQVMsT0FBTyxDQUFDO0FBQ3JHLFFBQU0sSUFBSSw2QkFBYSxVQUFVLEtBQUssSUFBSSxJQUFJLGlCQUFpQixrQkFBa0Isb0JBQW9CLElBQUksS0FBSyxNQUFNLEVBQUU7QUFDeEg7QUFHQSxlQUFzQixJQUFPLE1BQVksTUFBYyxRQUFlLFFBQWtDO0FBQ3RHLFFBQU0sV0FBVyxNQUFNLEtBQUssUUFBUSxJQUFJLFVBQVUsTUFBTSxFQUFFLFFBQVEsU0FBUyxRQUFRLENBQUM7QUFDcEYsUUFBTSxXQUFXLE1BQU0sV0FBVyxVQUFVLElBQUk7QUFDaEQsTUFBSSxDQUFDLFNBQVUsT0FBTSxJQUFJLDZCQUFhLGtCQUFrQixHQUFHLElBQUksdUJBQXVCLFNBQVMsT0FBTyxDQUFDLEdBQUc7QUFDMUcsUUFBTSxTQUFTLE9BQU8sVUFBVSxRQUFRO0FBQ3hDLE1BQUksT0FBTyxRQUFTLFFBQU8sT0FBTztBQUNsQyxRQUFNLFNBQVMsSUFBSSxJQUFJLE9BQU8sTUFBTSxPQUFPLElBQUksV0FBUyxNQUFNLEtBQUssSUFBSSxTQUFPLE9BQU8sUUFBUSxXQUFXLE1BQU0sT0FBTyxHQUFHLENBQUMsRUFBRSxLQUFLLEdBQUcsQ0FBQyxDQUFDO0FBQ3JJLFFBQU0sUUFBUSxpQkFBaUIsSUFBSSwwQkFBMEIsQ0FBQyxHQUFHLE1BQU0sRUFBRSxNQUFNLEdBQUcsQ0FBQyxFQUFFLEtBQUssSUFBSSxDQUFDLEVBQUU7QUFDbkc7QUFHQSxlQUFzQixTQUFTLE1BQVk7QUFDekMsUUFBTSxPQUFPLGFBQWEsTUFBTSxLQUFLLFFBQVEsRUFBRSxRQUFRLG9CQUFvQixHQUFHLEtBQUssWUFBVSxPQUFPLFNBQVMsWUFBWSxHQUFHO0FBQzVILFFBQU0sUUFBUSxNQUFNLEtBQUssTUFBTSxNQUFNLEtBQUssUUFBUSxJQUFJLEdBQUcsR0FBRyxNQUFNLEtBQUs7QUFDdkUsTUFBSSxDQUFDLE1BQU8sT0FBTSxRQUFRLGlEQUFpRDtBQUMzRSxTQUFPLENBQUMsTUFBYyxTQUFnQixLQUFLLFFBQVEsS0FBSyxVQUFVLE1BQU0sRUFBRSxNQUFNLFNBQVMsRUFBRSxHQUFHLFNBQVMsZ0JBQWdCLE1BQU0sRUFBRSxDQUFDO0FBQ2xJO0FBRUEsSUFBTSxVQUFVLGFBQUUsT0FBTyxFQUFFLE1BQU0sYUFBRSxPQUFPLEVBQUUsT0FBTyxHQUFHLFNBQVMsR0FBRyxJQUFJLEdBQUcsU0FBUyxFQUFFLENBQUMsRUFBRSxDQUFDO0FBR3hGLGVBQXNCLFNBQVMsVUFBa0IsTUFBK0I7QUFDOUUsUUFBTSxXQUFXLE1BQU0sV0FBVyxVQUFVLElBQUk7QUFDaEQsTUFBSSxVQUFVLE9BQU8sRUFBRyxPQUFNLElBQUksTUFBTSxvQkFBb0IsU0FBUyxPQUFPLENBQUMsMkJBQTJCO0FBQ3hHLFFBQU0sVUFBVSxRQUFRLFVBQVUsUUFBUSxFQUFFLE1BQU07QUFDbEQsU0FBTyxTQUFTLFNBQVMsU0FBUyxNQUFNO0FBQzFDO0FBR0EsZUFBc0IsTUFBTSxNQUE2QjtBQUN2RCxRQUFNLFNBQVMsYUFBRSxPQUFPLEVBQUUsTUFBTSxhQUFFLE9BQU8sRUFBRSxLQUFLLGFBQUUsTUFBTSxDQUFDLGFBQUUsT0FBTyxHQUFHLGFBQUUsT0FBTyxDQUFDLENBQUMsRUFBRSxRQUFRLEVBQUUsQ0FBQyxFQUFFLENBQUM7QUFDaEcsUUFBTSxFQUFFLEtBQUssSUFBSSxNQUFNLElBQUksTUFBTSxzQkFBc0IsQ0FBQyxHQUFHLE1BQU07QUFDakUsTUFBSSxDQUFDLEtBQUssSUFBSyxPQUFNLFVBQVU7QUFDL0IsU0FBTyxPQUFPLEtBQUssR0FBRztBQUN4Qjs7O0FEekVBLElBQU0sVUFBVTtBQUNoQixJQUFNLE9BQU87QUFDYixJQUFNLGNBQWMsSUFBSTtBQUN4QixJQUFNLFVBQVU7QUFHaEIsZUFBZSxPQUFPLE1BQVk7QUFDaEMsTUFBSTtBQUNGLFdBQU8sRUFBRSxXQUFXLE1BQU0sU0FBUyxNQUFNLE1BQU0sSUFBSSxFQUFFO0FBQUEsRUFDdkQsU0FBUyxPQUFPO0FBQ2QsUUFBSSxpQkFBaUIsaUNBQWdCLE1BQU0sU0FBUyxnQkFBaUIsUUFBTyxFQUFFLFdBQVcsTUFBTTtBQUMvRixVQUFNO0FBQUEsRUFDUjtBQUNGO0FBRU8sU0FBUyxXQUFXLE1BQVk7QUFDckMsT0FBSyxRQUFRLFNBQVM7QUFBQSxJQUNwQixhQUFhO0FBQUEsSUFFYixNQUFNO0FBQUEsSUFDTixNQUFNLFFBQVEsR0FBRyxLQUFLO0FBQ3BCLFlBQU0sRUFBRSxLQUFLLElBQUksS0FBSyxTQUFTLE1BQU0sT0FBTyxJQUFJO0FBQ2hELFVBQUksT0FBTyxVQUFXLFFBQU87QUFDN0IsWUFBTSxLQUFLLEtBQUssT0FBTztBQUN2QixZQUFNLFlBQVksQ0FBQyxhQUNqQixDQUFDLEdBQUcsU0FBUyxpQkFBbUMsUUFBUSxDQUFDLEVBQUUsS0FBSyxXQUFTLE1BQU0sZUFBZSxDQUFDO0FBQ2pHLFlBQU0sS0FBSyxnQkFBZ0IsV0FBVyxNQUFNLEVBQUUsU0FBUyxLQUFPLENBQUM7QUFFL0QsWUFBTSxFQUFFLFVBQVUsSUFBSSxNQUFNLElBQUksY0FBYyxNQUFNLEtBQUssUUFBUSxJQUFJLEVBQUUsT0FBTyxFQUFFLFNBQVMsS0FBSyxDQUFDLEVBQUUsTUFBTSxFQUFFLFdBQVcsQ0FBQztBQUNySCxVQUFJLFdBQVc7QUFDYixjQUFNLE9BQU8seURBQXlELElBQUk7QUFDMUUsZUFBTyxFQUFFLFdBQVcsT0FBTyxNQUFNLFNBQVMsUUFBUTtBQUFBLE1BQ3BEO0FBQ0EsWUFBTSxLQUFLLFdBQVcsU0FBTyx1QkFBdUIsS0FBSyxJQUFJLFFBQVEsR0FBRyxFQUFFLFNBQVMsWUFBWSxDQUFDO0FBQ2hHLGFBQU8sRUFBRSxXQUFXLE1BQU0sU0FBUyxNQUFNLE1BQU0sSUFBSSxFQUFFO0FBQUEsSUFDdkQ7QUFBQSxFQUNGLENBQUM7QUFFRCxPQUFLLFFBQVEsVUFBVTtBQUFBLElBQ3JCLGFBQWE7QUFBQSxJQUNiLFFBQVE7QUFBQSxJQUNSLE1BQU07QUFBQSxJQUNOLFNBQVMsQ0FBQyxHQUFHLEVBQUUsS0FBSyxNQUFNLE9BQU8sSUFBSTtBQUFBLEVBQ3ZDLENBQUM7QUFFRCxPQUFLLE9BQU8sT0FBTyxFQUFFLFdBQVcsTUFBTSxFQUFFO0FBQzFDOzs7QUVqREEsSUFBQUMsbUJBQW1EO0FBQ25ELElBQUFDLGNBQWtCOzs7QUNFbEIsSUFBQUMsY0FBa0I7QUFHbEIsSUFBTSxTQUFTO0FBQ2YsSUFBTSxXQUFtQyxFQUFFLEtBQUssS0FBSyxJQUFJLEtBQUssSUFBSSxLQUFLLE1BQU0sS0FBSyxNQUFNLElBQUk7QUFHNUYsU0FBUyxRQUFRQyxPQUFjO0FBQzdCLFFBQU0sQ0FBQyxFQUFFLFFBQVEsSUFBSSxLQUFLLE1BQU0sT0FBTyxTQUFTLElBQUksSUFBSSx5REFBeUQsS0FBS0EsS0FBSSxLQUFLLENBQUM7QUFDaEksU0FBTyxPQUFPLEdBQUcsSUFBSSxJQUFJLE9BQU8sT0FBTyxRQUFRLEtBQUssSUFBSSxJQUFJLENBQUMsRUFBRSxTQUFTLEdBQUcsR0FBRyxDQUFDLElBQUksR0FBRyxJQUFJLElBQUksR0FBRyxLQUFLLElBQUksT0FBTyxLQUFLQTtBQUN4SDtBQUdBLElBQU0sU0FBUyxDQUFDLFNBQWlCLEtBQzlCLFFBQVEsZUFBZSxJQUFJLEVBQUUsUUFBUSxtQ0FBbUMsSUFBSSxFQUFFLFFBQVEsWUFBWSxFQUFFLEVBQ3BHLFFBQVEsdUJBQXVCLENBQUMsT0FBTyxNQUFNLFNBQVMsT0FBTyxPQUFPLGNBQWMsT0FBTyxJQUFJLENBQUMsSUFBSSxTQUFTLElBQUksS0FBSyxLQUFLO0FBRXJILElBQU0sT0FBTyxDQUFDQSxVQUFpQkEsTUFBSyxXQUFXLEtBQVUsRUFBRSxFQUFFLEtBQUs7QUFFekUsSUFBTSxTQUFTLGNBQUUsT0FBTyxFQUFFLElBQUksR0FBRyxTQUFTLEdBQUcsYUFBYSxjQUFFLE9BQU8sRUFBRSxTQUFTLEVBQUUsQ0FBQztBQUUxRSxJQUFNLFFBQVEsY0FBRSxNQUFNLENBQUMsY0FBRSxPQUFPLEdBQUcsY0FBRSxPQUFPLENBQUMsQ0FBQyxFQUFFLFNBQVM7QUFFaEUsSUFBTSxhQUFhLGNBQUUsT0FBTztBQUFBLEVBQzFCLE9BQU8sY0FBRSxPQUFPO0FBQUEsRUFBRyxTQUFTLGNBQUUsT0FBTyxFQUFFLFNBQVM7QUFBQSxFQUFHLFVBQVUsY0FBRSxPQUFPO0FBQUEsRUFBRyxZQUFZLGNBQUUsT0FBTztBQUFBLEVBQUcsTUFBTSxPQUFPLFFBQVE7QUFBQSxFQUN0SCxlQUFlO0FBQUEsRUFBTyxnQkFBZ0I7QUFBQSxFQUFPLGlCQUFpQjtBQUFBLEVBQU8sa0JBQWtCLGNBQUUsT0FBTyxFQUFFLFNBQVM7QUFBQSxFQUMzRyxTQUFTLGNBQUUsT0FBTyxFQUFFLFNBQVM7QUFBQSxFQUFHLFlBQVksY0FBRSxRQUFRLEVBQUUsU0FBUztBQUNuRSxDQUFDO0FBRUQsSUFBTSxTQUFTLENBQUMsVUFBdUM7QUFBQSxFQUNyRCxJQUFJLEtBQUs7QUFBQSxFQUFPLEtBQUssS0FBSyxXQUFXLEtBQUssTUFBTSxNQUFNLHFCQUFxQixLQUFLLEtBQUssRUFBRSxJQUFJLEtBQUssT0FBTztBQUFBLEVBQ3ZHLFNBQVMsS0FBSyxNQUFNO0FBQUEsRUFBSSxRQUFRLEtBQUssTUFBTTtBQUFBLEVBQWEsTUFBTSxRQUFRLEtBQUssVUFBVTtBQUFBLEVBQ3JGLE1BQU0sS0FBSyxLQUFLLFFBQVE7QUFBQSxFQUFHLFdBQVcsS0FBSyxjQUFjO0FBQUEsRUFBVyxRQUFRLEtBQUssV0FBVztBQUFBLEVBQzVGLFNBQVMsS0FBSztBQUFBLEVBQWUsVUFBVSxLQUFLO0FBQUEsRUFBZ0IsT0FBTyxLQUFLO0FBQUEsRUFDeEUsT0FBTyxLQUFLLHFCQUFxQixTQUFZLFNBQVksS0FBSyxtQkFBbUI7QUFDbkY7QUFHQSxJQUFNLFdBQVcsV0FBVyxPQUFPLEVBQUUsVUFBVSxjQUFFLE9BQU8sRUFBRSxRQUFRLEVBQUUsR0FBRyxZQUFZLGNBQUUsT0FBTyxFQUFFLFFBQVEsRUFBRSxFQUFFLENBQUMsRUFBRSxVQUFVLE1BQU07QUFDdEgsSUFBTSxPQUFPLFdBQVcsT0FBTyxFQUFFLGtCQUFrQixTQUFTLFFBQVEsRUFBRSxDQUFDLEVBQzNFLFVBQVUsV0FBUyxFQUFFLEdBQUcsT0FBTyxJQUFJLEdBQUcsV0FBVyxLQUFLLG9CQUFvQixPQUFVLEVBQUU7QUFFekYsSUFBTSxVQUFVLGNBQUUsT0FBTztBQUFBLEVBQ3ZCLE9BQU8sR0FBRyxTQUFTO0FBQUEsRUFBRyxJQUFJLEdBQUcsU0FBUztBQUFBLEVBQUcsTUFBTTtBQUFBLEVBQVEsTUFBTSxjQUFFLE9BQU87QUFBQSxFQUFHLFVBQVUsY0FBRSxPQUFPLEVBQUUsU0FBUztBQUFBLEVBQUcsWUFBWSxjQUFFLE9BQU87QUFBQSxFQUMvSCxZQUFZO0FBQUEsRUFBTyxhQUFhO0FBQUEsRUFBTyxjQUFjO0FBQ3ZELENBQUMsRUFBRSxVQUFVLGNBQVk7QUFBQSxFQUN2QixZQUFZLFFBQVEsU0FBUyxRQUFRO0FBQUEsRUFBSSxTQUFTLFFBQVEsS0FBSztBQUFBLEVBQUksUUFBUSxRQUFRLEtBQUs7QUFBQSxFQUFhLE1BQU0sUUFBUSxRQUFRLFVBQVU7QUFBQSxFQUNySSxNQUFNLEtBQUssUUFBUSxZQUFZLE9BQU8sUUFBUSxJQUFJLENBQUM7QUFBQSxFQUFHLE9BQU8sUUFBUSxjQUFjLFFBQVE7QUFBQSxFQUMzRixTQUFTLFFBQVEsZ0JBQWdCO0FBQ25DLEVBQUU7QUFHSyxJQUFNLFNBQVMsY0FBRSxNQUFNLENBQUMsY0FBRSxPQUFPLEdBQUcsY0FBRSxPQUFPLENBQUMsQ0FBQyxFQUFFLFFBQVEsRUFBRSxVQUFVLFlBQVUsT0FBTyxNQUFNLElBQUksT0FBTyxNQUFNLElBQUksTUFBUztBQUUxSCxJQUFNLFNBQVMsY0FBRSxPQUFPLEVBQUUsU0FBUyxxQkFBcUIsRUFBRSxVQUFVLFdBQVMsTUFBTSxLQUFLLEVBQUUsUUFBUSxVQUFVLEVBQUUsQ0FBQyxFQUNuSCxPQUFPLFdBQVMsd0VBQXdFLEtBQUssS0FBSyxHQUFHLDBCQUEwQixFQUMvSCxVQUFVLFdBQVMsTUFBTSxNQUFNLEdBQUcsRUFBRSxPQUFPLE9BQU8sRUFBRSxJQUFJLEtBQUssRUFBRTtBQUczRCxJQUFNLFdBQVcsQ0FBQyxNQUFZLE9BQWUsSUFBSSxNQUFNLGtCQUFrQixFQUFFLEdBQUcsR0FBRyxJQUFJO0FBRTVGLGVBQXNCLGFBQWEsTUFBWSxJQUFZLEVBQUUsUUFBUSxJQUFJLFNBQVMsSUFBSSxjQUFjLE1BQU0sR0FBRztBQUMzRyxRQUFNLFNBQVMsRUFBRSxJQUFJLE9BQU8sTUFBTSxjQUFjLElBQUksR0FBRyxXQUFXLEdBQUcsa0JBQWtCLEdBQUcsUUFBUSxHQUFHLFFBQVEsVUFBVSxPQUFVO0FBQ2pJLFNBQU8sSUFBSSxNQUFNLDJCQUEyQixRQUFRLGNBQUUsT0FBTyxFQUFFLE1BQU0sY0FBRSxNQUFNLE9BQU8sR0FBRyxRQUFRLE9BQU8sQ0FBQyxDQUFDO0FBQzFHO0FBRUEsZUFBc0IsWUFBWSxNQUFZLEtBQWEsU0FBUyxHQUFHO0FBQ3JFLFFBQU0sUUFBUSxjQUFFLE9BQU8sRUFBRSxNQUFNLGNBQUUsT0FBTyxFQUFFLE1BQU0sY0FBRSxNQUFNLElBQUksRUFBRSxDQUFDLEVBQUUsQ0FBQztBQUNsRSxVQUFRLE1BQU0sSUFBSSxNQUFNLHFCQUFxQixFQUFFLEtBQUssTUFBTSxRQUFRLFNBQVMsRUFBRSxHQUFHLEtBQUssR0FBRyxLQUFLO0FBQy9GOzs7QURuRUEsSUFBTSxRQUFRLENBQUMsVUFBa0IsY0FBRSxPQUFPLEVBQUUsSUFBSSxFQUFFLElBQUksQ0FBQyxFQUFFLElBQUksRUFBRSxFQUFFLFFBQVEsS0FBSztBQUM5RSxJQUFNLGFBQWEsY0FBRSxPQUFPLEVBQUUsSUFBSSxFQUFFLElBQUksQ0FBQyxFQUFFLElBQUksRUFBRSxFQUFFLFFBQVEsQ0FBQztBQUU1RCxJQUFNLFFBQVEsY0FBRSxPQUFPO0FBQUEsRUFDckIsTUFBTSxjQUFFLE9BQU87QUFBQSxFQUFHLEtBQUs7QUFBQSxFQUFPLFNBQVMsY0FBRSxPQUFPLEVBQUUsU0FBUztBQUFBLEVBQUcsVUFBVSxjQUFFLE9BQU8sRUFBRSxRQUFRO0FBQUEsRUFBRyxZQUFZLGNBQUUsT0FBTyxFQUFFLFFBQVE7QUFDL0gsQ0FBQyxFQUFFLFVBQVUsWUFBVTtBQUFBLEVBQ3JCLE1BQU0sTUFBTTtBQUFBLEVBQVMsTUFBTSxNQUFNO0FBQUEsRUFBTSxNQUFNLE1BQU07QUFBQSxFQUFLLFVBQVUsTUFBTSxZQUFZO0FBQUEsRUFBVyxPQUFPLE1BQU0sY0FBYztBQUM1SCxFQUFFO0FBRUYsSUFBTSxPQUFPLGNBQUUsT0FBTztBQUFBLEVBQ3BCLElBQUk7QUFBQSxFQUFJLGFBQWEsY0FBRSxPQUFPO0FBQUEsRUFBRyxpQkFBaUI7QUFBQSxFQUFPLGVBQWU7QUFBQSxFQUFPLGdCQUFnQjtBQUFBLEVBQy9GLFVBQVUsY0FBRSxRQUFRLEVBQUUsU0FBUztBQUFBLEVBQUcsYUFBYSxjQUFFLE9BQU8sRUFBRSxTQUFTO0FBQUEsRUFBRyxVQUFVLGNBQUUsT0FBTyxFQUFFLFNBQVM7QUFDdEcsQ0FBQyxFQUFFLFVBQVUsV0FBUztBQUFBLEVBQ3BCLFNBQVMsS0FBSztBQUFBLEVBQUksTUFBTSxLQUFLO0FBQUEsRUFBYSxhQUFhLEtBQUs7QUFBQSxFQUFhLFVBQVUsS0FBSztBQUFBLEVBQVUsVUFBVSxLQUFLO0FBQUEsRUFDakgsV0FBVyxLQUFLO0FBQUEsRUFBaUIsV0FBVyxLQUFLO0FBQUEsRUFBZSxZQUFZLEtBQUs7QUFDbkYsRUFBRTtBQUVGLElBQU0sT0FBTyxjQUFFLE9BQU8sRUFBRSxVQUFVLGNBQUUsTUFBTSxJQUFJLEdBQUcsUUFBUSxPQUFPLENBQUM7QUFDakUsSUFBTSxXQUFXLGNBQUUsT0FBTyxFQUFFLE1BQU0sY0FBRSxPQUFPLEVBQUUsaUJBQWlCLGNBQUUsT0FBTyxFQUFFLFNBQVMsRUFBRSxDQUFDLEVBQUUsQ0FBQztBQUV4RixlQUFlLGNBQTJFLE1BQVksTUFBcUI7QUFDekgsTUFBSSxDQUFDLEtBQUssVUFBVyxRQUFPO0FBRTVCLFFBQU0sRUFBRSxLQUFLLElBQUksTUFBTSxJQUFJLE1BQU0sc0JBQXNCLEVBQUUsSUFBSSxLQUFLLEdBQUcsR0FBRyxRQUFRO0FBQ2hGLFNBQU8sS0FBSyxrQkFBa0IsRUFBRSxHQUFHLE1BQU0sTUFBTSxLQUFLLEtBQUssZUFBZSxHQUFHLFdBQVcsT0FBVSxJQUFJO0FBQ3RHO0FBR0EsSUFBTSxZQUFZLENBQUMsVUFBeUIsTUFBTSxRQUFRLFVBQVE7QUFDaEUsUUFBTSxRQUFRLEtBQUssY0FBYywrQkFBK0IsR0FBRyxPQUFPLEtBQUssY0FBYyxvQ0FBb0M7QUFDakksUUFBTSxPQUFPLFNBQVMsQ0FBQyxTQUFTLEtBQUssa0JBQWtCLE1BQU0saUJBQWlCLE9BQU87QUFDckYsTUFBSSxDQUFDLEtBQU0sUUFBTyxDQUFDO0FBQ25CLGFBQVcsVUFBVSxLQUFLLGlCQUFpQixvQkFBb0IsRUFBRyxRQUFPLE9BQU87QUFDaEYsUUFBTSxPQUFPLENBQUMsR0FBRyxLQUFLLGlCQUFvQyxTQUFTLENBQUMsRUFBRSxRQUFRLEVBQUUsS0FBSyxTQUFPLGVBQWUsS0FBSyxJQUFJLFFBQVEsQ0FBQztBQUM3SCxTQUFPLENBQUM7QUFBQSxJQUNOLElBQUksS0FBSyxhQUFhLEtBQUssS0FBSyxNQUFNLFNBQVMsTUFBTSxHQUFHLEVBQUUsQ0FBQztBQUFBLElBQUcsS0FBSyxRQUFRLEtBQUssU0FBUyxLQUFLO0FBQUEsSUFDOUYsUUFBUSxLQUFLLGNBQWMsYUFBYSxHQUFHLGFBQWEsS0FBSztBQUFBLElBQUcsTUFBTSxNQUFNLGFBQWEsS0FBSztBQUFBLElBQUcsTUFBTSxLQUFLLGVBQWU7QUFBQSxFQUM3SCxDQUFDO0FBQ0gsQ0FBQztBQUVELGVBQWUsT0FBTyxNQUFZLE9BQWUsUUFBZ0I7QUFDL0QsUUFBTSxXQUFXLE1BQU0sS0FBSyxLQUFLLDZCQUE2QixJQUFJLGdCQUFnQixFQUFFLEdBQUcsT0FBTyxNQUFNLE9BQU8sTUFBTSxFQUFFLENBQUMsQ0FBQyxFQUFFO0FBQ3ZILGVBQWEsUUFBUTtBQUNyQixNQUFJLENBQUMsU0FBUyxHQUFHLEVBQUcsT0FBTSxJQUFJLDhCQUFhLGtCQUFrQiw0QkFBNEIsU0FBUyxPQUFPLENBQUMsRUFBRTtBQUU1RyxNQUFJLE1BQU0sS0FBSyxRQUFRLGlCQUFpQixFQUFFLE1BQU0sRUFBRyxRQUFPLENBQUM7QUFDM0QsUUFBTSxTQUFTLE1BQU0sS0FBSyxPQUFPLGNBQWMsU0FBUyxHQUFHLElBQUksV0FBUyxFQUFFLEdBQUcsTUFBTSxNQUFNLEtBQUssS0FBSyxJQUFJLEVBQUUsRUFBRSxFQUFFLE9BQU8sVUFBUSxLQUFLLElBQUk7QUFDckksTUFBSSxDQUFDLE1BQU0sVUFBVSxDQUFDLE1BQU0sS0FBSyxVQUFVLEtBQUssRUFBRSxNQUFNLEVBQUcsT0FBTSxRQUFRLDZEQUE2RDtBQUN0SSxTQUFPO0FBQ1Q7QUFFTyxTQUFTLFdBQVcsTUFBWTtBQUNyQyxPQUFLLFFBQVEsT0FBTztBQUFBLElBQ2xCLGFBQWE7QUFBQSxJQUNiLFFBQVE7QUFBQSxJQUNSLFlBQVksY0FBRSxPQUFPLEVBQUUsT0FBTyxNQUFNLEVBQUUsRUFBRSxDQUFDO0FBQUEsSUFDekMsTUFBTSxRQUFRLFFBQVEsRUFBRSxLQUFLLEdBQUc7QUFDOUIsWUFBTSxFQUFFLEtBQUssSUFBSSxNQUFNLElBQUksTUFBTSxzQkFBc0IsQ0FBQyxHQUFHLGNBQUUsT0FBTyxFQUFFLE1BQU0sY0FBRSxPQUFPLEVBQUUsV0FBVyxjQUFFLE1BQU0sS0FBSyxFQUFFLElBQUksQ0FBQyxFQUFFLENBQUMsRUFBRSxDQUFDLENBQUM7QUFDN0gsYUFBTyxFQUFFLFFBQVEsS0FBSyxVQUFVLE1BQU0sR0FBRyxPQUFPLEtBQUssR0FBRyxPQUFPLEtBQUssVUFBVSxPQUFPO0FBQUEsSUFDdkY7QUFBQSxFQUNGLENBQUM7QUFFRCxPQUFLLFFBQVEsUUFBUTtBQUFBLElBQ25CLGFBQWE7QUFBQSxJQUNiLFFBQVE7QUFBQSxJQUNSLFlBQVksY0FBRSxPQUFPLEVBQUUsT0FBTyxNQUFNLEVBQUUsR0FBRyxRQUFRLGNBQUUsT0FBTyxFQUFFLE1BQU0sT0FBTyxFQUFFLFNBQVMsRUFBRSxTQUFTLCtCQUErQixFQUFFLENBQUM7QUFBQSxJQUNqSSxNQUFNLFFBQVEsRUFBRSxPQUFPLE9BQU8sT0FBTyxHQUFHLEVBQUUsS0FBSyxHQUFHO0FBQ2hELFlBQU0sU0FBUyxFQUFFLFNBQVMsVUFBVSxNQUFNLE1BQU0sSUFBSSxHQUFHLFNBQVMsR0FBRyxPQUFPLEdBQUcsU0FBUyxFQUFFLFFBQVEsT0FBTyxJQUFJLEVBQUUsVUFBVSxFQUFFLEVBQUU7QUFDM0gsWUFBTSxFQUFFLFVBQVUsUUFBUSxLQUFLLElBQUksTUFBTSxJQUFJLE1BQU0seUJBQXlCLFFBQVEsSUFBSTtBQUN4RixhQUFPLEVBQUUsT0FBTyxVQUFVLEtBQUs7QUFBQSxJQUNqQztBQUFBLEVBQ0YsQ0FBQztBQUVELE9BQUssUUFBUSxVQUFVO0FBQUEsSUFDckIsYUFBYTtBQUFBLElBQ2IsUUFBUTtBQUFBLElBQ1IsWUFBWSxjQUFFLE9BQU8sRUFBRSxPQUFPLGNBQUUsT0FBTyxFQUFFLEtBQUssRUFBRSxJQUFJLENBQUMsR0FBRyxNQUFNLFdBQVcsQ0FBQztBQUFBLElBQzFFLFVBQVUsQ0FBQyxFQUFFLEtBQUssR0FBRyxJQUFJLGFBQWEsQ0FBQztBQUFBLElBQ3ZDLFNBQVMsT0FBTyxRQUFRLEVBQUUsS0FBSyxPQUFPLEVBQUUsT0FBTyxNQUFNLE9BQU8sTUFBTSxPQUFPLE9BQU8sT0FBTyxJQUFJLEdBQUcsTUFBTSxPQUFPLEtBQUs7QUFBQSxFQUNsSCxDQUFDO0FBRUQsT0FBSyxRQUFRLFFBQVE7QUFBQSxJQUNuQixhQUFhO0FBQUEsSUFDYixRQUFRO0FBQUEsSUFDUixZQUFZLGNBQUUsT0FBTztBQUFBLE1BQ25CLElBQUk7QUFBQSxNQUFRLFVBQVUsY0FBRSxPQUFPLEVBQUUsSUFBSSxFQUFFLElBQUksQ0FBQyxFQUFFLElBQUksR0FBRyxFQUFFLFFBQVEsRUFBRSxFQUFFLFNBQVMsd0JBQXdCO0FBQUEsTUFDcEcsUUFBUSxjQUFFLE9BQU8sRUFBRSxNQUFNLE9BQU8sRUFBRSxTQUFTLEVBQUUsU0FBUyxxREFBcUQ7QUFBQSxJQUM3RyxDQUFDO0FBQUEsSUFDRCxNQUFNLFFBQVEsRUFBRSxJQUFJLFVBQVUsUUFBUSxPQUFPLEdBQUcsRUFBRSxLQUFLLEdBQUc7QUFDeEQsWUFBTSxPQUFPLE1BQU0sY0FBYyxNQUFNLE1BQU0sU0FBUyxNQUFNLEVBQUUsQ0FBQyxHQUFHLFdBQVcsQ0FBQztBQUM5RSxXQUFLLGNBQWMsTUFBTSxjQUFjLE1BQU0sS0FBSyxTQUFTO0FBQzNELFVBQUksT0FBTyxRQUFRLFdBQVcsS0FBSyxhQUFhO0FBQ2hELGFBQU8sQ0FBQyxZQUFZLFNBQVMsU0FBUyxRQUFRO0FBQzVDLGNBQU0sT0FBTyxNQUFNLGFBQWEsTUFBTSxLQUFLLElBQUksRUFBRSxPQUFPLEtBQUssSUFBSSxTQUFTLFNBQVMsUUFBUSxFQUFFLEdBQUcsUUFBUSxLQUFLLENBQUM7QUFDOUcsaUJBQVMsS0FBSyxHQUFHLEtBQUssSUFBSTtBQUMxQixlQUFPLEtBQUs7QUFDWixtQkFBVyxDQUFDO0FBQ1osWUFBSSxDQUFDLEtBQUssS0FBSyxPQUFRO0FBQUEsTUFDekI7QUFDQSxhQUFPLEVBQUUsTUFBTSxVQUFVLG1CQUFtQixVQUFVLEtBQUs7QUFBQSxJQUM3RDtBQUFBLEVBQ0YsQ0FBQztBQUVELE9BQUssUUFBUSxRQUFRO0FBQUEsSUFDbkIsYUFBYTtBQUFBLElBQ2IsUUFBUTtBQUFBLElBQ1IsWUFBWSxjQUFFLE9BQU8sRUFBRSxNQUFNLGNBQUUsT0FBTyxFQUFFLEtBQUssRUFBRSxJQUFJLENBQUMsRUFBRSxTQUFTLHlDQUF5QyxHQUFHLE1BQU0sV0FBVyxDQUFDO0FBQUEsSUFDN0gsTUFBTSxRQUFRLFFBQVEsRUFBRSxLQUFLLEdBQUc7QUFDOUIsWUFBTSxNQUFNLHVFQUF1RSxLQUFLLE9BQU8sSUFBSSxJQUFJLENBQUM7QUFDeEcsWUFBTSxRQUFRLE1BQU0sRUFBRSxJQUFJLElBQUksRUFBRSxhQUFhLE9BQU8sS0FBSyxRQUFRLE1BQU0sRUFBRSxFQUFFO0FBQzNFLFlBQU0sRUFBRSxNQUFNLEVBQUUsS0FBSyxFQUFFLElBQUksTUFBTSxJQUFJLE1BQU0saUJBQWlCLE9BQU8sY0FBRSxPQUFPLEVBQUUsTUFBTSxjQUFFLE9BQU8sRUFBRSxNQUFNLEtBQUssQ0FBQyxFQUFFLENBQUMsQ0FBQztBQUMvRyxhQUFPLEVBQUUsTUFBTSxPQUFPLE1BQU0sWUFBWSxNQUFNLEtBQUssU0FBUyxPQUFPLElBQUksR0FBRyxNQUFNLE9BQU8sS0FBSztBQUFBLElBQzlGO0FBQUEsRUFDRixDQUFDO0FBQ0g7OztBRXRIQSxJQUFBQyxjQUFrQjs7O0FDQ2xCLElBQUFDLG1CQUEyRDtBQUkzRCxJQUFNLFNBQVM7QUFDZixJQUFNLE9BQU87QUFDYixJQUFNLFFBQVE7QUFDZCxJQUFNLFNBQVM7QUFDZixJQUFNLGdCQUFnQjtBQUF0QixJQUE4QixnQkFBZ0I7QUFFOUMsSUFBTSxXQUFXLENBQUMsYUFBMkIsU0FBUyxJQUFJLEVBQUUsU0FBUyxXQUFXLEtBQUssU0FBUyxRQUFRLEVBQUUsT0FBTyxNQUFNO0FBRXJILFNBQVMsV0FBVyxNQUFzQjtBQUN4QyxRQUFNLE1BQWUsS0FBSyxXQUFXLEdBQUcsSUFBSSxLQUFLLE1BQU0sSUFBSSxFQUFFLFNBQVMsSUFBSSxnQkFBZ0IsSUFBSSxFQUFFLElBQUksUUFBUTtBQUM1RyxRQUFNLE9BQWdCLE9BQU8sUUFBUSxZQUFZLElBQUksV0FBVyxHQUFHLElBQUksS0FBSyxNQUFNLEdBQUcsSUFBSTtBQUN6RixTQUFPLE1BQU0sUUFBUSxJQUFJLElBQUksS0FBSyxTQUFTLE9BQU8sUUFBUSxFQUFFLEVBQUUsTUFBTSxNQUFNLEVBQUUsT0FBTyxPQUFPLEVBQUU7QUFDOUY7QUFFQSxlQUFzQixhQUFhLE1BQVlDLE9BQWMsT0FBaUI7QUFDNUUsZUFBYSxNQUFNLEtBQUssS0FBSyxHQUFHLENBQUM7QUFDakMsUUFBTSxLQUFLLGdCQUFnQixHQUFHLElBQUksS0FBSyxNQUFNLElBQUksRUFBRSxTQUFTLEtBQU8sQ0FBQztBQUNwRSxNQUFJLENBQUMsTUFBTSxLQUFLLFFBQVEsSUFBSSxFQUFFLE1BQU0sRUFBRyxPQUFNLEtBQUssUUFBUSxNQUFNLEVBQUUsTUFBTSxFQUFFLE1BQU07QUFFaEYsYUFBVyxDQUFDLE9BQU8sSUFBSSxLQUFLLE1BQU0sUUFBUSxHQUFHO0FBQzNDLFVBQU0sQ0FBQyxRQUFRLElBQUksTUFBTSxRQUFRLElBQUk7QUFBQSxNQUNuQyxLQUFLLGdCQUFnQixVQUFVLEVBQUUsU0FBUyxjQUFjLENBQUM7QUFBQSxNQUFHLEtBQUssUUFBUSxLQUFLLEVBQUUsTUFBTSxFQUFFLGNBQWMsSUFBSTtBQUFBLElBQzVHLENBQUM7QUFDRCxRQUFJLENBQUMsU0FBUyxHQUFHLEVBQUcsT0FBTSxJQUFJLDhCQUFhLGtCQUFrQiwwQkFBMEIsUUFBUSxDQUFDLGNBQWMsU0FBUyxPQUFPLENBQUMsRUFBRTtBQUFBLEVBQ25JO0FBQ0EsUUFBTSxLQUFLLFFBQVEsSUFBSSxFQUFFLE1BQU0sRUFBRSxLQUFLQSxLQUFJO0FBQzVDO0FBR0EsZUFBc0IsZUFBZSxNQUFZLFVBQXlDO0FBQ3hGLE1BQUksUUFBUSxXQUE0QyxTQUFTO0FBQ2pFLE1BQUk7QUFDSixPQUFLLEdBQUcsWUFBWSxjQUFZO0FBQUUsUUFBSSxTQUFTLElBQUksRUFBRSxTQUFTLE1BQU0sRUFBRyxVQUFTO0FBQUEsRUFBVSxDQUFDO0FBQzNGLFFBQU0sS0FBSyxNQUFNLFNBQU8sSUFBSSxhQUFhLFFBQVEsV0FBUztBQUN4RCxRQUFJLFVBQVUsVUFBVyxRQUFPLE1BQU0sTUFBTTtBQUM1QyxVQUFNLFFBQVEsV0FBVyxNQUFNLFFBQVEsRUFBRSxTQUFTLEtBQUssRUFBRTtBQUN6RCxZQUFRLFVBQVUsV0FBVyxTQUFTO0FBQ3RDLGFBQVMsaUJBQWlCLEtBQUssV0FBVyxRQUFRO0FBQ2xELFdBQU8sVUFBVSxTQUFTLE1BQU0sU0FBUyxJQUFJLE1BQU0sTUFBTTtBQUFBLEVBQzNELENBQUM7QUFDRCxRQUFNLE9BQU8sS0FBSyxVQUFVLFVBQVUsRUFBRSxNQUFNLE1BQU0sT0FBTyxLQUFLLENBQUM7QUFDakUsU0FBTyxNQUFNLEtBQUssTUFBTSxJQUFJLE9BQU8sS0FBSyxVQUFVLFVBQVUsRUFBRSxNQUFNLE1BQU0sT0FBTyxLQUFLLENBQUMsR0FBRyxNQUFNLEVBQUUsTUFBTTtBQUN4RyxhQUFXLE1BQU0sS0FBSyxJQUFJLElBQUksZUFBZSxDQUFDLFVBQVUsVUFBVSxZQUFZLEtBQUssSUFBSSxJQUFJLE1BQU0sT0FBTSxLQUFLLGVBQWUsR0FBRztBQUM5SCxNQUFJLE9BQVEsUUFBTztBQUNuQixNQUFJLFVBQVUsT0FBUSxPQUFNLElBQUksTUFBTSxnQkFBZ0I7QUFDdEQsVUFBUTtBQUNSLFFBQU0sSUFBSSw4QkFBYSxrQkFBa0IsR0FBRyxNQUFNLHlCQUF5QjtBQUM3RTs7O0FEL0NBLElBQU0sT0FBTztBQUViLElBQU0sY0FBYyxJQUFJO0FBRXhCLElBQU0sT0FBTyxDQUFDLFNBQWlCLGNBQUUsT0FBTyxFQUFFLEtBQUssRUFBRSxJQUFJLENBQUMsRUFBRSxPQUFPLFdBQVMsQ0FBQyxHQUFHLEtBQUssRUFBRSxVQUFVLE1BQU0sb0JBQW9CLElBQUksYUFBYSxFQUNySSxTQUFTLFdBQVcsSUFBSSxhQUFhO0FBQ3hDLElBQU0saUJBQWlCLGNBQUUsUUFBUSxFQUFFLFFBQVEsS0FBSyxFQUFFLFNBQVMsOEVBQThFO0FBR3pJLFNBQVMsT0FBTyxPQUE0RCxTQUFpQixNQUFZO0FBQ3ZHLFFBQU0sQ0FBQyxRQUFRLElBQUksUUFBUSxFQUFFLElBQUksQ0FBQyxNQUFNLE1BQU0sS0FBSyxPQUFPLENBQUMsRUFBRSxJQUFJLFdBQVMsTUFBTSxRQUFRLE9BQU8sRUFBRSxDQUFDO0FBQ2xHLFFBQU0sU0FBUyxLQUFLLElBQUksS0FBSyxNQUFNLE1BQU0sSUFBSSxJQUFJLEtBQUssUUFBUSxDQUFDLElBQUk7QUFDbkUsU0FBTyxXQUFXLFVBQVUsU0FBUyxNQUFNLGNBQWMsUUFBUSxVQUFVLE1BQU0sTUFBTSxXQUFXLEtBQUs7QUFDekc7QUFFTyxTQUFTLFdBQVcsTUFBWTtBQUNyQyxPQUFLLFFBQVEsV0FBVztBQUFBLElBQ3RCLGFBQWE7QUFBQSxJQUNiLFNBQVMsSUFBSTtBQUFBLElBQ2IsWUFBWSxjQUFFLE9BQU87QUFBQSxNQUNuQixNQUFNLEtBQUssR0FBSTtBQUFBLE1BQUcsUUFBUSxjQUFFLE1BQU0sY0FBRSxPQUFPLENBQUMsRUFBRSxJQUFJLENBQUMsRUFBRSxRQUFRLENBQUMsQ0FBQyxFQUFFLFNBQVMsd0RBQXdEO0FBQUEsTUFDbEksaUJBQWlCO0FBQUEsSUFDbkIsQ0FBQztBQUFBLElBQ0QsVUFBVSxDQUFDLEVBQUUsS0FBSyxHQUFHLElBQUksZ0RBQWdELENBQUM7QUFBQSxJQUMxRSxNQUFNLFFBQVEsUUFBUSxLQUFLO0FBQ3pCLFlBQU0sRUFBRSxLQUFLLElBQUksS0FBSyxTQUE2QyxDQUFDO0FBQ3BFLGlCQUFXLFVBQVUsT0FBTyxPQUFRLFFBQU8sS0FBSyxNQUFNLElBQUksTUFBTSxNQUFNLFFBQVEsRUFBRSxTQUFTLENBQUMsUUFBUSxPQUFPLE1BQU0sR0FBRyxXQUFXLEdBQUcsQ0FBQyxDQUFDO0FBQ2xJLFlBQU0sTUFBTSxNQUFNLE1BQU0sSUFBSSxHQUFHLE9BQU8sTUFBTSxTQUFTLElBQUk7QUFDekQsWUFBTSxVQUFVLE1BQU0sSUFBSSxVQUFVO0FBQUEsUUFDbEMsTUFBTTtBQUFBLFFBQVksS0FBSyxDQUFDLEtBQUssT0FBTyxNQUFNLE9BQU8sSUFBSSxXQUFTLE1BQU0sTUFBTSxDQUFDO0FBQUEsUUFBRyxVQUFVLEtBQUs7QUFBQSxRQUFNLE9BQU8sT0FBTztBQUFBLFFBQ2pILFNBQVMsTUFBTSxPQUFPLFVBQVUsYUFBYSxNQUFNLE9BQU8sTUFBTSxPQUFPLElBQUksV0FBUyxNQUFNLElBQUksQ0FBQztBQUFBLFFBQy9GLE1BQU0sWUFBWTtBQUFBLFVBQ2hCLE9BQU8sT0FBTyxTQUFTLGVBQWUsTUFBTSxPQUFPLE1BQU0sSUFBSSxLQUFLLG9CQUFvQixFQUFFLFNBQVMsT0FBTyxNQUFNLFNBQVMsRUFBRSxDQUFDO0FBQUEsVUFDMUg7QUFBQSxRQUNGO0FBQUEsUUFDQSxNQUFNLE9BQU0sVUFBUyxNQUFNLFlBQVksTUFBTSxHQUFHLEdBQUcsT0FBTyxXQUFTLE9BQU8sT0FBTyxPQUFPLE1BQU0sSUFBSSxDQUFDLEVBQUUsSUFBSSxXQUFTLE1BQU0sRUFBRTtBQUFBLE1BQzVILENBQUM7QUFDRCxhQUFPLEVBQUUsUUFBUSxhQUFhLEdBQUcsUUFBUTtBQUFBLElBQzNDO0FBQUEsRUFDRixDQUFDO0FBRUQsT0FBSyxRQUFRLFdBQVc7QUFBQSxJQUN0QixhQUFhO0FBQUEsSUFDYixZQUFZLGNBQUUsT0FBTztBQUFBLE1BQ25CLElBQUk7QUFBQSxNQUFRLE1BQU0sS0FBSyxHQUFHO0FBQUEsTUFBRyxVQUFVLGNBQUUsT0FBTyxFQUFFLE1BQU0sT0FBTyxFQUFFLFNBQVMsRUFBRSxTQUFTLHdCQUF3QjtBQUFBLE1BQzdHLGlCQUFpQjtBQUFBLElBQ25CLENBQUM7QUFBQSxJQUNELE1BQU0sUUFBUSxRQUFRLEtBQUs7QUFDekIsWUFBTSxFQUFFLEtBQUssSUFBSSxLQUFLLE1BQU0sTUFBTSxNQUFNLElBQUksR0FBRyxFQUFFLEdBQUcsSUFBSSxNQUFNLFNBQVMsTUFBTSxPQUFPLEVBQUUsR0FBRyxPQUFPLE1BQU0sU0FBUyxJQUFJO0FBQ25ILFlBQU0sT0FBTyxPQUFPLFdBQVcsb0JBQW9CO0FBQ25ELFlBQU0sVUFBVSxNQUFNLElBQUksVUFBVTtBQUFBLFFBQ2xDLE1BQU07QUFBQSxRQUFlLEtBQUssQ0FBQyxLQUFLLElBQUksT0FBTyxVQUFVLE9BQU8sSUFBSTtBQUFBLFFBQUcsVUFBVTtBQUFBLFFBQU0sT0FBTyxPQUFPO0FBQUEsUUFDakcsTUFBTSxZQUFZLFNBQVMsTUFBTSxLQUFLLE1BQU0sRUFBRSxJQUFJLEtBQUssT0FBTyxVQUFVLFNBQVMsT0FBTyxLQUFLLENBQUMsR0FBRyxhQUFhO0FBQUEsUUFDOUcsTUFBTSxLQUFLLE1BQU07QUFDZixnQkFBTSxFQUFFLEtBQUssSUFBSSxNQUFNLGFBQWEsTUFBTSxJQUFJLEVBQUUsYUFBYSxLQUFLLENBQUM7QUFDbkUsaUJBQU8sS0FBSyxPQUFPLFdBQVMsTUFBTSxZQUFZLE9BQU8sT0FBTyxPQUFPLE9BQU8sTUFBTSxJQUFJLENBQUMsRUFBRSxJQUFJLFdBQVMsTUFBTSxjQUFjLEVBQUU7QUFBQSxRQUM1SDtBQUFBLE1BQ0YsQ0FBQztBQUNELGFBQU8sRUFBRSxRQUFRLGFBQWEsU0FBUyxJQUFJLEdBQUcsUUFBUTtBQUFBLElBQ3hEO0FBQUEsRUFDRixDQUFDO0FBRUQsT0FBSyxRQUFRLFFBQVE7QUFBQSxJQUNuQixhQUFhO0FBQUEsSUFDYixZQUFZLGNBQUUsT0FBTyxFQUFFLElBQUksUUFBUSxRQUFRLGNBQUUsUUFBUSxFQUFFLFFBQVEsS0FBSyxFQUFFLENBQUM7QUFBQSxJQUN2RSxNQUFNLFFBQVEsUUFBUSxLQUFLO0FBQ3pCLFlBQU0sRUFBRSxLQUFLLElBQUksS0FBSyxTQUFTLENBQUMsT0FBTyxRQUFRLEVBQUUsSUFBSSxNQUFNLElBQUksTUFBTSxTQUFTLE1BQU0sT0FBTyxFQUFFO0FBQzdGLFVBQUksVUFBVSxPQUFRLFFBQU8sRUFBRSxTQUFTLElBQUksT0FBTyxTQUFTLE1BQU07QUFDbEUsWUFBTSxPQUFPLE1BQU0sU0FBUyxJQUFJO0FBRWhDLFlBQU0sSUFBSSxVQUFVO0FBQUEsUUFDbEIsTUFBTTtBQUFBLFFBQVksS0FBSyxDQUFDLElBQUksTUFBTTtBQUFBLFFBQUcsVUFBVTtBQUFBLFFBQy9DLE1BQU0sWUFBWSxTQUFTLE1BQU0sS0FBSyxTQUFTLHNCQUFzQix3QkFBd0IsRUFBRSxHQUFHLENBQUMsR0FBRyxVQUFVO0FBQUEsUUFDaEgsTUFBTSxhQUFhLE1BQU0sU0FBUyxNQUFNLEVBQUUsR0FBRyxVQUFVLFNBQVMsQ0FBQyxFQUFFLElBQUksQ0FBQztBQUFBLE1BQzFFLENBQUM7QUFDRCxhQUFPLEVBQUUsU0FBUyxJQUFJLE9BQU8sUUFBUSxTQUFTLEtBQUs7QUFBQSxJQUNyRDtBQUFBLEVBQ0YsQ0FBQztBQUNIOzs7QUw1RWUsU0FBUixjQUFrQixLQUFVO0FBQ2pDLFFBQU0sT0FBTyxJQUFJLFdBQVc7QUFBQSxJQUMxQixNQUFNO0FBQUEsSUFDTixLQUFLO0FBQUE7QUFBQSxJQUVMLFNBQVMsQ0FBQyxZQUFZLGdCQUFnQixXQUFXLGVBQWUsY0FBYyxXQUFXO0FBQUEsSUFDekYsT0FBTyxDQUFDLE1BQU07QUFBQSxJQUNkLE1BQU0sRUFBRSxPQUFPLEtBQU0sUUFBUSxLQUFRLFlBQVksSUFBUTtBQUFBLEVBQzNELENBQUM7QUFDRCxhQUFXLElBQUk7QUFDZixhQUFXLElBQUk7QUFDZixhQUFXLElBQUk7QUFDakI7IiwKICAibmFtZXMiOiBbImltcG9ydF9kZWNraGFuZCIsICJpbXBvcnRfZGVja2hhbmQiLCAiaW1wb3J0X3pvZCIsICJpbXBvcnRfem9kIiwgInRleHQiLCAiaW1wb3J0X3pvZCIsICJpbXBvcnRfZGVja2hhbmQiLCAidGV4dCJdCn0K
