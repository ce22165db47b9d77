// Puts deckhand's messages in the application's terms and language, clause by clause.
import { clauses } from './chinese';
import { legible } from './legible';
import { needless, nextSteps } from './nextSteps';
import { language } from './preferences';
import { say } from './words';

const quoted = /"(?:\\.|[^"\\\n])*"/g;
/** As command.Mention marks one, or as a stored record has it, which was worded for the front that ran it. */
// eslint-disable-next-line no-control-regex -- the mark is a control character
const mention = /\x1a([\w -]+)\x1a|`deckhand ([a-z]+(?:[ -][a-z]+)?)[^`]*`|(?<= )(--[a-z]+)\b|\bbrowser_[a-z_]+/g;
const chineseSeparators: Record<string, string | undefined> = { '; ': '；', '. ': '。' };

const translations = clauses.map(([english, chinese]) => ({
  chinese,
  pattern: new RegExp(`^${english.replace(/[.*?()]/g, '\\$&').replace(/\{(\w+)\}/g, (_, name: string) =>
    `(?<${name}>${name === 'n' ? '\\d+' : '.+?'})`)}$`),
}));

function translated(clause: string): string {
  if (language.value === 'en') return clause;
  for (const { pattern, chinese } of translations) {
    const found = pattern.exec(clause), cause = found?.groups?.cause;
    if (found) return say([chinese, chinese], { ...found.groups, ...cause && { cause: translated(cause) } });
  }
  return clause;
}

/** Quoted text is a page's or the person's, and neither ends a clause nor mentions anything. */
const withoutQuotes = (text: string) => text.replace(quoted, whole => '"'.repeat(whole.length));

/** The parts of a text around its separators, which are at the odd places. */
export function splitUnquoted(text: string, separator: RegExp): string[] {
  let end = 0;
  return withoutQuotes(text).split(separator).map(({ length }) => text.slice(end, end += length));
}

function mentionsIn(text: string): string[] {
  return [...withoutQuotes(text).matchAll(mention)].map(([, marked, typed, flag]) => marked ?? typed ?? flag ?? 'snapshot');
}

/** '' for advice that has no use here. The first clause is the cause, and always stays. */
function reworded(clause: string, isCause: boolean): string {
  const [name = ''] = mentionsIn(clause);
  const nextStep = nextSteps[name];
  if (!isCause && nextStep) return say(nextStep);
  if (!isCause && needless.has(name)) return '';
  return translated(clause).replace(mention, (whole, marked?: string) => marked ? spelled(marked) : whole);
}

function spelled(name: string): string {
  if (name.startsWith('--')) return name.slice(2);
  return needless.has(name) || name in nextSteps ? name : `“deckhand ${name}”`;
}

export function worded(message: string): string {
  const parts = splitUnquoted(message, /(; |\. |\n)/);
  let text = '';
  for (let at = 0; at < parts.length; at += 2) {
    const [separator = '', clause = ''] = [parts[at - 1], parts[at]];
    const words = reworded(clause, at === 0);
    if (words || !clause) text += (language.value === 'en' ? separator : chineseSeparators[separator] ?? separator) + words;
  }
  return legible(text);
}

/** Whether a failure names an option that would get past it. */
export function offers(thrown: unknown, option: string): boolean {
  return thrown instanceof Error && mentionsIn(thrown.message).includes(`--${option}`);
}
