// Reads Playwright's selectors into the steps that the page layer follows.

import type { Words } from 'deckhand';
import { coded } from './host';

interface Wording { text: string; exact?: boolean; regexp?: boolean; flags?: string }
export interface Step { kind: string; value?: string; wording?: Wording; index?: number; not?: boolean; inner?: Step[] }

export const wordingOf = (words: Words, exact?: boolean): Wording =>
  words instanceof RegExp ? { text: words.source, regexp: true, flags: words.flags } : { text: String(words), exact };

/** Quotes ask for the exact text, and slashes for a pattern. */
function written(text: string, exactIfQuoted = true): Wording {
  const pattern = /^\/(.+)\/([a-z]*)$/s.exec(text), quoted = /^(".*"|'.*')$/s.test(text);
  if (pattern) return { text: pattern[1] ?? '', regexp: true, flags: pattern[2] };
  return quoted ? { text: text.slice(1, -1).replace(/\\(.)/g, '$1'), exact: exactIfQuoted } : { text };
}

function split(selector: string): string[] {
  const parts = [''];
  for (const token of selector.match(/"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'|>>|[^]/g) ?? []) {
    if (token === '>>') parts.push('');
    else parts[parts.length - 1] += token;
  }
  return parts.map(part => part.trim());
}

function stepOf(part: string): Step {
  const [, engine, body = ''] = /^([\w:-]+)\s*=\s*(.*)$/s.exec(part) ?? [];
  switch (engine) {
    case undefined:
      if (/^["']/.test(part)) return { kind: 'text', wording: written(part) };
      return { kind: /^(\(*\.?\/\/|\.\.)/.test(part) ? 'xpath' : 'css', value: part };
    case 'css': case 'xpath': return { kind: engine, value: body };
    case 'text': return { kind: 'text', wording: written(body) };
    case 'visible': return { kind: 'visible', not: body === 'false' };
    case 'id': case 'data-testid': case 'data-test-id': case 'data-test':
      return { kind: 'attribute', value: engine, wording: { ...written(body), exact: true } };
    case 'nth':
      if (/^-?\d{1,9}$/.test(body)) return { kind: 'nth', index: Number(body) };
      break;
    case 'role': {
      const [, role, name, flag] =
        /^(\w+)(?:\[\s*name\s*=\s*("(?:[^"\\]|\\.)*"|'[^']*'|\/.+\/[a-z]*|[^\]"']+)\s*([is])?\s*\])?$/s.exec(body) ?? [];
      if (role) return { kind: 'role', value: role, wording: name === undefined ? undefined : written(name, flag === 's') };
    }
  }
  throw coded(
    'UNSUPPORTED', `the selector ${JSON.stringify(part)} is not supported; use CSS, XPath, text=, role=NAME[name="..."], nth= or visible=`,
  );
}

export function stepsOf(selector: string): Step[] {
  if (typeof selector !== 'string' || split(selector).includes('')) {
    throw coded('INVALID_ARGUMENT', `${JSON.stringify(selector)} is no selector`);
  }
  return split(selector).map(stepOf);
}
