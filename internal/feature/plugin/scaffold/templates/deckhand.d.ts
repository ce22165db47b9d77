// What a deckhand plugin can use. "@dyyz1993/xcli-core" is another name for this module.
// Beside it there are timers, console, fetch, URL, URLSearchParams, AbortController, TextEncoder,
// TextDecoder, atob, btoa, structuredClone and crypto.randomUUID. `document` and `window` exist only
// inside the functions that are given to evaluate.

import type { z } from 'zod';

export interface API {
  createSite(options: SiteOptions): Site;
  /** Adds a command to the plugin's first site. */
  registerCommand<Schema extends z.ZodType>(command: Command<Schema> & { name: string }): API;
  /** A plugin is loaded afresh for every call. onLoad has no page, storage or fetch yet. */
  onLoad(run: () => unknown): API;
  onUnload(run: () => unknown): API;
  /** For the plugin's own commands. */
  onEvent(
    name: 'command:before' | 'command:after',
    listener: (event: { type: string; cwd: string; args: { site: string; command: string } }) => unknown,
  ): API;
}
export type XCLIAPI = API;

export interface SiteOptions {
  /** The first word of its commands, and its toolset. */
  name: string;
  /** Where the page starts. Its domain is asked for, less a leading www. */
  url?: string;
  description?: string;
  /** Further domains that pages, their resources and fetch may reach, with subdomains. "*" is any. */
  domains?: string[];
  /** Stored secrets that it may write as "secret:NAME" in fill and in a header of fetch. */
  secrets?: string[];
  /** Whether it may read and upload files, or save new ones, downloads included. */
  files?: ('read' | 'write')[];
  /**
   * The least time, in milliseconds, between an account's calls, between its writes, and after a call has failed with
   * VERIFICATION_REQUIRED. It holds across restarts, and the waits count against no timeout.
   */
  pace?: { calls?: number; writes?: number; afterBlock?: number };
  /** Without this, isLoggedIn() is always true. */
  requiresLogin?: boolean;
  /** Asks the site whether the account is signed in. Without it, the key auth_token in storage decides. */
  isLogin?: (ctx: Context) => boolean | Promise<boolean>;
  loginConfig?: { loggedInSelectors?: string[]; [other: string]: unknown };
}

export interface Site {
  readonly name: string;
  readonly url: string;
  command<Schema extends z.ZodType = z.ZodObject<Record<string, never>>>(name: string, definition: Command<Schema>): Site;
  /** A site whose commands are named `name.command`. */
  group(name: string): Site;
  /** Adds `SITE login`, which fails unless isLogin agrees afterwards. */
  login(handler: (ctx: Context) => unknown): Site;
  login<Schema extends z.ZodType>(definition: Partial<Command<Schema>> & Pick<Command<Schema>, 'handler'>): Site;
  /** Adds `SITE logout`, which then deletes the account's cookies and page storage. */
  logout(handler: (ctx: Context) => unknown): Site;
  isLoggedIn(): Promise<boolean>;
  /** Throws AUTH_REQUIRED unless isLoggedIn(). */
  requireLogin(): Promise<void>;
  getStorage(): Store;
}

export interface Command<Schema extends z.ZodType> {
  /** What a model reads in its tool list. */
  description: string;
  /** A z.object, whose fields are the flags and the tool's arguments. */
  parameters?: Schema;
  /** "write" unless given. A client may run a "read" tool without asking. */
  effect?: 'read' | 'write' | 'destructive';
  /** Fail with AUTH_REQUIRED, before the handler runs, unless the account is signed in. */
  requiresLogin?: boolean;
  /** For signing in and its check: the command waits for no write, and runs after a block, which it lifts if it succeeds. */
  pace?: 'check';
  /** In milliseconds; 50,000 unless given, and 300,000 for login. */
  timeout?: number;
  /** Such as { cmd: 'shop search kettle' }. `deckhand plugin test` runs those of a "read" command. */
  examples?: { cmd: string; description?: string }[];
  /** Shown after every success. */
  tips?: string[];
  /** false keeps the first command of this name. */
  override?: boolean;
  /** Accepted for xbrowser's sake. A browser starts only when the page is used. */
  scope?: 'project' | 'browser' | 'page' | 'element';
  /** What the data must look like. A call whose data does not fit fails, and names the fields. */
  result?: z.ZodType;
  handler(params: z.output<Schema>, ctx: Context): unknown;
}

