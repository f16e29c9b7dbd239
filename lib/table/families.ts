// What the algorithms of each family share, as data. A family's code is in schemes/.

export interface Family {
  readonly name: string;
  /** Its pq_family_id in native/pqmagic.h. */
  readonly id: number;
  readonly purpose: 'encapsulation' | 'signing';
  /** What PKCS#8 holds of a secret key: a tagged choice of the seed, the expanded key or both; or one, bare. */
  readonly stored: 'choice' | 'seed' | 'secretKey';
  /** Whether signing reads the message twice, so that a stream must be one that can be opened again. */
  readonly readsTwice?: boolean;
  /** Whether WebCrypto gives its keys the formats `spki` and `pkcs8`. */
  readonly derInWebCrypto: boolean;
  /** Whether its portable C measures faster than its WebAssembly: docs/platforms.md has the figures. */
  readonly portableBeatsWasm?: boolean;
}

export const ML_KEM: Family = {
  name: 'ML-KEM',
  id: 0,
  purpose: 'encapsulation',
  stored: 'choice',
  derInWebCrypto: true,
};
export const ML_DSA: Family = {
  name: 'ML-DSA',
  id: 1,
  purpose: 'signing',
  stored: 'choice',
  derInWebCrypto: true,
};
export const HYBRID: Family = {
  name: 'hybrid',
  id: 2,
  purpose: 'encapsulation',
  stored: 'seed',
  derInWebCrypto: false,
  portableBeatsWasm: true,
};
/** Its secret key is its seed followed by a root, and ends with its public key. */
export const SLH_DSA: Family = {
  name: 'SLH-DSA',
  id: 3,
  purpose: 'signing',
  stored: 'secretKey',
  readsTwice: true,
  derInWebCrypto: true,
};
