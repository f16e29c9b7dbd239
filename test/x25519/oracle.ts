// X25519 from node:crypto, and seeded bytes to try it on.
import { createHash, createPrivateKey, createPublicKey, diffieHellman } from 'node:crypto';
import { encode } from './points.ts';

export const BASE_POINT = encode(9n);

export const seeded = (label: string, length = 32) =>
  new Uint8Array(createHash('shake256', { outputLength: length }).update(label).digest());

/** Throws where the result is all zeros. */
function derive(scalar: Uint8Array, point: Uint8Array) {
  const der = (prefix: string, key: Uint8Array) => Buffer.concat([Buffer.from(prefix, 'hex'), key]);
  const privateKey = createPrivateKey({
    key: der('302e020100300506032b656e04220420', scalar),
    format: 'der',
    type: 'pkcs8',
  });
  const publicKey = createPublicKey({ key: der('302a300506032b656e032100', point), format: 'der', type: 'spki' });
  return new Uint8Array(diffieHellman({ privateKey, publicKey }));
}

const known = new Map<string, Uint8Array>();

/** Remembers its answers: each back end asks the same questions, and Node 20 takes a millisecond to read a key. */
export function x25519(scalar: Uint8Array, point: Uint8Array) {
  const question = Buffer.concat([scalar, point]).toString('hex');
  if (!known.has(question)) known.set(question, derive(scalar, point));
  return known.get(question);
}