export interface Context {
  /** A fresh tab with the account's logins. Unless goto comes first, it opens the site's url. */
  page: Page;
  browserContext: BrowserContext;
  browser: Browser;
  storage: Store;
  files: Files;
  site: Site;
  /** The account's profile. */
  sessionId: string;
  cwd: string;
  /** Shown while the command runs. */
  progress(message: string): void;
  /** Makes the command fail, whatever it returns. */
  error(message: string): void;
  /** Sends a write unless the same was sent lately, even by a call that was cut off. Fails with OUTCOME_UNKNOWN if it cannot tell. */
  writeOnce(write: Write): Promise<Written>;
  /**
   * Adds a PNG or JPEG to the reply, drawn as a QR code in a terminal, and keeps the page open for 5 minutes so that it sees the scan.
   * With --standalone it cannot stay open: the code is shown at once, and the handler must wait for the scan.
   */
  showLoginCode(picture: Uint8Array): Promise<{ staysOpen: boolean }>;
  /** With --headed, waits for the selector `until` to show; `timeout` is in seconds. Otherwise throws VERIFICATION_REQUIRED. */
  waitForHuman(options: { reason?: string; until?: string; timeout?: number }): Promise<{ solved: boolean }>;
}
export type CommandContext = Context;

export interface Write {
  /** For messages, such as "the post". */
  what: string;
  /** JSON that is equal for two writes only if they are the same. Only its digest is stored. */
  key: unknown;
  /** For how many milliseconds a repeat is recognised; a day unless given. */
  remember?: number;
  /** Sends it even so. */
  again?: boolean;
  /** All that comes before the sending, such as uploads. It is left out for a repeat. */
  prepare?(): unknown;
  /**
   * Sends it, and returns the id that the site gave it once the site has accepted it. Throw a CommandError if the site clearly
   * refused; after any other error the outcome is unknown.
   */
  send(): Promise<string | undefined>;
  /** After an unknown outcome, lists the ids of what the site shows that could be this write. Exactly one settles it. */
  find?(sent: Date): Promise<string[]>;
}
export interface Written { id?: string; repeated?: boolean; note?: string }

/** JSON values, kept for each account. */
export interface Store {
  get<T = unknown>(key: string): Promise<T | null>;
  set(key: string, value: unknown): Promise<void>;
  delete(key: string): Promise<void>;
  clear(): Promise<void>;
  keys(): Promise<string[]>;
}

export interface Files {
  readText(path: string): Promise<string>;
  readBytes(path: string): Promise<Bytes>;
  /** Checks a file by its content and size, for setInputFiles. A URL that the command was given is downloaded. */
  media(
    source: string, rule: { formats: ('JPEG' | 'PNG' | 'WebP' | 'MP4' | 'MOV')[]; megabytes: number },
  ): Promise<{ path: string; digest: string }>;
  /** Replaces no file. Returns the absolute path. */
  write(path: string, content: string | Uint8Array): Promise<string>;
}

/** In a result, bytes become base64. */
export interface Bytes extends Uint8Array { toString(encoding?: 'utf8' | 'utf-8' | 'base64' | 'hex'): string }

/** Thrown, it fails the command with one of deckhand's codes, such as NOT_FOUND or RATE_LIMITED. */
export class CommandError extends Error {
  constructor(code: string, message: string);
  readonly code: string;
}

export interface Result<T> { success: boolean; data: T; message?: string; tips: string[] }
export function ok<T>(data: T, tips?: string[]): Result<T>;
export function fail(message: string, tips?: string[]): Result<null>;

/** In milliseconds. An action waits 5 s for its element, and a waitFor method 30 s. */
export interface Timed { timeout?: number }
export interface ClickOptions extends Timed {
  button?: 'left' | 'right' | 'middle'; clickCount?: number; delay?: number; force?: boolean; modifiers?: string[];
}
export interface TypeOptions extends Timed { delay?: number }
export interface WaitOptions extends Timed { state?: 'attached' | 'detached' | 'visible' | 'hidden' }
export interface GotoOptions extends Timed { waitUntil?: 'commit' | 'domcontentloaded' | 'load' | 'networkidle' }
export interface ScreenshotOptions extends Timed { path?: string; fullPage?: boolean; type?: 'png' | 'jpeg'; quality?: number }
export interface Filter { hasText?: Words; hasNotText?: Words; has?: Locator; hasNot?: Locator; visible?: boolean }
export interface Box { x: number; y: number; width: number; height: number }
export type Words = string | RegExp;
export type Choice = string | { value?: string; label?: string; index?: number };
/** The whole address, a pattern with * and **, or a test. */
export type URLMatch = string | RegExp | ((url: URL) => boolean);
/** Runs in the page, so it sees none of the plugin's variables: pass them as `arg`. */
export type InPage<Args extends unknown[], R> = string | ((...args: Args) => R | Promise<R>);

