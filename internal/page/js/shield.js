// In every world, a form's field named "firstChild" hides the form's own member of that name.
// So script.go writes such members with a $ in front, and this defines them.

for (const { prototype } of [Node, Element, Document, DocumentFragment, ShadowRoot, CharacterData, Text]) {
  for (const [name, member] of Object.entries(Object.getOwnPropertyDescriptors(prototype))) {
    if (!Object.hasOwn(prototype, '$' + name)) Object.defineProperty(prototype, '$' + name, member);
  }
}

export {};
