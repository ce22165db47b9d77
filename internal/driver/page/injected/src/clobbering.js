// Defends against DOM clobbering. In every world, a form's field named "firstChild" hides the form's own member of that name.
// So the scripts use aliases such as $firstChild, which this module defines and aliases.d.ts declares.
// Each entry module imports it first. ESLint rejects the plain names.

const MEMBERS = [
  'assignedSlot', 'checkVisibility', 'childElementCount', 'childNodes', 'classList', 'className', 'closest', 'contains', 'firstChild',
  'firstElementChild', 'getAnimations', 'getAttribute', 'getAttributeNames', 'getBoundingClientRect', 'getRootNode', 'hasAttribute',
  'isConnected', 'localName', 'matches', 'nextElementSibling', 'nextSibling', 'nodeType', 'ownerDocument', 'parentElement', 'parentNode',
  'previousElementSibling', 'querySelector', 'querySelectorAll', 'shadowRoot', 'textContent',
];

for (const { prototype } of [Node, Element, Document, DocumentFragment, ShadowRoot, CharacterData, Text]) {
  for (const name of MEMBERS) {
    const member = Object.getOwnPropertyDescriptor(prototype, name);
    if (member && !Object.hasOwn(prototype, '$' + name)) Object.defineProperty(prototype, '$' + name, member);
  }
}
