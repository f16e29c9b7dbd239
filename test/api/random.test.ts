import { execFileSync } from 'node:child_process';
import { describe, expect, test, vi } from 'vitest';
import { withBackend } from '../../lib/index.ts';
import { compileProgram } from './program.ts';
import { BACKENDS, bytes, DETERMINISTIC, rejects, throws, times } from './table.ts';
import { watched } from './watched.ts';

describe.each(BACKENDS)('on %s, when the random source fails', (backend) => {
  const { seen, ml_kem512: kem, ml_dsa44: dsa } = watched(backend, { random: () => false });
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

test('WebAssembly reports a getRandomValues that throws', () => {
  const failing = vi.spyOn(crypto, 'getRandomValues').mockImplementation(() => {
    throw new Error('no entropy');
  });
  throws(() => withBackend('wasm').ml_kem512.keygen(), 'ERR_PQ_RANDOM');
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
