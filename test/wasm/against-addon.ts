// A program for without-avx.test.ts: each operation on WebAssembly and on the addon, which must agree.
import { deepStrictEqual } from 'node:assert';
import { withBackend } from '../../lib/index.ts';
import { ALGORITHMS } from '../../lib/table/algorithms.ts';

/** In microseconds. A slower set has the code of a quicker one. */
const SLOWEST = 20_000;

const bytes = (length: number) => Uint8Array.from({ length }, (_, i) => 7 * i + length);

function answers(scheme, randomness: number) {
  const { publicKey, secretKey } = scheme.keygen(bytes(scheme.lengths.seed));
  if (scheme.sign) {
    const signature = scheme.sign(bytes(300), secretKey, { extraEntropy: bytes(randomness) });
    return [publicKey, secretKey, signature, scheme.verify(signature, bytes(300), publicKey)];
  }
  const sent = scheme.encapsulate(publicKey, bytes(randomness));
  return [publicKey, secretKey, sent, scheme.decapsulate(sent.cipherText, secretKey)];
}

const rows = ALGORITHMS.filter(({ cost }) => Math.max(...Object.values(cost)) < SLOWEST);
for (const { exported, randomness } of rows) {
  const [wasm, addon] = ['wasm', 'portable'].map((name) => answers(withBackend(name)[exported], randomness));
  deepStrictEqual(wasm, addon, exported);
}
console.log(`${rows.length} algorithms agree`);
