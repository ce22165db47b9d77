import assert from 'node:assert/strict';
import { test } from 'node:test';
import { createDraft, put, shown, textNode, yamlNode } from '../src/builder/draft';
import { insert } from '../src/builder/steps';

test('an edit leaves the comments, spacing and spelling of other lines', () => {
  const text = '# Orders\nsteps:\n    - goto:   http://a.test   # start\n    - fill: [ Zip,  01234 ]\n    - click: Go\n';
  const draft = createDraft(text);
  draft.edit(doc => put(doc, ['steps', 2, 'click'], textNode('Stop')));
  assert.equal(draft.text.value, text.replace('Go', 'Stop'));
});

test("a new step follows the file's indentation", () => {
  for (const indent of ['', '  ', '    ']) {
    const draft = createDraft(`steps:\n${indent}- click: Go\n`);
    draft.edit(doc => insert(doc, ['steps', 1], 'flow'));
    assert.equal(draft.text.value, `steps:\n${indent}- click: Go\n${indent}- flow: ""\n`);
  }
});

test('text that would be read as a number, a boolean or null is quoted', () => {
  for (const [text, written] of [['007', '"007"'], ['True', '"True"'], ['~', '"~"'], ['', '""'], ['Go', 'Go']]) {
    const draft = createDraft('name: old # kept\n');
    draft.edit(doc => put(doc, ['name'], textNode(text)));
    assert.equal(draft.text.value, `name: ${written} # kept\n`);
  }
});

test('typing in one field is undone at once, and a new edit drops the redo', () => {
  const draft = createDraft('a');
  draft.replace('ab', 'name');
  draft.replace('abc', 'name');
  draft.replace('abcd', 'other');
  draft.undo();
  assert.equal(draft.text.value, 'abc');
  draft.undo();
  assert.equal(draft.text.value, 'a');
  draft.redo();
  assert.equal(draft.text.value, 'abc');
  draft.replace('x');
  draft.redo();
  assert.equal(draft.text.value, 'x');
});

test('undo goes back 200 edits', () => {
  const draft = createDraft('0');
  for (let n = 1; n <= 250; n++) draft.replace(String(n));
  for (let n = 1; n <= 250; n++) draft.undo();
  assert.equal(draft.text.value, '50');
});

test('only a well-formed map can be edited as a graph', () => {
  assert.deepEqual(['steps: []', 'steps: [', '- click', ''].map(text => createDraft(text).isEditable.value), [true, false, false, false]);
});

test('a value is shown on one line without its comments', () => {
  assert.equal(shown(yamlNode('role: button # why\nnear:\n  - Total\n')), '{role: button, near: [Total]}');
  assert.throws(() => yamlNode('[1,'));
});
