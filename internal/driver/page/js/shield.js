// In every world, a form's field named "firstChild" hides the form's own member of that name.
// So script.go writes such members with a $ in front, and this defines them.

/** @param {string[]} names */
export function defineShielded(names) {
  for (const { prototype } of [Node, Element, Document, DocumentFragment, ShadowRoot, CharacterData, Text]) {
    for (const name of names) {
      const member = Object.getOwnPropertyDescriptor(prototype, name);
      if (member && !Object.hasOwn(prototype, '$' + name)) Object.defineProperty(prototype, '$' + name, member);
    }
  }
}
