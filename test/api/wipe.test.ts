// Searches the arena, the whole of WebAssembly's memory, and the slots for what an operation should have wiped.
import { createHook } from 'node:async_hooks';
import { execFileSync } from 'node:child_process';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { Reply } from '../../lib/engine/request.ts';
import { withBackend } from '../../lib/index.ts';
import { ARENA_BYTES } from '../../lib/platform/abi.ts';
import { BACKENDS, bytes, DSA_SETS, flipped, KEM_SETS, KEMS, shake, times } from '../helpers/algorithms.ts';
import { compileProgram } from '../helpers/program.ts';
import { watched } from '../helpers/watched.ts';

const WINDOW = 16;
const PAGE = 1 << 14;
const ZEROS = Buffer.alloc(ARENA_BYTES);
const isZero = (value) => ZEROS.subarray(0, value.length).equals(value);

/** A memory without its empty pages, which are most of it. */
function written(buffer) {
  const pages = times(Math.ceil(buffer.byteLength / PAGE), (index) =>
    Buffer.from(buffer).subarray(index * PAGE, (index + 1) * PAGE),
  );
  return Buffer.concat(pages.filter((page) => !isZero(page)));
}

/** A few short stretches, from the start of a secret to its end. */
const windows = (secret, count = 3) =>
  times(count, (index) => {
    const start = Math.floor((index * (secret.length - WINDOW)) / (count - 1));
    return Buffer.from(secret.slice(start, start + WINDOW));
  });

/** Stretches of a prepared secret key that its prepared public key does not have. */
function preparedSecrets(secretSlot, publicSlot) {
  const open = Buffer.from(publicSlot);
  const aligned = times(Math.floor(secretSlot.byteLength / 512), (index) =>
    Buffer.from(secretSlot.slice(512 * index, 512 * index + WINDOW)),
  );
  const found = aligned.filter((each) => new Set(each).size > 10 && !open.includes(each));
  expect(found).not.toEqual([]);
  return Object.fromEntries(
    found
      .filter((_, index) => index % Math.ceil(found.length / 6) === 0)
      .map((each, index) => [`prepared ${index}`, each]),
  );
}

/** The names of the secrets that can still be found. */
function leftBehind({ seen }, secrets) {
  const places = [...seen.binaries.map(({ arena }) => arena), ...seen.replies.splice(0)].map(({ buffer }) =>
    written(buffer),
  );
  const lingers = (secret) =>
    windows(secret, secret.length > 64 ? 4 : 2).some((each) => places.some((place) => place.includes(each)));
  return Object.keys(secrets).filter((name) => lingers(secrets[name]));
}

/** Runs each operation, and searches after it. One that gives a shared secret has that searched for too. */
async function expectWiped(watch, secrets, operations) {
  for (const [name, operation] of Object.entries(operations)) {
    const result = [await operation()].flat().at(-1);
    const fresh = result?.sharedSecret ?? result?.seed ?? (result?.length === 32 && result);
    expect(leftBehind(watch, { ...secrets, ...(fresh && { fresh }) }), name).toEqual([]);
    expect(
      watch.seen.binaries.every(({ arena }) => isZero(arena)),
      name,
    ).toBe(true);
  }
}

const failing = (action) => () => void expect(action).toThrow();

