export function say(name, ...values) {
    return chrome.i18n.getMessage(name, values);
}
export function element(tag, properties = {}, ...children) {
    const made = Object.assign(document.createElement(tag), properties);
    made.append(...children);
    return made;
}
export function fill(list, members) {
    if (list.innerHTML !== members.map(member => member.outerHTML).join(''))
        list.replaceChildren(...members);
    list.hidden = members.length === 0;
}
