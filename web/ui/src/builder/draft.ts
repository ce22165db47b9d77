// The flow that is being edited. Its text is the only state: each edit changes nodes of the parsed text
// and writes it out again, so comments, order and the spelling of values stay.
import { computed, ref, shallowReactive } from 'vue';
import { type Document, isCollection, isMap, isNode, isScalar, LineCounter, type Node, parseDocument, Scalar } from 'yaml';
import { indentationOf, respell } from './spelling';

export type Path = (string | number)[];

const maxUndos = 200;
const layout = { lineWidth: 0, flowCollectionPadding: false };

/** Every scalar is read as text, as deckhand reads it, so that 01234 and 1.10 are not rewritten as numbers. */
function parse(text: string, lineCounter?: LineCounter): Document {
  return parseDocument(text, { schema: 'failsafe', customTags: ['null'], lineCounter });
}

export function createDraft(first: string) {
  const text = ref(first);
  const past = shallowReactive<string[]>([]);
  const future = shallowReactive<string[]>([]);
  let lastField: string | undefined;
  const parsed = computed(() => {
    const lines = new LineCounter();
    return { doc: parse(text.value, lines), lines };
  });

  /** Changes to one field, one after another, are undone together. */
  function replace(next: string, field?: string): void {
    if (next === text.value) return;
    if (field === undefined || field !== lastField) past.push(text.value);
    if (past.length > maxUndos) past.shift();
    [text.value, lastField, future.length] = [next, field, 0];
  }

  function travel(from: string[], to: string[]): void {
    const other = from.pop();
    if (other === undefined) return;
    to.push(text.value);
    [text.value, lastField] = [other, undefined];
  }

  return {
    text, past, future, replace,
    doc: computed(() => parsed.value.doc),
    /** Whether the text has a shape that the graph can show and change. */
    isEditable: computed(() => parsed.value.doc.errors.length === 0 && isMap(parsed.value.doc.contents)),
    lineOf: (node: Node) => parsed.value.lines.linePos(node.range?.[0] ?? 0).line,
    undo: () => { travel(past, future); },
    redo: () => { travel(future, past); },
    edit(change: (doc: Document) => void, field?: string): void {
      const doc = parse(text.value), options = { ...layout, ...indentationOf(text.value) };
      change(doc);
      replace(respell(doc.toString(options), text.value, source => {
        const again = parse(source);
        return again.errors.length > 0 ? undefined : again.toString(options);
      }), field);
    },
  };
}

export type Draft = ReturnType<typeof createDraft>;

/** Text that deckhand would take for a number, a truth value or nothing gets quotes. */
export function textNode(text: string): Scalar {
  const node = new Scalar(text);
  if (/^(true|false|null|~|-?\d[\d.eE+-]*|)$/i.test(text)) node.type = Scalar.QUOTE_DOUBLE;
  return node;
}

/** Throws if the text is not YAML. */
export function yamlNode(text: string): Node {
  const { contents, errors } = parse(text);
  if (errors[0]) throw errors[0];
  return contents ?? new Scalar(null);
}

export function nodeOf(doc: Document, value: unknown): Node {
  if (typeof value === 'string') return textNode(value);
  if (typeof value === 'number' || typeof value === 'boolean') return new Scalar(String(value));
  if (Array.isArray(value)) {
    return doc.createNode(value.map(item => nodeOf(doc, item)), { flow: value.length > 0 && typeof value[0] !== 'object' });
  }
  return doc.createNode(value && Object.fromEntries(Object.entries(value).map(([key, member]) => [key, nodeOf(doc, member)])));
}

/** A scalar's text, or anything else as one line of YAML. */
export function shown(node: unknown): string {
  if (isScalar(node)) return typeof node.value === 'string' ? node.value : '';
  if (!isNode(node)) return '';
  const line = parse('');
  line.contents = node.clone() as Node;
  stripComments(line.contents);
  return line.toString({ ...layout, collectionStyle: 'flow' }).trim();
}

function stripComments(node: unknown): void {
  if (isNode(node)) Object.assign(node, { comment: null, commentBefore: null, spaceBefore: false, ...'items' in node && { flow: true } });
  for (const item of (node as { items?: unknown[] } | null)?.items ?? []) {
    if (isNode(item)) stripComments(item);
    else Object.values(item as object).forEach(stripComments);
  }
}

/** Sets a value, or with none removes it. Comments on what it replaces pass to it, and the maps above it are made if need be. */
export function put(doc: Document, path: Path, node?: Node): void {
  const [above, key] = [path.slice(0, -1), path.at(-1)];
  const old = doc.getIn(path, true);
  if (!node) {
    if (old !== undefined) doc.deleteIn(path);
    return;
  }
  if (typeof key === 'string' && !isMap(doc.getIn(above, true))) put(doc, above, doc.createNode({}));
  const parent = doc.getIn(above, true);
  if (isMap(parent) && parent.items.length === 0) parent.flow = false;
  if (isNode(old)) {
    // After a block, a comment would seem to be about what follows.
    const isBlock = (one: Node) => isCollection(one) && !one.flow;
    const moves = isBlock(node) && !isBlock(old);
    node.commentBefore = [old.commentBefore, moves && old.comment].filter(Boolean).join('\n') || undefined;
    Object.assign(node, { comment: moves ? undefined : old.comment, spaceBefore: old.spaceBefore });
  }
  doc.setIn(path, node);
}