export interface Finder {
  /** CSS (with :has-text(), :text() and :visible), XPath, text= or role=, joined by >>. */
  locator(selector: string, filter?: Filter): Locator;
  frameLocator(selector: string): FrameLocator;
  getByRole(role: string, options?: { name?: Words; exact?: boolean }): Locator;
  getByText(text: Words, options?: { exact?: boolean }): Locator;
  getByLabel(text: Words, options?: { exact?: boolean }): Locator;
  getByPlaceholder(text: Words, options?: { exact?: boolean }): Locator;
  getByAltText(text: Words, options?: { exact?: boolean }): Locator;
  getByTitle(text: Words, options?: { exact?: boolean }): Locator;
  getByTestId(id: Words): Locator;
  $(selector: string): Promise<ElementHandle | null>;
  $$(selector: string): Promise<ElementHandle[]>;
  $eval<R, A = undefined, E extends Element = HTMLElement>(selector: string, run: InPage<[E, A], R>, arg?: A): Promise<R>;
  $$eval<R, A = undefined, E extends Element = HTMLElement>(selector: string, run: InPage<[E[], A], R>, arg?: A): Promise<R>;
  waitForSelector(selector: string, options?: WaitOptions): Promise<ElementHandle | null>;
}

/** What can be done to one element. A locator that finds several refuses, with AMBIGUOUS. */
export interface OfElement {
  click(options?: ClickOptions): Promise<void>;
  dblclick(options?: ClickOptions): Promise<void>;
  hover(options?: Timed): Promise<void>;
  focus(options?: Timed): Promise<void>;
  /** Replaces the value, and fails unless the field keeps it. */
  fill(value: string, options?: Timed): Promise<void>;
  /** Types at the end, key by key. */
  type(text: string, options?: TypeOptions): Promise<void>;
  press(key: string, options?: TypeOptions): Promise<void>;
  check(options?: Timed): Promise<void>;
  uncheck(options?: Timed): Promise<void>;
  setChecked(checked: boolean, options?: Timed): Promise<void>;
  selectOption(choices: Choice | Choice[], options?: Timed): Promise<string[]>;
  setInputFiles(paths: string | string[], options?: Timed): Promise<void>;
  /** Sends a script's event, which no check follows. */
  dispatchEvent(type: string, init?: object, options?: Timed): Promise<void>;
  textContent(options?: Timed): Promise<string | null>;
  innerText(options?: Timed): Promise<string>;
  innerHTML(options?: Timed): Promise<string>;
  inputValue(options?: Timed): Promise<string>;
  getAttribute(name: string, options?: Timed): Promise<string | null>;
  /** Does not wait. */
  isVisible(options?: Timed): Promise<boolean>;
  isHidden(options?: Timed): Promise<boolean>;
  isEnabled(options?: Timed): Promise<boolean>;
  isDisabled(options?: Timed): Promise<boolean>;
  isEditable(options?: Timed): Promise<boolean>;
  isChecked(options?: Timed): Promise<boolean>;
}

export interface Locator extends Finder, OfElement {
  first(): Locator;
  last(): Locator;
  nth(index: number): Locator;
  filter(filter: Filter): Locator;
  count(): Promise<number>;
  all(): Promise<Locator[]>;
  allTextContents(): Promise<string[]>;
  allInnerTexts(): Promise<string[]>;
  waitFor(options?: WaitOptions): Promise<void>;
  clear(options?: Timed): Promise<void>;
  blur(options?: Timed): Promise<void>;
  contentFrame(): Inside;
  pressSequentially(text: string, options?: TypeOptions): Promise<void>;
  dragTo(target: Locator, options?: Timed): Promise<void>;
  scrollIntoViewIfNeeded(options?: Timed): Promise<void>;
  boundingBox(options?: Timed): Promise<Box | null>;
  screenshot(options?: ScreenshotOptions): Promise<Bytes>;
  elementHandle(options?: Timed): Promise<ElementHandle>;
  evaluate<R, A = undefined, E extends Element = HTMLElement>(run: InPage<[E, A], R>, arg?: A): Promise<R>;
  evaluateAll<R, A = undefined, E extends Element = HTMLElement>(run: InPage<[E[], A], R>, arg?: A): Promise<R>;
}
/** A locator that stays with the element that it found. */
export type ElementHandle = Locator;

