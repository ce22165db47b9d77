// The observer's own view of a document. It runs in an isolated world, and shares no code with the injected script.
(() => {
  if (globalThis.observer) return;

  const CONTROL = 'a[href], button, input, select, textarea, summary, [contenteditable]:not([contenteditable=false]), ' +
    'button link tab menuitem option checkbox radio switch textbox'.replace(/\w+/g, '[role=$&]').replaceAll(' ', ', ');
  const CHOICE = '[role=option], [role=checkbox], [role=radio], [role=switch], [type=checkbox], [type=radio]';
  const isControl = element => element.matches(CONTROL) || element === document.body && element.isContentEditable;
  // A list's search box and the boxes of a one-time code rightly get text that was meant for the control as a whole.
  const SEARCH = '[type=search], [role=searchbox], [role=combobox], [aria-autocomplete]';
  const isPart = element => element.matches(SEARCH + ', [autocomplete=one-time-code]') || element.maxLength === 1 ||
    element.offsetWidth < 80;

  const ids = new WeakMap();
  let lastID = 0;
  function idOf(element) {
    if (!ids.has(element)) ids.set(element, `${performance.timeOrigin}/${++lastID}`);
    return ids.get(element);
  }

  function labelsOf(element) {
    const labelledBy = (element.getAttribute('aria-labelledby') ?? '').split(' ').map(id => element.getRootNode().getElementById?.(id));
    const described = [element, ...[...element.querySelectorAll('[aria-label], [title], [alt]')].slice(0, 5)];
    return [
      ...described.flatMap(one => ['aria-label', 'title', 'alt', 'placeholder', 'aria-placeholder'].map(name => one.getAttribute(name))),
      ...[...labelledBy, ...element.labels ?? []].map(label => label?.textContent),
      element.matches('[type=submit], [type=button], [type=reset]') ? element.value : '',
      element.isContentEditable || element.matches('textarea') ? '' : element.textContent.slice(0, 2000),
    ].filter(label => /[\p{L}\p{N}]/u.test(label ?? ''));
  }

  /** Whether what an element shows may be in a closed shadow root, which no script can look into. */
  function mayBeClosedHost(element) {
    return !element.shadowRoot && (element.localName.includes('-') || element.matches('div:empty, span:empty'));
  }

  /** What the element that got an event is called. It is empty if the page does not say. */
  function labelsAlong(path) {
    const control = path.findIndex(isControl);
    if (control >= 0) return labelsOf(path[control]).length ? path.slice(0, control + 1).flatMap(labelsOf) : [];
    const isCover = ['fixed', 'absolute'].includes(getComputedStyle(path[0]).position) && path[0].offsetWidth > innerWidth / 2;
    if (!isCover && (!labelsOf(path[0]).length || mayBeClosedHost(path[0]))) return [];
    return [`<${path[0].localName}>`, ...path.filter(element => !element.matches('body, html')).flatMap(labelsOf)];
  }

  function record(event) {
    if (!event.isTrusted) return;
    const path = event.composedPath().filter(node => node instanceof Element);
    const choice = path.find(element => element.matches(CHOICE));
    const isPlaced = path.length > 0 && ['pointerdown', 'beforeinput'].includes(event.type);
    const isShortcut = event.ctrlKey || event.metaKey || event.altKey;
    globalThis.observed(JSON.stringify({
      type: event.type, at: Date.now(), key: event.key, isShortcut,
      text: event.data ?? event.clipboardData?.getData('text/plain'),
      inputType: event.inputType,
      choice: choice && `${idOf(choice)} ${choice.textContent}`,
      isPart: isPlaced && isPart(path[0]),
      labels: isPlaced ? labelsAlong(path) : [],
    }));
  }

  function* rulesIn(list) {
    for (const rule of list) {
      if (rule.selectorText?.includes(':hover')) yield rule;
      yield* rulesIn(rule.cssRules ?? rule.styleSheet?.cssRules ?? []);
    }
  }

  /** The elements that are drawn otherwise because of where the pointer is. */
  function hovered(root) {
    const under = [...root.querySelectorAll(':hover')];
    const found = under.filter(element => element.matches('a, button, input, select, textarea, label, iframe'));
    found.push(...under.slice(-1).filter(mayBeClosedHost), ...under.map(element => element.control).filter(Boolean));
    for (const sheet of [...root.styleSheets, ...root.adoptedStyleSheets]) {
      try {
        for (const rule of rulesIn(sheet.cssRules)) {
          const selectors = rule.selectorText.replace(/::[\w-]+(\([^)]*\))?/g, '').split(/,(?![^(]*\))/);
          found.push(...selectors.filter(selector => selector.includes(':hover')).flatMap(selector => matching(root, selector)));
        }
      } catch {
        // Another origin's style sheet cannot be read.
      }
    }
    return [...found, ...under.flatMap(element => element.shadowRoot ? hovered(element.shadowRoot) : [])];
  }

  function matching(root, selector) {
    return CSS.supports(`selector(${selector})`) ? [...root.querySelectorAll(selector)] : [];
  }

  const grown = ({ left, top, right, bottom }) => [left - 6, top - 6, right + 6, bottom + 6].map(Math.round);
  const isEndless = animation => animation.effect.getTiming().iterations === Infinity;

  /** The boxes, as left, top, right and bottom, in which hover, the focus ring and endless animations are drawn. */
  function masks() {
    const looping = document.getAnimations().filter(isEndless);
    const animated = [...looping.map(animation => animation.effect.target), ...document.querySelectorAll('progress:indeterminate')];
    const boxes = [...hovered(document), ...animated].map(element => element.getBoundingClientRect());
    let focused = document.activeElement;
    while (focused?.shadowRoot?.activeElement) focused = focused.shadowRoot.activeElement;
    if (focused && (focused.localName === 'iframe' || mayBeClosedHost(focused))) boxes.push(focused.getBoundingClientRect());
    else if (focused && focused !== document.body) {
      const { left, top, right, bottom } = focused.getBoundingClientRect();
      boxes.push({ left, right, top, bottom: top }, { left, right, top: bottom, bottom });
      boxes.push({ top, bottom, left, right: left }, { top, bottom, left: right, right });
    }
    return { masks: boxes.map(grown), field: focused?.matches('input, textarea') ? grown(focused.getBoundingClientRect()) : [0, 0, 0, 0] };
  }

  // On the document, and so after the listeners on the window that hold a press back from the page.
  for (const type of ['pointermove', 'pointerdown', 'keydown', 'beforeinput', 'paste', 'wheel', 'scroll']) {
    document.addEventListener(type, record, { capture: true, passive: true });
  }

  const mutations = new MutationObserver(noteMotion);
  function noteMotion() {
    mutations.disconnect();
    globalThis.observed(JSON.stringify({ type: 'motion', at: Date.now() }));
  }

  /** Precedes a screenshot. From now on, the page's first change is an event too. */
  function prepare() {
    mutations.observe(document, { subtree: true, childList: true, attributes: true, characterData: true });
    if (document.getAnimations().some(animation => animation.playState === 'running' && !isEndless(animation))) noteMotion();
    return masks();
  }
  globalThis.observer = { prepare };
})();
