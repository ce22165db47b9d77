import assert from 'node:assert/strict';
import { test } from 'node:test';
import { ref } from 'vue';
import { call, connect, connection, follow } from '../src/client/client';
import { useAttempt, useLoaded } from '../src/client/loading';
import { keyTouch, touchSender } from '../src/live/hands';
import { FakeSocket } from './browser';

const nextTask = () => new Promise(resolve => setTimeout(resolve));

function openSocket() {
  connect();
  FakeSocket.last.receive('token');
  return FakeSocket.last;
}

test('replies reach their own calls, in any order', async () => {
  const socket = openSocket();
  const first = call('tabs'), second = call('click');
  socket.receive({ id: socket.sent[1].id, reply: { error: { code: 'STALE_REF', message: 'gone' } } });
  socket.receive({ id: socket.sent[0].id, reply: { data: 3 } });
  await assert.rejects(second, { code: 'STALE_REF', message: 'gone' });
  assert.equal(await first, 3);
});

test('a lost connection fails the running calls and the next ones', async () => {
  const socket = openSocket();
  const running = call('wait');
  socket.onclose({ code: 4001 });
  await assert.rejects(running, { code: 'DISCONNECTED' });
  await assert.rejects(call('tabs'), { code: 'DISCONNECTED' });
  assert.equal(connection.loss.kind, 'link');
});

test('a follower that has stopped cancels its command and gets nothing more', async () => {
  const socket = openSocket(), seen = [];
  const stop = follow('live watch', {}, { onEvent: event => seen.push(event), onEnd: () => seen.push('end') });
  const { id } = socket.sent[0];
  socket.receive({ id, event: { data: 'before' } });
  stop();
  socket.receive({ id, event: { data: 'after' } });
  socket.receive({ id, reply: {} });
  await nextTask();
  assert.deepEqual(seen, ['before']);
  assert.deepEqual(socket.sent[1], { id });
});

test('input is sent one call at a time, and waiting moves become one', async () => {
  const socket = openSocket(), send = touchSender({}, assert.fail);
  for (const event of [{ type: 'down' }, { type: 'move', x: 1 }, { type: 'move', x: 2 }, { type: 'up' }]) send(event);
  assert.equal(socket.sent.length, 1);
  socket.receive({ id: socket.sent[0].id, reply: { data: null } });
  await nextTask();
  assert.deepEqual(socket.sent.map(({ args }) => args.events), [[{ type: 'down' }], [{ type: 'move', x: 2 }, { type: 'up' }]]);
});

test('shortcuts type nothing, and paste and composing keys stay in this browser', () => {
  const typed = event => keyTouch({ getModifierState: () => !!event.altGraph, ...event })?.text;
  assert.equal(typed({ key: 'Enter' }), '\r');
  assert.equal(typed({ key: 'a', ctrlKey: true }), '');
  assert.equal(typed({ key: '@', ctrlKey: true, altGraph: true }), '@');
  for (const event of [{ key: 'v', metaKey: true }, { key: 'Dead' }, { key: 'n', keyCode: 229 }]) assert.equal(typed(event), undefined);
});

test('a late answer does not replace a newer one', async () => {
  const name = ref('old'), finish = {};
  const { value } = useLoaded(() => new Promise(resolve => finish[name.value] = resolve));
  name.value = 'new';
  await nextTask();
  finish.new('new data');
  finish.old('old data');
  await nextTask();
  assert.equal(value.value, 'new data');
});

test('a form ignores a second submit while the first runs, and keeps its failure', async () => {
  const { attempt, busy, error } = useAttempt();
  let runs = 0;
  const work = async () => {
    runs++;
    throw new Error('refused');
  };
  await Promise.all([attempt(work), attempt(work)]);
  assert.deepEqual([runs, busy.value, error.value.message], [1, false, 'refused']);
});