describe.each(BACKENDS)('on %s', (backend) => {
  test.each(KEM_SETS)('no operation of %s leaves a secret behind', async (set) => {
    const watch = watched(backend);
    const kem = watch[set];
    const { hybrid, randomness: drawn } = KEMS.find((each) => each.set === set);
    const { seed, secretKey, publicKey } = kem.keygen(bytes(kem.lengths.seed, 'seed'));
    const randomness = bytes(drawn, 'randomness');
    const { cipherText, sharedSecret } = kem.encapsulate(publicKey, randomness);
    const [key, open] = [kem.importSecretKey({ seed }), kem.importPublicKey(publicKey)];

    const expanded = hybrid ? shake(256, 32 + drawn, seed) : seed;
    const vector = (
      hybrid ? watch[set.replace(/_[px]\d+$/, '')].keygen(expanded.subarray(0, 64)).secretKey : secretKey
    ).subarray(0, 768);
    const secrets = { seed, expanded, vector, randomness, sharedSecret, ...preparedSecrets(...watch.seen.slots) };
    await expectWiped(watch, secrets, {
      keygen: () => kem.keygen(seed),
      keygenBatch: () => kem.keygenBatch(9),
      getPublicKey: () => kem.getPublicKey(secretKey),
      encapsulate: () => kem.encapsulate(publicKey, randomness),
      decapsulate: () => kem.decapsulate(cipherText, secretKey),
      rejection: () => kem.decapsulate(flipped(cipherText), secretKey),
      importSecretKey: () => kem.importSecretKey(secretKey).destroy(),
      'prepared encapsulate': () => open.encapsulate({ randomness }),
      'prepared decapsulate': () => key.decapsulate(cipherText),
      encapsulateBatchAsync: () => kem.encapsulateBatchAsync([publicKey, open]),
      decapsulateBatch: () =>
        kem.decapsulateBatch(
          times(9, () => cipherText),
          secretKey,
        ),
      decapsulateBatchAsync: () => kem.decapsulateBatchAsync([cipherText, cipherText], secretKey),
      'a refusal': failing(() =>
        kem.decapsulate(cipherText.slice().fill(0, -32), hybrid ? secretKey : flipped(secretKey, -40)),
      ),
      destroy: () => [key, open].map((each) => each.destroy()),
    });
    expect([...watch.seen.slots].map((slot) => isZero(new Uint8Array(slot)))).toEqual(times(5, () => true));
  });

  test.each(DSA_SETS)('no operation of %s leaves a secret behind', async (set) => {
    const watch = watched(backend);
    const dsa = watch[set];
    const { seed, secretKey, publicKey } = dsa.keygen(bytes(32, 'seed'));
    const [key, open] = [dsa.importSecretKey({ seed }), dsa.importPublicKey(publicKey)];
    const [message, extraEntropy] = [bytes(300, 'message'), bytes(32, 'entropy')];
    const hash = open.createMu();
    hash.update(message);
    const mu = hash.digest();

    const dimensions = Uint8Array.from(set.slice(-2), Number);
    const K = secretKey.subarray(32, 64);
    const derived = {
      K,
      rhoPrime: shake(256, 96, seed, dimensions).subarray(32),
      maskSeed: shake(256, 64, K, extraEntropy, mu),
    };
    const secrets = {
      seed,
      ...derived,
      s1: secretKey.subarray(128, 512),
      extraEntropy,
      ...preparedSecrets(...watch.seen.slots),
    };
    await expectWiped(watch, secrets, {
      keygen: () => dsa.keygen(seed),
      keygenBatch: () => dsa.keygenBatch(3),
      getPublicKey: () => dsa.getPublicKey(secretKey),
      sign: () => dsa.sign(message, secretKey, { extraEntropy }),
      'a long message': () => dsa.sign(bytes(600_000), secretKey, { extraEntropy }),
      importSecretKey: () => dsa.importSecretKey(secretKey).destroy(),
      'prepared sign': () => key.sign(message, { extraEntropy }),
      signStream: () => key.signStream([message], { extraEntropy }),
      signBatch: () => dsa.signBatch([message, message], secretKey, { extraEntropy }),
      signBatchAsync: () => dsa.signBatchAsync([message, message], secretKey, { extraEntropy }),
      'a refusal': failing(() => dsa.importSecretKey(flipped(secretKey, -1))),
      'a refused batch': failing(() => dsa.signBatch([message, 'text'], secretKey)),
      destroy: () => [key, open].map((each) => each.destroy()),
    });
    expect([...watch.seen.slots].map((slot) => isZero(new Uint8Array(slot)))).toEqual(times(6, () => true));
  });

  test('a key destroyed during async work is wiped when that work ends, however it ends', async () => {
    for (const aborted of [false, true]) {
      const controller = new AbortController();
      const { signal } = controller;
      const { seen, ml_dsa44: dsa } = watched(backend);
      const key = dsa.importSecretKey({ seed: bytes(32) });
      const slot = new Uint8Array([...seen.slots][0]);
      const chunks = times(100, () => new Uint8Array(1));
      const pending = [dsa.signBatchAsync(chunks, key, { signal }), key.signStream(chunks, { signal })];
      key.destroy();
      expect(isZero(slot)).toBe(false);
      if (aborted) controller.abort();
      const outcomes = await Promise.allSettled(pending);
      expect(outcomes.map(({ status }) => status)).toEqual(times(2, () => (aborted ? 'rejected' : 'fulfilled')));
      expect(isZero(slot)).toBe(true);
    }
  });

  test('the search finds a secret that is left behind', () => {
    const watch = watched(backend);
    const { seed } = watch.ml_kem512.keygen();
    const [{ arena }] = watch.seen.binaries;
    arena.fill = () => arena;
    watch.ml_kem512.keygen(seed);
    expect(leftBehind(watch, { seed, other: bytes(32) })).toEqual(['seed']);
  });
});

test.each(['ml_kem512', 'ml_kem768_x25519', 'slh_dsa_sha2_256f'])(
  'a generated key of %s keeps no short secret where it was read to, and destroy wipes a long one',
  (name) => {
    const take = vi.spyOn(Reply.prototype, 'take');
    onTestFinished(() => take.mockRestore());
    const key = withBackend('wasm')[name].generateKey();
    const [, secretKey, seed] = take.mock.results.slice(-3).map(({ value }) => value);
    expect([isZero(seed), isZero(secretKey)]).toEqual([true, name !== 'ml_kem512']);
    key.destroy();
    expect(isZero(secretKey)).toBe(true);
  },
);

test('a call from an async hook does not cut short the wipe of the request that set it off', async () => {
  const { seen, ml_kem512: kem } = watched('portable');
  const { publicKey } = kem.keygen();
  const hook = createHook({ init: (_, type) => type === 'pqmagic' && kem.keygen() }).enable();
  await kem.encapsulateBatchAsync(times(8, () => publicKey)).finally(() => hook.disable());
  expect(isZero(seen.binaries[0].arena)).toBe(true);
});

test('the addon wipes the memory of async requests, and reuses four allocations', () => {
  const program = compileProgram('memory');
  expect(String(execFileSync(program, ['0']))).toBe('13 allocations, 0 leaked, wiped\n');
  expect(String(execFileSync(program, ['1']))).toBe('13 allocations, 0 leaked, not wiped\n');
});
