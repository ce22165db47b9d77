import assert from 'node:assert/strict';
import { readdirSync, readFileSync } from 'node:fs';
import { test } from 'node:test';
import { clauses } from '../src/base/chinese';
import { offers, worded } from '../src/base/messages';
import { needless, nextSteps } from '../src/base/nextSteps';
import { chosenLanguage } from '../src/base/preferences';

const mark = name => `\x1a${name}\x1a`;
const goSource = readdirSync('../internal', { recursive: true })
  .filter(path => path.endsWith('.go') && !path.endsWith('_test.go'))
  .map(path => readFileSync(`../internal/${path}`, 'utf8').replace(/["`] ?\+\s*["`]/g, ''))
  .join('\n');

test('a next step is named by the controls, left out, or left to the terminal', () => {
  chosenLanguage.value = 'en';
  for (const [message, shown] of [
    [`no page is open; open one with ${mark('goto')}`, 'no page is open; open a page in Live'],
    [`nothing matches "a; b"; ${mark('snapshot')} shows what is there\nit looked for b`, 'nothing matches "a; b"\nit looked for b'],
    ['nothing matches "x"; `deckhand snapshot` shows what is there', 'nothing matches "x"'],
    [`no step. The recording goes on; ${mark('--discard')} ends it`, 'no step. The recording goes on; Discard ends it'],
    [`it is too old; run ${mark('extension install')}`, 'it is too old; run “deckhand extension install”'],
    ['it failed; the page says "use --skip"', 'it failed; the page says "use --skip"'],
    ['clicked "a\u202eb"', 'clicked "a\\u{202e}b"'],
  ]) assert.equal(worded(message), shown);
  assert.ok(offers(new Error(`taken; pass ${mark('--overwrite')}`), 'overwrite'));
  assert.ok(!offers(new Error('nothing matches "a --overwrite"'), 'overwrite'));
});

test('in Chinese each known clause is translated, with its cause', () => {
  chosenLanguage.value = 'zh';
  assert.equal(
    worded(`the variable password: there is no secret "shop" among []; a person can add it with ${mark('secret set')}. Nothing ran`),
    '变量 password：没有名为 "shop" 的密钥；请在“管理”的“密钥”中存储。未运行任何步骤',
  );
});

test('the Go source still has each translated clause', () => {
  const pieces = clauses.flatMap(([english]) => english.split(/\{\w+\}/)).map(piece => piece.replace(/^[ :]+|[ :]+$/g, ''));
  assert.deepEqual(pieces.filter(piece => !goSource.includes(piece)), []);
});

test('each option that a message can name has its words here', () => {
  const options = [...goSource.matchAll(/command\.Option\("(\w+)"\)/g)].map(([, name]) => `--${name}`);
  assert.ok(options.includes('--skip'));
  assert.deepEqual(options.filter(option => !nextSteps[option] && !needless.has(option)), []);
});
