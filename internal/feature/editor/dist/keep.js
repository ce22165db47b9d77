function(){"use strict";let args=arguments,result;

// members.js
var member = (el, name) => Reflect.get(Object.getPrototypeOf(el), name, el);

// runs.js
function runsOf(el) {
  const runs = [[]];
  for (const node of el.childNodes) {
    if (node instanceof Text) runs.at(-1)?.push(node);
    else if (node instanceof Element) runs.push([]);
  }
  return runs.filter((run) => textOf(run));
}
var textOf = (run) => run.map((node) => node.data).join("").trim();
function dataFor(data, text) {
  const whole = data.join(""), start = whole.length - whole.trimStart().length;
  return data.map((_, i) => i ? "" : whole.slice(0, start) + text + whole.slice(Math.max(whole.trimEnd().length, start)));
}

// keep.js
function keep(changes) {
  let found = [];
  const find = (path) => path.reduce((outer, selector, i) => {
    const root = i ? outer?.shadowRoot : document;
    if (root) watcher.observe(root, { childList: true, characterData: true, subtree: true });
    return root?.querySelector(selector) ?? null;
  }, null);
  const names = (classes) => classes.split(/\s+/).filter(Boolean);
  function apply() {
    const earlier = found;
    found = changes.map(({ path }, i) => earlier[i]?.isConnected ? earlier[i] : find(path));
    changes.forEach(({ texts = [], classes, styles = [] }, i) => {
      const el = found[i];
      if (!el) return;
      const runs = runsOf(el);
      for (const { piece, before, after } of texts) {
        const run = runs[piece - 1] ?? (before || el.firstElementChild ? [] : [el.appendChild(new Text())]);
        if (textOf(run) === before) dataFor(run.map((node) => node.data), after).forEach((data, n) => Object.assign(run[n] ?? {}, { data }));
      }
      if (el === earlier[i]) return;
      member(el, "classList").remove(...names(classes?.before ?? ""));
      member(el, "classList").add(...names(classes?.after ?? ""));
      for (const { property, after } of styles) {
        member(el, "style").setProperty(property, after.replace(/ !important$/, ""), after.endsWith(" !important") ? "important" : "");
      }
    });
    watcher.takeRecords();
  }
  const watcher = new MutationObserver(apply);
  addEventListener("load", () => setTimeout(apply));
  apply();
}

// <stdin>
result = keep(...args);
return result}
