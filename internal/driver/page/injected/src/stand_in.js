// Inputs that a page hides, and draws a label or a picture for.

import { isVisible } from './box.js';

/** Whether a person works this input through something else that is drawn in its place. @param {Element} el */
export function hasStandIn(el) {
  if (!(el instanceof HTMLInputElement) || el.type !== 'checkbox' && el.type !== 'radio' && el.type !== 'file' && el.type !== 'range') {
    return false;
  }
  const rect = el.$getBoundingClientRect();
  return rect.width < 3 || rect.height < 3 || rect.right < 0 || !el.$checkVisibility({ opacityProperty: true, visibilityProperty: true }) ||
    getComputedStyle(el).position === 'absolute' && !isVisible(el);
}
