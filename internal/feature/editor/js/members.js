/**
 * An element's real member. On a form, a field called style or children would take its place.
 * @template {object} T @template {keyof T} Name @param {T} el @param {Name} name @returns {T[Name]}
 */
export const member = (el, name) => Reflect.get(Object.getPrototypeOf(el), name, el);