/** The same on the page, for the first element that a selector finds. */
export type BySelector = {
  [Name in keyof OfElement]: (selector: string, ...args: Parameters<OfElement[Name]>) => ReturnType<OfElement[Name]>;
};

/** The document in a page or a frame. */
export interface Scripted {
  title(): Promise<string>;
  content(): Promise<string>;
  evaluate<R, A = undefined>(run: InPage<[A], R>, arg?: A): Promise<R>;
  waitForFunction<R, A = undefined>(run: InPage<[A], R>, arg?: A, options?: Timed): Promise<{ jsonValue(): Promise<R> }>;
}
export interface Inside extends Finder, BySelector, Scripted {}
export interface FrameLocator extends Inside { first(): Inside; last(): Inside; nth(index: number): Inside }
export interface Frame extends Inside {
  url(): string;
  name(): string;
  isDetached(): boolean;
  parentFrame(): Frame | null;
  childFrames(): Frame[];
}

export interface Page extends Inside, Tab {}

export interface Tab extends Scripted, Routing, Emitter<PageEvents> {
  /** A relative address starts from the site's url. A status of 404 or 500 is no failure, so check the response. */
  goto(url: string, options?: GotoOptions): Promise<Arrival>;
  reload(options?: GotoOptions): Promise<Arrival>;
  goBack(options?: GotoOptions): Promise<Arrival>;
  goForward(options?: GotoOptions): Promise<Arrival>;
  /** These four answer as of the last step that was awaited. */
  url(): string;
  frames(): Frame[];
  frame(wanted: string | { name?: string; url?: URLMatch }): Frame | null;
  isClosed(): boolean;
  mainFrame(): Frame;
  opener(): Promise<Page | null>;
  bringToFront(): Promise<void>;
  close(): Promise<void>;
  addInitScript<A = undefined>(run: InPage<[A], unknown>, arg?: A): Promise<void>;
  setExtraHTTPHeaders(headers: Record<string, string>): Promise<void>;
  screenshot(options?: ScreenshotOptions): Promise<Bytes>;
  setViewportSize(size: { width: number; height: number }): Promise<void>;
  setDefaultTimeout(millis: number): void;
  setDefaultNavigationTimeout(millis: number): void;
  waitForTimeout(millis: number): Promise<void>;
  waitForLoadState(state?: 'domcontentloaded' | 'load' | 'networkidle', options?: Timed): Promise<void>;
  waitForURL(url: URLMatch, options?: GotoOptions): Promise<void>;
  waitForNavigation(options?: GotoOptions & { url?: URLMatch }): Promise<void>;
  waitForRequest(match: string | RegExp | Test<PageRequest>, options?: Timed): Promise<PageRequest>;
  waitForResponse(match: string | RegExp | Test<PageResponse>, options?: Timed): Promise<PageResponse>;
  context(): BrowserContext;
  request: APIRequestContext;
  /** Reads a table or repeated rows as `deckhand table` does; the main ones by default. */
  table(selector?: string): Promise<Table>;
  keyboard: {
    press(key: string, options?: TypeOptions): Promise<void>;
    type(text: string, options?: TypeOptions): Promise<void>;
    insertText(text: string): Promise<void>;
  };
  mouse: {
    click(x: number, y: number, options?: Pick<ClickOptions, 'button'>): Promise<void>;
    dblclick(x: number, y: number): Promise<void>;
    move(x: number, y: number, options?: { steps?: number }): Promise<void>;
    down(): Promise<void>;
    up(): Promise<void>;
    wheel(deltaX: number, deltaY: number): Promise<void>;
  };
}

export interface Table { header: string[]; rows: string[][]; complete: boolean }

