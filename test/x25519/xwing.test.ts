// X-Wing on each back end, against its definition over node:crypto's X25519 and noble's ML-KEM.
import { createHash } from 'node:crypto';
import { ml_kem768 } from '@noble/post-quantum/ml-kem.js';
import { describe, expect, test } from 'vitest';
import { backend, withBackend } from '../../lib/index.ts';
import { BASE_POINT, seeded, x25519 } from './oracle.ts';
import { LOW_ORDER_POINTS, UNUSUAL_POINTS, withPoint } from './points.ts';

const join = (...parts: Uint8Array[]) => new Uint8Array(Buffer.concat(parts));
const combine = (...parts: Uint8Array[]) =>
  new Uint8Array(
    createHash('sha3-256')
      .update(join(...parts))
      .update('\\.//^\\')
      .digest(),
  );

function expand(seed: Uint8Array) {
  const seeds = createHash('shake256', { outputLength: 96 }).update(seed).digest();
  const { publicKey, secretKey } = ml_kem768.keygen(seeds.subarray(0, 64));
  const scalar = seeds.subarray(64);
  return { publicKey: join(publicKey, x25519(scalar, BASE_POINT)), secretKey, scalar };
}

function encapsulate(publicKey: Uint8Array, randomness: Uint8Array) {
  const { cipherText, sharedSecret } = ml_kem768.encapsulate(publicKey.slice(0, -32), randomness.slice(0, 32));
  const [point, scalar] = [publicKey.slice(-32), randomness.slice(32)];
  const ephemeral = x25519(scalar, BASE_POINT);
  return {
    cipherText: join(cipherText, ephemeral),
    sharedSecret: combine(sharedSecret, x25519(scalar, point), ephemeral, point),
  };
}

function decapsulate(cipherText: Uint8Array, seed: Uint8Array) {
  const { publicKey, secretKey, scalar } = expand(seed);
  const ephemeral = cipherText.slice(-32);
  const secret = ml_kem768.decapsulate(cipherText.slice(0, -32), secretKey);
  return combine(secret, x25519(scalar, ephemeral), ephemeral, publicKey.slice(-32));
}

const seed = seeded('seed');
const randomness = seeded('randomness', 64);
const { publicKey } = expand(seed);
const { cipherText, sharedSecret } = encapsulate(publicKey, randomness);
const points = [...UNUSUAL_POINTS, ...Array.from({ length: 30 }, (_, n) => seeded(`point ${n}`))];

describe.each(backend().available)('X-Wing on %s', (name) => {
  const kem = withBackend(name).ml_kem768_x25519;
  const key = kem.importSecretKey(seed);

  test('encapsulates to random and non-canonical points, hashing each as it was written', () => {
    for (const other of points.map((point) => withPoint(publicKey, point))) {
      const expected = encapsulate(other, randomness);
      expect(kem.encapsulate(other, randomness)).toEqual(expected);
      expect(kem.importPublicKey(other).encapsulate({ randomness })).toEqual(expected);
    }
  });

  test('decapsulates random and non-canonical points, singly and in groups that share an inversion', () => {
    const texts = points.map((point) => withPoint(cipherText, point));
    const expected = texts.map((text) => decapsulate(text, seed));
    expect(texts.map((text) => kem.decapsulate(text, seed))).toEqual(expected);
    expect(kem.decapsulateBatch(texts, seed)).toEqual(expected);
    expect(kem.decapsulateBatch(texts, key)).toEqual(expected);
  });

  test('keeps each item of a batch to its own key, raw or prepared', () => {
    const pairs = kem.keygenBatch(11);
    expect(pairs.map((pair) => pair.publicKey)).toEqual(pairs.map((pair) => expand(pair.secretKey).publicKey));
    const sent = kem.encapsulateBatch(
      pairs.map((pair, i) => (i % 3 ? pair.publicKey : kem.importPublicKey(pair.publicKey))),
    );
    expect(sent.map((one) => one.sharedSecret)).toEqual(
      sent.map((one, i) => decapsulate(one.cipherText, pairs[i].seed)),
    );
  });

  test('rejects a tampered ML-KEM ciphertext implicitly', () => {
    const tampered = cipherText.map((byte, i) => (i === 1087 ? byte ^ 1 : byte));
    expect(key.decapsulate(tampered)).toEqual(decapsulate(tampered, seed));
  });

  test('refuses each low-order point, names its item in a batch, and then still works', () => {
    const refusal = (index?: number) => expect.objectContaining({ code: 'ERR_PQ_KEY', ...(index && { index }) });
    for (const point of LOW_ORDER_POINTS) {
      const [badKey, badText] = [withPoint(publicKey, point), withPoint(cipherText, point)];
      expect(() => kem.encapsulate(badKey)).toThrow(refusal());
      expect(() => kem.importPublicKey(badKey)).toThrow(refusal());
      expect(() => kem.decapsulate(badText, seed)).toThrow(refusal());
      expect(() => key.decapsulate(badText)).toThrow(refusal());
      expect(() => kem.encapsulateBatch([publicKey, badKey])).toThrow(refusal(1));
      expect(() => kem.decapsulateBatch([...Array(9).fill(cipherText), badText], key)).toThrow(refusal(9));
    }
    expect(key.decapsulate(cipherText)).toEqual(sharedSecret);
  });

  test('refuses an unreduced ML-KEM key, and names its item', () => {
    const unreduced = Uint8Array.from(publicKey).fill(0xff, 0, 2);
    expect(() => kem.encapsulateBatch([publicKey, publicKey, unreduced])).toThrow(
      expect.objectContaining({ code: 'ERR_PQ_KEY', index: 2 }),
    );
  });
});
