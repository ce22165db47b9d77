import assert from 'node:assert/strict';
import { test } from 'node:test';
import { messageOf } from '../src/base/failures';
import { checkSize } from '../src/base/files';
import { chosenLanguage } from '../src/base/preferences';
import { say } from '../src/base/words';

test('a phrase takes values and plurals in the chosen language', () => {
  const phrase = ['{n} {n|step|steps} in {name}', '{name} 有 {n} 步'];
  chosenLanguage.value = 'auto';
  assert.equal(say(phrase, { n: 1, name: '{n}' }), '1 step in {n}');
  assert.equal(say(phrase, { n: 0, name: 'a' }), '0 steps in a');
  chosenLanguage.value = 'zh';
  assert.equal(say(phrase, { n: 2, name: 'a' }), 'a 有 2 步');
});

test('in Chinese an error begins with its kind', () => {
  const error = { code: 'TIMEOUT', message: 'too slow' };
  chosenLanguage.value = 'en';
  assert.equal(messageOf(error), 'too slow');
  chosenLanguage.value = 'zh';
  assert.deepEqual([error, { code: 'NEWER', message: 'odd' }, 'plain'].map(messageOf), ['已超时：too slow', 'odd', 'plain']);
});

test('files over 8 MB together are refused by name', () => {
  chosenLanguage.value = 'en';
  const large = { name: 'a.csv', size: 8 << 20 };
  checkSize([large]);
  assert.throws(() => checkSize([large, { name: 'b.csv', size: 1 }]), { message: 'a.csv, b.csv: over the limit of 8 MB' });
});
