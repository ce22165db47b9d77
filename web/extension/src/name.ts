/** Whether a text can name a browser profile, as in --cdp extension:NAME. */
export function isName(text: string): boolean {
  return /^[\p{L}\p{Nd}][\p{L}\p{Nd}_-]{0,39}$/u.test(text);
}
