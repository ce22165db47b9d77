export function isName(text) {
    return /^[\p{L}\p{Nd}][\p{L}\p{Nd}_-]{0,39}$/u.test(text);
}
