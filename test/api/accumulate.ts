// Folds many seeded operations into one digest. It takes pqmagic's algorithms and noble's alike.
// `npx tsx test/api/accumulate.ts` prints noble's digests, which raw.test.ts pins.
import { createHash } from 'node:crypto';

const ROUNDS = 100;

function accumulate(round: (draw: (length: number) => Uint8Array, index: number) => Uint8Array[]) {
  const digest = createHash('sha256');
  let counter = 0;
  const draw = (length) =>
    createHash('shake128', { outputLength: length + 1 })
      .update(String(counter++))
      .digest()
      .subarray(1);
  for (let index = 0; index < ROUNDS; index++) for (const output of round(draw, index)) digest.update(output);
  return digest.digest('hex');
}

export const accumulateKem = (kem, randomness) =>
  accumulate((draw) => {
    const { publicKey, secretKey } = kem.keygen(draw(kem.lengths.seed));
    const { cipherText, sharedSecret } = kem.encapsulate(publicKey, draw(randomness));
    const noise = draw(cipherText.length);
    // A NIST curve would refuse a random point.
    const point = { 1153: 65, 1665: 97 }[cipherText.length];
    if (point) noise.set(cipherText.subarray(-point), noise.length - point);
    const rejected = kem.decapsulate(noise, secretKey);
    return [publicKey, secretKey, cipherText, sharedSecret, kem.decapsulate(cipherText, secretKey), rejected];
  });

export const accumulateDsa = (dsa) =>
  accumulate((draw, index) => {
    const { publicKey, secretKey } = dsa.keygen(draw(32));
    const [message, context] = [draw(7 * index), draw((5 * index) % 256)];
    const signature = dsa.sign(message, secretKey, { context, extraEntropy: index % 2 === 0 && draw(32) });
    return [publicKey, secretKey, signature, Uint8Array.of(+dsa.verify(signature, message, publicKey, { context }))];
  });

if (process.argv[1]?.endsWith('accumulate.ts')) {
  const kems = await import('@noble/post-quantum/ml-kem.js');
  const dsas = await import('@noble/post-quantum/ml-dsa.js');
  const hybrids = await import('@noble/post-quantum/hybrid.js');
  for (const set of ['ml_kem512', 'ml_kem768', 'ml_kem1024']) console.log(`${set}: '${accumulateKem(kems[set], 32)}',`);
  for (const [set, randomness] of Object.entries({ ml_kem768_x25519: 64, ml_kem768_p256: 160, ml_kem1024_p384: 80 }))
    console.log(`${set}: '${accumulateKem(hybrids[set], randomness)}',`);
  for (const set of ['ml_dsa44', 'ml_dsa65', 'ml_dsa87']) console.log(`${set}: '${accumulateDsa(dsas[set])}',`);
}
