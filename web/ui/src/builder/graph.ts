// Lays a flow out. Its file holds no positions: each list runs down a column, with a gap before and after each step.
import { type Edge, MarkerType, type Node, type Rect } from '@vue-flow/core';
import type { Document } from 'yaml';
import { words } from '../base/words';
import { type Path, shown } from './draft';
import { innerLists, keyOf, type Step, stepsIn } from './steps';

const t = words({
  yes: ['yes', '是'],
  no: ['no', '否'],
  round: ['each round', '每一轮'],
  done: ['done', '完成'],
  otherwise: ['otherwise', '否则'],
  error: ['on error', '出错时'],
});

export const sizes = { step: { width: 240, height: 56 }, gap: { width: 24, height: 24 }, terminal: { width: 120, height: 36 } };
const space = 14;
const labelSpace = 44;
const detourSpace = 56;
const column = sizes.step.width + 48;
const loopIndent = 180;
/** The middle of the first column. At 0, Vue Flow would draw no label on its edges. */
const axis = 1;

const gapId = (path: Path) => `gap:${keyOf(path)}`;

type Kind = 'default' | 'condition' | 'error';
type Side = 'top' | 'bottom' | 'left' | 'right';

class Layout {
  readonly nodes: Node[] = [];
  readonly edges: Edge[] = [];
  private detours = 0;

  constructor(private readonly doc: Document) {}

  /** x is the middle of its column. Returns the y below it. */
  place(id: string, type: keyof typeof sizes, x: number, y: number, step?: Step): number {
    const { width, height } = sizes[type];
    this.nodes.push({ id, type, position: { x: x - width / 2, y }, width, height, draggable: type === 'step', data: step && (() => step) });
    return y + height + space;
  }

  join(
    source: string, target: string, kind: Kind = 'default', label?: string, [from, to]: [Side, Side] = ['bottom', 'top'], clearance = 0,
  ): void {
    const isDetour = from === to;
    // Detours keep apart, and one between gaps clears the step that it passes.
    const offset = isDetour ? (source.startsWith('gap:') ? sizes.step.width / 2 + 6 : 24) + 10 * (this.detours++ % 3) + clearance : 6;
    this.edges.push({
      id: `${source} ${from} ${target} ${kind}`, source, target, label, class: kind, type: 'smoothstep',
      pathOptions: { offset, borderRadius: 10 },
      sourceHandle: `from-${from}`, targetHandle: `to-${to}`,
      markerEnd: target.startsWith('gap:') ? undefined : { type: MarkerType.ArrowClosed, color: 'context-stroke' },
    });
  }

  /** Returns the list's last gap, the y below it, and the x of its rightmost column. */
  list(list: Path, x: number, top: number): { last: string; y: number; right: number } {
    const steps = stepsIn(this.doc, list);
    let [y, right] = [this.place(gapId([...list, 0]), 'gap', x, top), x];
    const widths: number[] = [];
    const rescues: [at: number, goal: string][] = [];
    for (const [at, step] of steps.entries()) {
      const [id, before, after] = [keyOf(step.path), gapId(step.path), gapId([...list, at + 1])];
      const goal = (edge: string) => {
        const to = shown(step.get(edge));
        const named = steps.find(other => to && shown(other.get('id')) === to);
        return to === 'end' ? 'end' : named && keyOf(named.path);
      };
      this.join(before, id);
      if (step.action !== 'then' && step.get('if')) this.join(before, after, 'condition', t('otherwise'), ['left', 'left']);
      const next = goal('next');
      const inner = this.inside(step, x, this.place(id, 'step', x, y, step), next ? undefined : after);
      if (next) this.join(id, next, 'default', undefined, ['left', 'left']);
      const rescue = shown(step.get('on_error')) === 'continue' ? next ?? after : goal('on_error');
      if (rescue) rescues.push([at, rescue]);
      widths.push(inner.right - x);
      [y, right] = [this.place(after, 'gap', x, inner.y), Math.max(right, inner.right)];
    }
    // An error edge goes round the branches and loops that it passes.
    for (const [at, goal] of rescues) {
      const to = goal === 'end' ? steps.length : Number(goal.split('.').at(-1));
      const passed = Math.max(0, ...widths.slice(Math.min(at, to), Math.max(at, to)));
      const clearance = passed && passed + detourSpace / 2;
      this.join(keyOf([...list, at]), goal, 'error', t('error'), ['right', 'right'], clearance);
      right = Math.max(right, x + clearance + detourSpace / 2);
    }
    return { last: gapId([...list, steps.length]), y, right };
  }

  /** Lays out what a step holds, and leads on to the gap after it, if the run goes there. */
  private inside(step: Step, x: number, y: number, after?: string): { y: number; right: number } {
    const id = keyOf(step.path);
    const [body, otherwise] = innerLists(step);
    if (!body) {
      if (after) this.join(id, after);
      return { y, right: x };
    }
    if (!otherwise) {
      const round = this.list(body, x + loopIndent, y + labelSpace);
      this.join(id, gapId([...body, 0]), 'condition', t('round'));
      this.join(round.last, id, 'default', undefined, ['right', 'right']);
      if (after) this.join(id, after, 'condition', t('done'));
      return { y: round.y, right: round.right };
    }
    const yes = this.list(body, x, y + labelSpace);
    const no = this.list(otherwise, yes.right + column, y + labelSpace);
    this.join(id, gapId([...body, 0]), 'condition', t('yes'));
    this.join(id, gapId([...otherwise, 0]), 'condition', t('no'), ['right', 'top']);
    if (after) {
      this.join(yes.last, after);
      this.join(no.last, after, 'default', undefined, ['bottom', 'right']);
    }
    return { y: Math.max(yes.y, no.y) + space, right: no.right };
  }
}

/**
 * A step's node has the step's key as its id, and a function that gives the step as its data, so that Vue Flow does not make it reactive.
 */
export function graphOf(doc: Document): { nodes: Node[]; edges: Edge[]; bounds: Rect } {
  const layout = new Layout(doc);
  const { last, y, right } = layout.list(['steps'], axis, layout.place('start', 'terminal', axis, 0));
  const height = layout.place('end', 'terminal', axis, y);
  layout.join('start', gapId(['steps', 0]));
  layout.join(last, 'end');
  const margin = sizes.step.width / 2 + detourSpace;
  return {
    nodes: layout.nodes, edges: layout.edges,
    bounds: { x: axis - margin, y: -space, width: right - axis + 2 * margin, height: height + space },
  };
}
