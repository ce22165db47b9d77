// The aliases that clobbering.js defines.

interface Node {
  $childNodes: this['childNodes'];
  $contains: this['contains'];
  $firstChild: this['firstChild'];
  $getRootNode: this['getRootNode'];
  $isConnected: this['isConnected'];
  $nextSibling: this['nextSibling'];
  $nodeType: this['nodeType'];
  $ownerDocument: this['ownerDocument'];
  $parentElement: this['parentElement'];
  $parentNode: this['parentNode'];
  $textContent: this['textContent'];
}

interface ParentNode {
  $childElementCount: this['childElementCount'];
  $firstElementChild: this['firstElementChild'];
  $querySelector: this['querySelector'];
  $querySelectorAll: this['querySelectorAll'];
}

interface Element {
  $assignedSlot: this['assignedSlot'];
  $checkVisibility: this['checkVisibility'];
  $classList: this['classList'];
  $className: this['className'];
  $closest: this['closest'];
  $getAnimations: this['getAnimations'];
  $getAttribute: this['getAttribute'];
  $getAttributeNames: this['getAttributeNames'];
  $getBoundingClientRect: this['getBoundingClientRect'];
  $hasAttribute: this['hasAttribute'];
  $localName: this['localName'];
  $matches: this['matches'];
  $nextElementSibling: this['nextElementSibling'];
  $previousElementSibling: this['previousElementSibling'];
  $shadowRoot: this['shadowRoot'];
}

interface Text {
  $assignedSlot: this['assignedSlot'];
}

interface DocumentOrShadowRoot {
  $getAnimations: this['getAnimations'];
}
