import { execFileSync } from 'node:child_process';
import { beforeEach, describe, expect, test, vi } from 'vitest';
import { encrypt } from '../../lib/age.ts';
import { encryptSecretKey, ml_dsa44, ml_kem768_x25519 } from '../../lib/index.ts';
import { randomBytes } from '../../lib/noble-utils.ts';
import { withDevice } from '../../lib/platform/device-random.ts';
import { BACKENDS, bytes, DETERMINISTIC, rejects, throws, times } from '../helpers/algorithms.ts';
import { compileProgram, runProgram } from '../helpers/program.ts';
import { replaceRandom, watched } from '../helpers/watched.ts';

describe.each(BACKENDS)('on %s, when the random source fails', (backend) => {
  const { seen, ml_kem512: kem, ml_dsa44: dsa } = watched(backend);
  beforeEach(() => replaceRandom(() => false));
  const { publicKey } = kem.keygen(bytes(64));
  const key = dsa.importSecretKey({ seed: bytes(32) });

  test('every call that needs it fails, before the core runs', async () => {
    const open = kem.importPublicKey(publicKey);
    seen.requests.length = 0;
    const calls = [
      () => kem.keygen(),
      () => kem.keygenBatch(3),
      () => kem.generateKey(),
      () => kem.encapsulate(publicKey),
      () => open.encapsulate(),
      () => kem.encapsulateBatch([open, open]),
      () => dsa.keygen(),
      () => key.sign(bytes(1)),
      () => key.signMu(bytes(64)),
      () => dsa.signBatch([bytes(1)], key),
    ];
    for (const call of calls) throws(call, 'ERR_PQ_RANDOM');
    await rejects(kem.encapsulateBatchAsync(times(200, () => open)), 'ERR_PQ_RANDOM');
    expect(seen.requests).toEqual([]);
    await rejects(key.signStream([]), 'ERR_PQ_RANDOM');
  });

  test('the calls that need none still work', () => {
    expect(key.publicKey.verify(key.sign(bytes(1), DETERMINISTIC), bytes(1))).toBe(true);
  });
});

test('salts, file keys and randomBytes come from the same source, whose error is kept as the cause', async () => {
  const [key, { publicKey }] = [ml_dsa44.generateKey(), ml_kem768_x25519.generateKey()];
  const cause = new Error('no entropy');
  replaceRandom(() => {
    throw cause;
  });
  expect(throws(() => randomBytes(), 'ERR_PQ_RANDOM').cause).toBe(cause);
  throws(() => encrypt(bytes(1), [publicKey]), 'ERR_PQ_RANDOM', { message: 'age encrypt' });
  await rejects(encryptSecretKey(key, 'passphrase'), 'ERR_PQ_RANDOM');
});

describe("two clones of a machine, whose process's own generator repeats", () => {
  test.each([
    ['natively', {}],
    ['on WebAssembly beside the addon', { PQMAGIC_BACKEND: 'wasm' }],
    ...(process.platform === 'win32' ? [] : [['without the addon', { NODE_OPTIONS: '--no-addons' }]]),
  ])('share no key, salt or keystream %s', (_, env) => {
    expect(runProgram('cloned', [], env)).toMatchObject({ stdout: 'nothing repeats\n', status: 0 });
  });
});

test.runIf(process.platform !== 'win32')(
  "the device's bytes are mixed into just the range that the host has filled",
  () => {
    const length = 10_000;
    const buffer = new ArrayBuffer(length + 200);
    const host = vi.fn(() => true);
    expect(withDevice(host)(buffer, 100, length)).toBe(true);
    expect(host.mock.calls).toEqual([[buffer, 100, length]]);
    const all = Buffer.from(buffer);
    expect(Buffer.concat([all.subarray(0, 100), all.subarray(-100)])).toEqual(Buffer.alloc(200));
    expect(all.subarray(100, -100).includes(Buffer.alloc(16))).toBe(false);
    expect(withDevice(() => false)(buffer, 0, 32)).toBe(false);
  },
);

test("where the kernel is out of reach, the host's generator fills the longest range, and its failure is reported", async () => {
  vi.resetModules();
  (await import('../../lib/platform/node.ts')).platform.kernelRandom = undefined;
  const { randomBytes } = await import('../../lib/platform/random.ts');
  expect(Buffer.from(randomBytes('test', 65536)).includes(Buffer.alloc(16))).toBe(false);
  const failing = vi.spyOn(crypto, 'getRandomValues').mockImplementation(() => {
    throw new Error('no entropy');
  });
  expect(() => randomBytes('test', 32)).toThrow(expect.objectContaining({ code: 'ERR_PQ_RANDOM' }));
  failing.mockRestore();
});

test('the addon gives all the bytes that it was asked for, or fails', () => {
  const program = compileProgram('random');
  const linux = {
    interrupted: 'filled 0',
    absent: 'filled 0',
    broken: 'failed 4096',
    breaks: 'failed 3840',
    empty: 'failed 4096',
  };
  for (const [fault, outcome] of Object.entries({ short: 'filled 0', ...(process.platform === 'linux' && linux) })) {
    expect(`${fault}: ${execFileSync(program, [fault])}`).toBe(`${fault}: ${outcome}\n`);
  }
});
