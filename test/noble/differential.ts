// Seeded calls to make on an algorithm of ours and on noble's, and the comparison of what comes of them.
import { createHash } from 'node:crypto';
import { isDeepStrictEqual } from 'node:util';
import { sha512 } from '@noble/hashes/sha2.js';

/** The SLH-DSA set that noble signs with soonest. The others take it up to seconds. */
export const SAMPLE = 'slh_dsa_sha2_128f';

/** Gives bytes that depend only on `seed` and on how many draws came before. */
export function seeded(seed) {
  let draws = 0;
  return (length) =>
    new Uint8Array(createHash('shake256', { outputLength: length }).update(`${seed} ${draws++}`).digest());
}

export function flipped(bytes, index) {
  const copy = bytes.slice();
  copy[(index + bytes.length) % bytes.length] ^= 1;
  return copy;
}

export const THROWS = 'throws';

export function outcome(call, subject) {
  try {
    return call(subject);
  } catch {
    return THROWS;
  }
}

/** The titles of the calls whose outcomes differ. */
export const disagreements = (calls, ours, theirs) =>
  Object.keys(calls).filter((title) => !isDeepStrictEqual(outcome(calls[title], ours), outcome(calls[title], theirs)));

function kemCalls(noble, { publicKey, secretKey }, draw) {
  const randomness = draw(noble.lengths.msgRand);
  // Noble 0.5.2's X-Wing zeroes the public key that it is given, so each call gets a copy.
  const { cipherText } = noble.encapsulate(publicKey.slice(), randomness);
  const spoiled = flipped(cipherText, draw(1)[0]);
  return {
    encapsulate: (kem) => kem.encapsulate(publicKey.slice(), randomness),
    decapsulate: (kem) => kem.decapsulate(cipherText, secretKey),
    'implicit rejection': (kem) => kem.decapsulate(spoiled, secretKey),
    'fresh encapsulation': (kem) => {
      const fresh = kem.encapsulate(Buffer.from(publicKey));
      return isDeepStrictEqual(noble.decapsulate(fresh.cipherText, secretKey), fresh.sharedSecret);
    },
  };
}

function signerCalls(noble, { publicKey, secretKey }, draw) {
  const [message, context] = [draw(1 + draw(1)[0]), draw(draw(1)[0])];
  const extraEntropy = draw(noble.lengths.signRand);
  /** The signature, and the answers for it on its own message and on another. */
  const round = (signer, signed, signOptions, verifyOptions?) => {
    // Noble 0.5 zeroes a mu that it signs.
    const signature = signer.sign(signed.slice(), secretKey, signOptions);
    const answers = [signed, flipped(signed, 0)].map((each) =>
      signer.verify(signature, each, publicKey, verifyOptions),
    );
    return { signature, answers };
  };
  const mu = draw(64);
  return {
    deterministic: (signer) => round(signer, message, { extraEntropy: false }),
    'with a context': (signer) => round(signer, message, { context, extraEntropy }, { context }),
    prehash: (signer) => round(signer.prehash(sha512), message, { context, extraEntropy }, { context }),
    internal: (signer) => round(signer.internal, message, { extraEntropy }),
    ...(noble.info.type === 'ml-dsa' && {
      'external mu': (signer) => round(signer.internal, mu, { extraEntropy, externalMu: true }, { externalMu: true }),
      'fresh signature': (signer) => noble.verify(signer.sign(message, secretKey), message, publicKey),
    }),
  };
}

/** Calls that every covered version of noble accepts. */
export function goodCalls(noble, seed) {
  const draw = seeded(seed);
  const keySeed = draw(noble.lengths.seed);
  const pair = noble.keygen(keySeed);
  const calls = {
    lengths: (subject) => subject.lengths,
    keygen: (subject) => subject.keygen(keySeed),
    getPublicKey: (subject) => subject.getPublicKey(pair.secretKey),
    ...(noble.sign ? signerCalls : kemCalls)(noble, pair, draw),
  };
  // Two refusals are no agreement here, so a throw comes out as a value that equals no other.
  const mustWork = (call) => (subject) => {
    const result = outcome(call, subject);
    return result === THROWS ? Symbol() : result;
  };
  return Object.fromEntries(Object.entries(calls).map(([title, call]) => [`${seed}: ${title}`, mustWork(call)]));
}
