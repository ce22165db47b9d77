// CSS colours as numbers.

/** @typedef {[red: number, green: number, blue: number, alpha: number]} Color */

/** Below this difference in every channel, the eye cannot tell two colours apart. */
const MIN_DIFFERENCE = 10;
const COLOR = /\b(?:rgba?|(?:ok)?l(?:ab|ch)|color)\([^()]*\)/g;
const MAX_PARSED = 2000;

/** @type {Color} */
export const WHITE = [255, 255, 255, 1];

/** A page has few colours, and much text in each. @type {Map<string, Color>} */
const parsed = new Map();
/** @type {OffscreenCanvasRenderingContext2D | undefined} */
let pen;

/** @param {string} text a computed colour, in any colour space @returns {Color} */
export function parseColor(text) {
  let color = parsed.get(text);
  if (color) return color;
  pen ??= /** @type {OffscreenCanvasRenderingContext2D} */ (new OffscreenCanvas(1, 1).getContext('2d', { willReadFrequently: true }));
  pen.clearRect(0, 0, 1, 1);
  pen.fillStyle = 'transparent';
  pen.fillStyle = text;
  pen.fillRect(0, 0, 1, 1);
  const [red = 0, green = 0, blue = 0, alpha = 0] = pen.getImageData(0, 0, 1, 1).data;
  color = [red, green, blue, alpha / 255];
  if (parsed.size > MAX_PARSED) parsed.clear();
  parsed.set(text, color);
  return color;
}

/** The colours in a gradient or a shadow. @param {string} text */
export const colorsIn = text => (text.match(COLOR) ?? []).map(parseColor);

/** Whether one colour shows on another. @param {Color} ink @param {Color} paper @param {number} [opacity] */
export function showsOn(ink, paper, opacity = 1) {
  const difference = Math.max(Math.abs(ink[0] - paper[0]), Math.abs(ink[1] - paper[1]), Math.abs(ink[2] - paper[2]));
  return difference * ink[3] * opacity >= MIN_DIFFERENCE;
}

/** @param {Color} top @param {Color} bottom @returns {Color} */
export function blend(top, bottom) {
  const alpha = top[3];
  if (alpha === 0 || alpha === 1) return alpha ? top : bottom;
  /** @param {0 | 1 | 2} i */
  const mix = i => top[i] * alpha + bottom[i] * (1 - alpha);
  return [mix(0), mix(1), mix(2), alpha + bottom[3] * (1 - alpha)];
}

/** The one colour of a background, or null for a picture or a real gradient. @param {CSSStyleDeclaration} style @returns {Color | null} */
export function backgroundOf(style) {
  const color = parseColor(style.backgroundColor), image = style.backgroundImage;
  if (image === 'none') return color;
  const stops = image.includes('url(') ? [] : colorsIn(image), first = stops[0];
  const isFlat = first && stops.every(stop => Math.abs(stop[3] - first[3]) < 0.05 && !showsOn(stop, first));
  // A small one is an underline or a stripe.
  return !isFlat ? null : /^(auto|cover|100%)( auto| 100%)?$/.test(style.backgroundSize) ? blend(first, color) : color;
}
