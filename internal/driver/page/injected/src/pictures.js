// Images, image maps, canvases, charts and diagrams in a snapshot.

import { overlaps, paintedRect } from './box.js';
import { fallbackRows, screenOf } from './canvas.js';
import { hasWords, MAX_NAME_LENGTH } from './control_line.js';
import { identify } from './element_ids.js';
import { holdsMiddleOf, paintsAnything } from './legibility.js';
import { givenName } from './names.js';
import { CELL_SEPARATOR } from './rows.js';
import { addTransparentControls } from './unseen_controls.js';
import { shorten, tidy } from './text.js';

/**
 * @typedef {import('./box.js').Box} Box
 * @typedef {import('./lines.js').Line} Line
 * @typedef {import('./snapshot_builder.js').SnapshotBuilder} SnapshotBuilder
 */

const MIN_CANVAS_HEIGHT = 100;
const MAX_ICON_WIDTH = 48;
const MAX_NODE_LINES = 16;
const NEEDS_SCREENSHOT = ' (needs a screenshot)';

/** The image that an area of a map lies on. @param {Element} area */
export function imageOf(area) {
  const map = area.$closest('map'), root = /** @type {Document} */ (area.$getRootNode());
  return map && root.$querySelector(`img[usemap="#${CSS.escape(map.name || map.id)}"]`);
}

/** The box around an area's shape. @param {HTMLAreaElement} area @param {Element} image */
export function areaRect({ shape, coords }, image) {
  const whole = image.$getBoundingClientRect(), numbers = coords.split(/[\s,]+/).filter(Boolean).map(Number);
  if (shape === 'default' || numbers.length < 3) return whole;
  const [x = 0, y = 0, radius = 0] = numbers;
  const points = shape.startsWith('circ') ? [x - radius, y - radius, x + radius, y + radius] : numbers;
  const xs = points.filter((_, i) => i % 2 === 0), ys = points.filter((_, i) => i % 2), left = Math.min(...xs), top = Math.min(...ys);
  return new DOMRect(whole.left + left, whole.top + top, Math.max(...xs) - left, Math.max(...ys) - top);
}

/** @param {SnapshotBuilder} builder @param {HTMLImageElement} image */
function addAreas(builder, image) {
  const root = /** @type {Document} */ (image.$getRootNode()), name = CSS.escape(image.useMap.slice(1));
  for (const area of root.$querySelector(`map[name="${name}"],map[id="${name}"]`)?.$querySelectorAll('area') ?? []) {
    if (area.$matches('[href],[onclick]')) {
      builder.finish(builder.out.add('link', '', area, areaRect(area, image)), 'area', { content: '' });
    }
  }
}

/** @param {SnapshotBuilder} builder @param {Element} el @param {DOMRect} rect @param {string} name @param {boolean} hasRef */
function addCanvas(builder, el, rect, name, hasRef) {
  const { out } = builder, rows = fallbackRows(el), last = out.all.at(-1);
  builder.hasCanvas ||= rect.top < innerHeight && rect.bottom > 0;
  // Charts and grids stack several canvases.
  const isLayer = last?.role === 'canvas' && !out.run && holdsMiddleOf(last.rect, rect) && !name;
  if (!name && !rows.length && (rect.height < MIN_CANVAS_HEIGHT || isLayer)) return;
  const line = hasRef && last ? last : out.add('canvas', shorten(name, MAX_NAME_LENGTH), el, rect);
  if (hasRef) line.role = 'canvas';
  else line.id = Object.assign(identify(el, 'canvas'), { line }).id;
  line.state = rows.length ? '' : NEEDS_SCREENSHOT;
  for (const cells of rows) out.add('', cells.join(CELL_SEPARATOR), el, rect);
}

