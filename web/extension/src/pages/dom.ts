/** A message in the browser's language. */
export function say(name: string, ...values: string[]): string {
  return chrome.i18n.getMessage(name, values);
}

/** Makes an element. Strings become text, never markup, since titles come from pages. */
export function element<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  properties: Partial<HTMLElementTagNameMap[Tag]> = {},
  ...children: (Node | string)[]
): HTMLElementTagNameMap[Tag] {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

/** Replaces a list's members only if they differ, so that the keyboard's focus survives an update about something else. */
export function fill(list: HTMLElement, members: HTMLElement[]): void {
  if (list.innerHTML !== members.map(member => member.outerHTML).join('')) list.replaceChildren(...members);
  list.hidden = members.length === 0;
}
