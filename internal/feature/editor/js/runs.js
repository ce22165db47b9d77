// An element's own text. It is changed in place, since a framework holds on to the nodes.

/** Each run of neighbouring text nodes that is not blank. @param {Element} el */
export function runsOf(el) {
  /** @type {Text[][]} */
  const runs = [[]];
  for (const node of el.childNodes) {
    if (node instanceof Text) runs.at(-1)?.push(node);
    else if (node instanceof Element) runs.push([]);
  }
  return runs.filter(run => textOf(run));
}

/** @param {Text[]} run */
export const textOf = run => run.map(node => node.data).join('').trim();

/** The data that the nodes of a run need to say a text, with the space around it kept. @param {string[]} data @param {string} text */
export function dataFor(data, text) {
  const whole = data.join(''), start = whole.length - whole.trimStart().length;
  return data.map((_, i) => i ? '' : whole.slice(0, start) + text + whole.slice(Math.max(whole.trimEnd().length, start)));
}
