// Runs in the page's own world, where a framework's development build leaves its notes on elements. It only reads.

/** @typedef {{framework: string, component?: string, file?: string, line?: number}} Source */

/** @param {any} el @returns {Source | undefined} */
function fromReact(el) {
  const fiber = el[Object.keys(el).find(key => key.startsWith('__reactFiber$')) ?? ''];
  if (!fiber) return undefined;
  const type = fiber._debugOwner?.type ?? fiber._debugOwner, component = type?.displayName ?? (type?.render ?? type)?.name;
  if (fiber._debugSource) return { framework: 'React', component, file: fiber._debugSource.fileName, line: fiber._debugSource.lineNumber };
  // React 19 keeps a stack: its message, its own frame, and the code that made the element. Lines there are the compiled code's.
  const address = /((?:https?|webpack-internal|file):\/\/.*?):\d+:\d+\)?$/.exec(fiber._debugStack?.stack?.split('\n')[2] ?? '')?.[1];
  return { framework: 'React', component, file: address && decodeURI(new URL(address).pathname) };
}

/** @param {any} el @returns {Source | undefined} */
function fromVue(el) {
  // The content of a slot is written in the component that rendered it, not in its parent.
  const type = (el.__vnode?.ctx ?? el.__vueParentComponent)?.type ?? el.__vue__?.$options;
  return type && { framework: 'Vue', component: type.name ?? type.__name, file: type.__file };
}

/** @param {any} el @returns {Source | undefined} */
function fromSvelte(el) {
  const at = el.__svelte_meta?.loc;
  // Before version 5, which dropped char, lines counted from 0.
  return at && { framework: 'Svelte', file: at.file, line: at.line + ('char' in at ? 1 : 0) };
}

/** @param {number[]} places @returns {Source | null} */
function sourceAt(places) {
  /** @type {any} */
  let node = document;
  for (const place of places) node = place < 0 ? node?.shadowRoot : node?.childNodes[place];
  for (; node; node = node.parentNode ?? node.host) {
    const source = fromSvelte(node) ?? fromVue(node) ?? fromReact(node);
    if (source) return source.file || source.component ? source : null;
  }
  return null;
}

/** @param {(number[] | null)[]} all */
export const sourcesAt = all => all.map(places => places && sourceAt(places));