/** @param {SnapshotBuilder} builder @param {Box} box @param {string} tag @param {boolean} hasRef */
export function addPicture(builder, box, tag, hasRef) {
  const { el } = box, { out } = builder, rect = paintedRect(el), textsBefore = out.texts;
  const isDrawing = tag === 'svg' && (rect.width > MAX_ICON_WIDTH || !!el.$querySelector('text'));
  if (overlaps(rect, box.clip)) {
    builder.drawn++;
    const label = givenName(el, true) || (el.$hasAttribute('alt') ? '' : tidy(el.$getAttribute('title') ?? ''));
    // The label of an empty box is text that nobody sees.
    const name = label && (tag === 'img' && rect.height > 4 || paintsAnything(el) || el.$textContent.trim() && tag !== 'svg') ? label : '';
    if (name && builder.control) out.text(` ${name} `, el, rect);
    else if (tag === 'canvas') addCanvas(builder, el, rect, name, hasRef);
    else if (name) out.add('img', shorten(name, MAX_NAME_LENGTH), el, rect);
    if (el instanceof HTMLImageElement && el.useMap) addAreas(builder, el);
    if (name && builder.control) return;
  }
  if (isDrawing || tag !== 'svg' && tag !== 'img' && tag !== 'canvas' && out.texts === textsBefore) builder.children(box, tag);
}

/** A chart's mark gives its value in a label. @param {SnapshotBuilder} builder @param {Box} box */
export function addMark(builder, { el, clip }) {
  const name = el.$firstElementChild || el.$hasAttribute('aria-label') ? givenName(el, true) : '', rect = name ? paintedRect(el) : null;
  if (!rect || !overlaps(rect, clip)) return;
  builder.out.flush();
  builder.out.text(shorten(name, MAX_NAME_LENGTH), el, rect);
  builder.out.flush();
}

/** @param {Line} port @param {Line} node */
function kindOfPort({ el, rect }, node) {
  const classes = `${el.$getAttribute('class') ?? ''} ${el.$parentElement?.$getAttribute('class') ?? ''}`;
  const said = /output|input|source|target|button/i.exec(classes)?.[0].toLowerCase();
  if (said) return said;
  const across = (rect.left + rect.right - node.rect.left - node.rect.right) / (node.rect.right - node.rect.left);
  const down = (rect.top + rect.bottom - node.rect.top - node.rect.bottom) / (node.rect.bottom - node.rect.top);
  return `${Math.abs(across) > Math.abs(down) ? across < 0 ? 'left' : 'right' : down < 0 ? 'top' : 'bottom'} port`;
}

/** Names a diagram's node by the label on it, and its ports by the node. @param {import('./lines.js').Lines} out @param {number} start */
export function nameNode(out, start) {
  const count = out.all.length - start;
  if (count < 1 || count > MAX_NODE_LINES || !out.all.slice(start).some(line => line.id && !line.name)) return;
  out.flush();
  const lines = out.all.slice(start), shapes = lines.filter(line => line.id && !line.name);
  const label = lines.find(line => !line.id && hasWords(line.name) && shapes.some(shape => holdsMiddleOf(shape.rect, line.rect)));
  const node = label ? shapes.findLast(shape => holdsMiddleOf(shape.rect, label.rect)) : undefined;
  if (!label || !node) return;
  node.name = label.name;
  label.name = '';
  const ports = shapes.filter(shape => shape !== node), kinds = ports.map(port => kindOfPort(port, node));
  for (const [i, port] of ports.entries()) {
    const alike = kinds.filter(kind => kind === kinds[i]).length, number = kinds.slice(0, i + 1).filter(kind => kind === kinds[i]).length;
    port.name = `${node.name} ${kinds[i]}${alike > 1 ? ' ' + number : ''}`;
  }
  for (const shape of shapes) shape.state = shape.state.replace(/^ hint="[^"]*"/, '');
}

/** Returns false if the screen cannot be had, and the terminal's elements must do. @param {SnapshotBuilder} builder @param {Box} box */
export function addTerminal(builder, box) {
  const { el } = box, rect = el.$getBoundingClientRect(), screen = overlaps(rect, box.clip) ? screenOf(el) : null;
  if (!screen) return false;
  for (const line of screen) if (line.trim()) builder.out.add('', line.trimEnd(), el, rect);
  const keys = el.$querySelector('textarea');
  if (keys) addTransparentControls(builder, keys, box);
  return true;
}
