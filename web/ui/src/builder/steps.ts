// Steps as the builder sees them, and the changes to their order and edges.
import { type Document, isMap, isScalar, isSeq, type Node, type YAMLSeq } from 'yaml';
import { nodeOf, type Path, put, shown, textNode } from './draft';

const besideAction = [
  'id', 'if', 'expect', 'save', 'timeout', 'retries', 'retry_delay', 'repeatable', 'allow_errors', 'state', 'on_error', 'next',
  'else', 'as', 'steps', 'with',
];

/** What a new step of each kind that is no command starts as. */
export const controls: Record<string, object | undefined> = {
  then: { if: { text: '' }, then: [] },
  for_each: { for_each: { elements: '' }, as: 'item', steps: [] },
  while: { while: { text: '' }, steps: [] },
  assert: { assert: { text: '' } },
  set: { set: {} },
  flow: { flow: '' },
};

export interface Step {
  path: Path;
  node: Node;
  /** The key that says what it does: a command as it was spelled, or one of `controls`. */
  action: string;
  get(key: string): unknown;
}

/** A step's path ends with its place in its list. So does that of a gap, where a step would then be. */
export const keyOf = (path: Path) => path.join('.');
export const pathOf = (key: string): Path => key.split('.').map(part => /^\d+$/.test(part) ? Number(part) : part);
export const listOf = (path: Path) => path.slice(0, -1);
export const placeOf = (path: Path) => path.at(-1) as number;
/** As a run numbers it: 2.1 in a loop or the first branch, and 2.else.1 in the other. */
export const numberOf = (path: Path) =>
  path.filter(part => part !== 'steps' && part !== 'then').map(part => typeof part === 'number' ? part + 1 : part).join('.');

export function stepsIn(doc: Document, list: Path): Step[] {
  const items = doc.getIn(list, true);
  return isSeq(items) ? (items.items as Node[]).map((node, at) => ({
    path: [...list, at],
    node,
    action: isMap(node) ? node.items.map(pair => shown(pair.key)).find(key => !besideAction.includes(key)) ?? '' : shown(node),
    get: key => isMap(node) ? node.get(key, true) : undefined,
  })) : [];
}

export function stepAt(doc: Document, path: Path): Step | undefined {
  return stepsIn(doc, listOf(path))[placeOf(path)];
}

export function innerLists({ action, path }: Step): Path[] {
  return (action === 'then' ? ['then', 'else'] : action === 'for_each' || action === 'while' ? ['steps'] : []).map(key => [...path, key]);
}

export function allSteps(doc: Document, list: Path = ['steps']): Step[] {
  return stepsIn(doc, list).flatMap(step => [step, ...innerLists(step).flatMap(inner => allSteps(doc, inner))]);
}

/** Sets something beside a step's action. A step that is one word gets room for it first. */
export function putBeside(doc: Document, step: Path, key: string, node?: Node): void {
  const bare = doc.getIn(step, true);
  if (isScalar(bare) && node) put(doc, step, nodeOf(doc, { [shown(bare)]: {} }));
  put(doc, [...step, key], node);
}

function listAt(doc: Document, list: Path): YAMLSeq<Node> {
  if (!isSeq(doc.getIn(list, true))) put(doc, list, doc.createNode([]));
  const items = doc.getIn(list, true) as YAMLSeq<Node>;
  // A comment above the first step is read as the list's, and must move with that step.
  const [first] = items.items;
  if (first && items.commentBefore) {
    [first.commentBefore, items.commentBefore] = [[items.commentBefore, first.commentBefore].filter(Boolean).join('\n'), undefined];
  }
  if (!first) items.flow = false;
  return items;
}

export function insert(doc: Document, gap: Path, action: string): void {
  listAt(doc, listOf(gap)).items.splice(placeOf(gap), 0, nodeOf(doc, controls[action] ?? { [action]: {} }));
}

/** Edges stay within a list, so those to a step that leaves it go too. */
function cutEdgesTo(doc: Document, step: Step): void {
  const id = shown(step.get('id'));
  for (const other of stepsIn(doc, listOf(step.path))) {
    for (const edge of ['next', 'on_error']) if (id && shown(other.get(edge)) === id) put(doc, [...other.path, edge]);
  }
}

export function remove(doc: Document, path: Path): void {
  const step = stepAt(doc, path);
  if (!step) return;
  cutEdgesTo(doc, step);
  listAt(doc, listOf(path)).items.splice(placeOf(path), 1);
}

export function canMove(from: Path, gap: Path): boolean {
  const stays = keyOf(listOf(from)) === keyOf(listOf(gap)) && [0, 1].includes(placeOf(gap) - placeOf(from));
  return !stays && !keyOf(gap).startsWith(keyOf(from) + '.');
}

/** Returns where the step is afterwards. */
export function move(doc: Document, from: Path, gap: Path): Path {
  const step = stepAt(doc, from);
  if (!step || !canMove(from, gap)) return from;
  const [source, goal] = [listAt(doc, listOf(from)), listAt(doc, listOf(gap))];
  if (source !== goal) {
    cutEdgesTo(doc, step);
    for (const edge of ['next', 'on_error']) if (!['end', 'stop', 'continue'].includes(shown(step.get(edge)))) put(doc, [...from, edge]);
  }
  source.items.splice(placeOf(from), 1);
  goal.items.splice(placeOf(gap) - Number(source === goal && placeOf(gap) > placeOf(from)), 0, step.node);
  return allSteps(doc).find(one => one.node === step.node)?.path ?? from;
}

/** Leads an edge to a word such as end, or to a step, which gets an id if it has none. With '' there is no edge. */
export function connect(doc: Document, from: Path, edge: 'next' | 'on_error', to: Path | string): void {
  const goal = typeof to === 'string' ? undefined : stepAt(doc, to);
  let id = goal ? shown(goal.get('id')) : String(to);
  if (goal && !id) {
    const taken = allSteps(doc).map(step => shown(step.get('id')));
    for (let n = 1; !id || taken.includes(id); n++) id = `${goal.action.replace(/\W+/g, '_')}_${String(n)}`;
    putBeside(doc, goal.path, 'id', textNode(id));
  }
  putBeside(doc, from, edge, id ? textNode(id) : undefined);
}
