// Numbered boxes for a screenshot.

import { surfaceOf } from './actionability.js';
import { lastKnown } from './element_ids.js';

/** @type {HTMLElement | null} */
let overlay = null;

/** Draws a box for each pair of id and number, in place of any drawn before. @param {[number, number][]} numbered */
export function highlight(numbered) {
  overlay?.remove();
  overlay = null;
  if (!numbered.length) return;
  // As a popover it is drawn above modal dialogs. Styles are set by script, which a CSP allows.
  overlay = document.createElement('div');
  overlay.popover = 'manual';
  overlay.style.cssText = 'all:initial;position:absolute;left:0;top:0;pointer-events:none';
  const root = overlay.attachShadow({ mode: 'closed' });
  for (const [id, number] of numbered) {
    const el = lastKnown(id);
    if (!el) continue;
    const { left, top, width, height } = surfaceOf(el).$getBoundingClientRect(), color = `hsl(${number * 67 % 360} 85% 33%)`;
    const box = root.appendChild(document.createElement('div')), label = box.appendChild(document.createElement('span'));
    box.style.cssText = `position:absolute;left:${left + scrollX}px;top:${top + scrollY}px;width:${width}px;height:${height}px;` +
      `outline:2px solid ${color}`;
    label.style.cssText = `position:absolute;left:-2px;top:${top < 14 ? 0 : -14}px;padding:0 2px;` +
      `font:bold 11px/13px sans-serif;color:#fff;background:${color}`;
    label.$textContent = String(number);
  }
  document.documentElement.append(overlay);
  overlay.showPopover();
}