/** Sends with the page's cookies, to any granted domain, and loads no page. A relative address starts from the site's url. */
export interface APIRequestContext extends Record<'get' | 'head' | 'post' | 'put' | 'patch' | 'delete', Send> {
  fetch(url: string, options?: RequestOptions & { method?: string }): Promise<APIResponse>;
}
export type Send = (url: string, options?: RequestOptions) => Promise<APIResponse>;
export type Pairs = Record<string, string | number | boolean | undefined> | URLSearchParams;
/** A request waits 30 s, and follows 20 redirects. */
export interface RequestOptions extends Timed {
  params?: Pairs | string;
  /** A value may end in "secret:NAME". */
  headers?: Record<string, string>;
  /** Text and bytes are sent as they are, and anything else as JSON. */
  data?: unknown;
  form?: Pairs;
  multipart?: Record<string, string | number | boolean | { name: string; mimeType: string; buffer: Uint8Array }>;
  /** Throws PLATFORM_ERROR for a status of 400 or more. */
  failOnStatusCode?: boolean;
  /** With 0, a redirect is the response. */
  maxRedirects?: number;
}
export interface APIResponse extends Omit<PageResponse, 'request'> {
  statusText(): string;
  headersArray(): { name: string; value: string }[];
  dispose(): Promise<void>;
}

export type Test<T> = (value: T) => boolean | Promise<boolean>;
export interface EventOptions<T> extends Timed { predicate?: Test<T> }

/** Listeners are called during a step or a waitFor method. */
export interface Emitter<Events> {
  on<Name extends keyof Events>(event: Name, listener: (value: Events[Name]) => unknown): void;
  once<Name extends keyof Events>(event: Name, listener: (value: Events[Name]) => unknown): void;
  off<Name extends keyof Events>(event: Name, listener: (value: Events[Name]) => unknown): void;
  waitForEvent<Name extends keyof Events>(event: Name, options?: EventOptions<Events[Name]> | Test<Events[Name]>): Promise<Events[Name]>;
}

export interface PageEvents {
  /** With no listener, an alert is accepted, and a confirm or prompt is dismissed and fails the step that opened it. */
  dialog: Dialog;
  popup: Page;
  filechooser: FileChooser;
  close: Page;
  /** These three are those of all the call's tabs. */
  request: PageRequest;
  response: PageResponse;
  download: Download;
}
export interface FileChooser { setFiles(paths: string | string[]): Promise<void> }
export interface Download {
  url(): string;
  suggestedFilename(): string;
  /** Waits for the file, which is in the downloads folder. */
  path(): Promise<string>;
  /** Copies it as ctx.files.write does. */
  saveAs(path: string): Promise<string>;
}

export interface Arrival { url(): string; status(): number; ok(): boolean }
export interface PageRequest {
  url(): string;
  method(): string;
  resourceType(): string;
  headers(): Record<string, string>;
  postData(): string | null;
  postDataJSON(): unknown;
}
export interface PageResponse extends Arrival {
  headers(): Record<string, string>;
  request(): PageRequest;
  body(): Promise<Bytes>;
  text(): Promise<string>;
  json<T = unknown>(): Promise<T>;
}

/** A route holds for all the call's tabs, and sees only requests to the granted domains. */
export interface Routing {
  route(match: URLMatch, handler: RouteHandler, options?: { times?: number }): Promise<void>;
  unroute(match: URLMatch, handler?: RouteHandler): Promise<void>;
}
export type RouteHandler = (route: Route, request: PageRequest) => unknown;
export interface Route {
  request(): PageRequest;
  abort(): Promise<void>;
  continue(changes?: { method?: string; headers?: Record<string, string>; postData?: string | object }): Promise<void>;
  fallback(): Promise<void>;
  fetch(): Promise<PageResponse>;
  fulfill(answer?: {
    response?: PageResponse; status?: number; headers?: Record<string, string>; contentType?: string; body?: string | Uint8Array;
    json?: unknown;
  }): Promise<void>;
}

export interface Dialog {
  type(): string;
  message(): string;
  accept(text?: string): Promise<void>;
  dismiss(): Promise<void>;
}

export interface Cookie {
  name: string; value: string; domain: string; path: string; expires: number; httpOnly: boolean; secure: boolean; sameSite?: string;
}
export interface BrowserContext extends Routing, Emitter<{ page: Page }> {
  /** Only those of the granted domains are read, added or cleared. */
  cookies(urls?: string | string[]): Promise<Cookie[]>;
  addCookies(cookies: (Pick<Cookie, 'name' | 'value'> & Partial<Cookie> & { url?: string })[]): Promise<void>;
  clearCookies(only?: { name?: string }): Promise<void>;
  /** The call's own tabs, which close when it ends. */
  pages(): Page[];
  newPage(): Promise<Page>;
  request: APIRequestContext;
}
/** There is one context, with the account's logins. */
export interface Browser { contexts(): BrowserContext[]; newPage(): Promise<Page> }
