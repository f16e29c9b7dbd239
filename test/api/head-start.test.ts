// An async batch starts its first chunks on other threads while it is still copying the rest.
import { createHook } from 'node:async_hooks';
import { expect, test, vi } from 'vitest';
import { Gate } from '../../lib/engine/scheduling.ts';
import { openBinary } from '../conformance/binaries.ts';
import { hex, rejects, times } from './table.ts';
import { watched } from './watched.ts';

const CHUNKS = 20;
const COUNT = 64 * CHUNKS;
const EVERY_THREAD_FREE = { ended: () => Infinity };

test('chunks start before the call returns, and later changes to the inputs reach none of them', async () => {
  const { seen, ml_kem512: kem } = watched('portable', EVERY_THREAD_FREE);
  const key = kem.generateKey();
  const sent = kem.encapsulateBatch(times(COUNT, () => key.publicKey));
  const cipherTexts = sent.map(({ cipherText }) => cipherText);
  const pending = kem.decapsulateBatchAsync(cipherTexts, key);
  // However fast the threads are, most of the batch is left until the event loop is free again.
  expect(seen.running).toBeGreaterThan(CHUNKS / 4);
  expect(seen.running).toBeLessThan(CHUNKS / 2);
  for (const each of cipherTexts) each.fill(0);
  key.destroy();
  expect((await pending).map(hex)).toEqual(sent.map(({ sharedSecret }) => hex(sharedSecret)));
});

test('no more start than there are threads, unless some have ended', async () => {
  for (const ended of [0, 3]) {
    const { seen, ml_kem512: kem } = watched('portable', { ended: () => ended }, 2);
    const pending = kem.encapsulateBatchAsync(times(4 * COUNT, () => new Uint8Array(800)));
    expect(seen.running).toBe(2 + ended);
    await pending;
  }
});

test('with nothing to copy, nothing starts early', async () => {
  const { seen, ml_kem512: kem } = watched('portable', EVERY_THREAD_FREE);
  const { publicKey } = kem.generateKey();
  const pending = kem.encapsulateBatchAsync(times(COUNT, () => publicKey));
  expect(seen.running).toBe(0);
  await pending;
});

test.each([[5], [70, 200], [200, COUNT - 1], [COUNT - 1]])('the first bad key is named: %i', async (...bad) => {
  const { seen, ml_kem512: kem } = watched('portable', EVERY_THREAD_FREE);
  const publicKeys = times(COUNT, (index) => new Uint8Array(800).fill(bad.includes(index) ? 255 : 0));
  await rejects(kem.encapsulateBatchAsync(publicKeys), 'ERR_PQ_KEY', { index: bad[0] });
  expect(seen.running).toBe(0);
});

test('an input that changes length fails the batch once the started chunks have ended, and no copy is left', async () => {
  const memory = new ArrayBuffer(800, { maxByteLength: 800 });
  const publicKeys = times(COUNT, (index) =>
    index === COUNT / 2 + 1 ? new Uint8Array(memory) : new Uint8Array(800).fill(1),
  );
  const { seen, ml_kem512: kem } = watched('portable', EVERY_THREAD_FREE);
  const hook = createHook({ init: (_, type) => type === 'pqmagic' && memory.resize(1) }).enable();
  const set = vi.spyOn(Uint8Array.prototype, 'set');
  const pending = kem.encapsulateBatchAsync(publicKeys);
  const copies = new Set(set.mock.contexts);
  set.mockRestore();
  hook.disable();
  await rejects(pending, 'ERR_PQ_LENGTH');
  expect(copies.size).toBeGreaterThan(CHUNKS / 2);
  expect([...copies].filter((copy) => copy.some(Boolean))).toHaveLength(0);
  expect(seen.replies.length).toBeGreaterThan(0);
  expect(seen.running).toBe(0);
});

test('the addon counts the requests that have ended, until the event loop turns', async () => {
  const binary = openBinary('portable');
  const pending = times(3, () => binary.runAsync(12, 0, []));
  for (const deadline = Date.now() + 20_000; binary.ended() < 3 && Date.now() < deadline; );
  expect(binary.ended()).toBe(3);
  await Promise.all(pending);
  expect(binary.ended()).toBe(0);
});

test('a gate that is over its width admits nobody until it is under it again, and nobody passes a waiter', async () => {
  const gate = new Gate(1);
  expect([gate.enterNow(0), gate.enterNow(0), gate.enterNow(1)]).toEqual([true, false, true]);
  const waiter = gate.enter().then(() => 'admitted');
  const outcome = () => Promise.race([waiter, new Promise((resolve) => setImmediate(resolve, 'waiting'))]);
  expect(gate.enterNow(2)).toBe(false);
  gate.leave();
  expect(await outcome()).toBe('waiting');
  gate.leave();
  expect(await outcome()).toBe('admitted');
});
