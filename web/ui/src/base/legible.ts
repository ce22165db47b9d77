/** Spells out the characters with which a text could look other than it runs. */
export function legible(text: string): string {
  return text.replace(/(?![\n\t]|\r\n)[\p{C}\p{Zl}\p{Zp}]/gu, char => `\\u{${(char.codePointAt(0) ?? 0).toString(16)}}`);
}
