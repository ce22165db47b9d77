// What can be said of a marker's name and selector before deckhand, or a page, is asked.
import { say } from '../base/words';

export interface Marker {
  id: string;
  name: string;
  origin: string;
  path: string;
  matchType: 'exact' | 'prefix' | 'host';
  selector: string;
  listMode: boolean;
  frame?: string;
}

const maxNameLength = 60;
const ownPseudoClasses = /:(?:has-text|text-is|text)\((?:"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|[^)]*)\)|:visible\b/g;

/** Throws as marker.CheckName would, which is too late once the element has been picked. */
export function checkName(name: string): void {
  if (Array.from(name).length > maxNameLength) {
    throw new Error(say(['A marker’s name has at most {most} characters.', '标记名称最多 {most} 个字符。'], { most: maxNameLength }));
  }
  if (/^\d*$|^[#./(@*:]|[=>"[\]\p{Cc}]/u.test(name)) {
    throw new Error(say(['That name would be read as a number or a selector. Choose plain words.', '该名称会被当作数字或选择器，请使用普通文字。']));
  }
}

/** Throws if this browser cannot read the selector, as far as its first >>. */
export function checkSelector(selector: string): void {
  const [first = ''] = selector.split(' >> ');
  const bare = first.replace(/^(css|xpath)=/, '');
  try {
    if (/^(xpath=|\(*\/)/.test(first)) document.createExpression(bare);
    else document.createDocumentFragment().querySelector(bare.replace(ownPseudoClasses, ':is(*)'));
  } catch {
    throw new Error(say(['{selector} is neither CSS nor XPath.', '{selector} 不是有效的 CSS 或 XPath。'], { selector }));
  }
}
