import assert from 'node:assert/strict';
import { test } from 'node:test';
import { detailOf, goesBy } from '../src/builder/catalogue';
import { createDraft, shown } from '../src/builder/draft';
import { graphOf } from '../src/builder/graph';
import { allSteps, canMove, connect, keyOf, move, remove } from '../src/builder/steps';

const parse = steps => createDraft(`steps: ${steps}`).doc.value;
const stepsOf = doc => shown(doc.get('steps', true));
const at = (...path) => ['steps', ...path];

test('steps are listed in order, with those of branches and loops', () => {
  const doc = parse('[reload, {if: {text: A}, then: [{id: x, click: B}], else: [{for_each: [1], steps: [back]}]}]');
  assert.deepEqual(allSteps(doc).map(step => `${keyOf(step.path)} ${step.action}`), [
    'steps.0 reload', 'steps.1 then', 'steps.1.then.0 click', 'steps.1.else.0 for_each', 'steps.1.else.0.steps.0 back',
  ]);
});

test('removing a step removes the edges to it', () => {
  const doc = parse('[{click: A, next: b, on_error: b}, {id: b, click: B}, {click: C, next: end}]');
  remove(doc, at(1));
  assert.equal(stepsOf(doc), '[{click: A}, {click: C, next: end}]');
});

test('a step cannot move beside itself or into itself', () => {
  const gaps = [at(0), at(1), at(2), at(3), at(1, 'steps', 0), at(10, 'steps', 0)];
  assert.deepEqual(gaps.map(gap => canMove(at(1), gap)), [true, false, false, true, false, true]);
});

test('a step that moves within its list keeps its edges', () => {
  const doc = parse('[{click: A, next: c}, back, {id: c, click: C}]');
  assert.deepEqual(move(doc, at(0), at(2)), at(1));
  assert.equal(stepsOf(doc), '[back, {click: A, next: c}, {id: c, click: C}]');
});

test('a step that moves into a loop loses its edges to other steps', () => {
  const doc = parse('[{id: a, click: A, next: w, on_error: continue}, {id: w, while: x, steps: [back], on_error: a}]');
  assert.deepEqual(move(doc, at(0), at(1, 'steps', 1)), at(0, 'steps', 1));
  assert.equal(stepsOf(doc), '[{id: w, while: x, steps: [back, {id: a, click: A, on_error: continue}]}]');
});

test('an edge gives its goal an unused id', () => {
  const doc = parse('[{id: back_1, click: A}, back]');
  connect(doc, at(0), 'on_error', at(1));
  assert.equal(stepsOf(doc), '[{id: back_1, click: A, on_error: back_2}, {back: {}, id: back_2}]');
  connect(doc, at(0), 'on_error', '');
  assert.equal(stepsOf(doc), '[{id: back_1, click: A}, {back: {}, id: back_2}]');
});

test('the graph has an edge for each way that a run can go', () => {
  const { edges } = graphOf(parse('[{click: A, next: end, on_error: b}, {id: b, click: B, if: x}]'));
  assert.deepEqual(edges.map(edge => `${edge.source} > ${edge.target} ${edge.class}`).sort(), [
    'gap:steps.0 > steps.0 default', 'gap:steps.1 > gap:steps.2 condition', 'gap:steps.1 > steps.1 default', 'gap:steps.2 > end default',
    'start > gap:steps.0 default', 'steps.0 > end default', 'steps.0 > steps.1 error', 'steps.1 > gap:steps.2 default',
  ]);
});

test('the nodes of nested branches and loops lie apart, within the bounds', () => {
  const { nodes, bounds } = graphOf(parse('[{if: x, then: [{while: y, steps: [{if: z, then: [a], else: [b]}]}], else: [c, d, e]}, f]'));
  const boxes = nodes.map(({ id, position, width, height }) => ({ id, ...position, width, height }));
  assert.equal(nodes.filter(node => node.type === 'step').length, 9);
  for (const a of boxes) {
    assert.ok(a.x >= bounds.x && a.x + a.width <= bounds.x + bounds.width && a.y + a.height <= bounds.y + bounds.height, a.id);
    const overlapping = boxes.filter(b => a.x < b.x + b.width && b.x < a.x + a.width && a.y < b.y + b.height && b.y < a.y + a.height);
    assert.deepEqual(overlapping, [a]);
  }
});

test('a step is summed up in a line', () => {
  const doc = parse('[{click: {role: button, name: Pay}}, {fill: {Name: Ann, submit: true}}, {if: {text: Done}, then: []}]');
  assert.deepEqual(allSteps(doc).map(detailOf), ['button “Pay”', 'Ann · submit', 'text: Done']);
});

test('a name matches in camel, kebab or snake case', () => {
  const param = { name: 'max_tokens', aliases: ['limit'] };
  assert.deepEqual(['maxTokens', 'max-tokens', 'LIMIT', 'max'].map(name => goesBy(param, name)), [true, true, true, false]);
});
