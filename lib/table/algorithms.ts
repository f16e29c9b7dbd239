// The table of algorithms. It is data alone, so a program that bundles one algorithm can still name another's key.

import { type Family, HYBRID, ML_DSA, ML_KEM } from './families.ts';

export type KeyLengths = Readonly<Record<'seed' | 'publicKey' | 'secretKey', number>>;

interface Row<Lengths, Operation extends string> {
  readonly name: string;
  /** The name of its export. */
  readonly exported: string;
  readonly family: Family;
  /** Its place in the family's table in native/schemes/. */
  readonly row: number;
  readonly lengths: KeyLengths & Readonly<Lengths>;
  /** The bytes of randomness that one encapsulation or signature takes. */
  readonly randomness: number;
  /** Absent where no standard gives its keys a DER form. */
  readonly oid?: string;
  /** Roughly, in microseconds, for raw keys on AVX2. Async work is cut and shared out by it. */
  readonly cost: Readonly<Record<'keygen' | Operation, number>>;
}

export type KemAlgorithm = Row<{ cipherText: number; sharedSecret: number }, 'encapsulate' | 'decapsulate'>;

export interface DsaAlgorithm extends Row<{ signature: number }, 'sign' | 'verify'> {
  /** The shortest digest that keeps the set's strength: twice its security level, in bytes. */
  readonly shortestDigest: number;
  /** The length of the round-3 Dilithium secret key that the set replaced, which people bring by mistake. */
  readonly dilithium?: number;
}

export type Algorithm = KemAlgorithm | DsaAlgorithm;

// biome-ignore format: a table
export const ALGORITHMS: readonly Algorithm[] = [
  { name: 'ML-KEM-512', exported: 'ml_kem512', family: ML_KEM, row: 0, oid: '2.16.840.1.101.3.4.4.1',
    lengths: { seed: 64, publicKey: 800, secretKey: 1632, cipherText: 768, sharedSecret: 32 },
    randomness: 32, cost: { keygen: 6, encapsulate: 6, decapsulate: 7 } },
  { name: 'ML-KEM-768', exported: 'ml_kem768', family: ML_KEM, row: 1, oid: '2.16.840.1.101.3.4.4.2',
    lengths: { seed: 64, publicKey: 1184, secretKey: 2400, cipherText: 1088, sharedSecret: 32 },
    randomness: 32, cost: { keygen: 9, encapsulate: 9, decapsulate: 10 } },
  { name: 'ML-KEM-1024', exported: 'ml_kem1024', family: ML_KEM, row: 2, oid: '2.16.840.1.101.3.4.4.3',
    lengths: { seed: 64, publicKey: 1568, secretKey: 3168, cipherText: 1568, sharedSecret: 32 },
    randomness: 32, cost: { keygen: 12, encapsulate: 13, decapsulate: 14 } },

  { name: 'MLKEM768-X25519', exported: 'ml_kem768_x25519', family: HYBRID, row: 0, oid: '1.3.6.1.4.1.62253.25722',
    lengths: { seed: 32, publicKey: 1216, secretKey: 32, cipherText: 1120, sharedSecret: 32 },
    randomness: 64, cost: { keygen: 20, encapsulate: 52, decapsulate: 62 } },
  { name: 'MLKEM768-P256', exported: 'ml_kem768_p256', family: HYBRID, row: 1,
    lengths: { seed: 32, publicKey: 1249, secretKey: 32, cipherText: 1153, sharedSecret: 32 },
    randomness: 160, cost: { keygen: 25, encapsulate: 80, decapsulate: 90 } },
  { name: 'MLKEM1024-P384', exported: 'ml_kem1024_p384', family: HYBRID, row: 2,
    lengths: { seed: 32, publicKey: 1665, secretKey: 32, cipherText: 1665, sharedSecret: 32 },
    randomness: 80, cost: { keygen: 65, encapsulate: 265, decapsulate: 280 } },

  { name: 'ML-DSA-44', exported: 'ml_dsa44', family: ML_DSA, row: 0, oid: '2.16.840.1.101.3.4.3.17',
    lengths: { seed: 32, publicKey: 1312, secretKey: 2560, signature: 2420 },
    randomness: 32, shortestDigest: 32, dilithium: 2528, cost: { keygen: 20, sign: 65, verify: 17 } },
  { name: 'ML-DSA-65', exported: 'ml_dsa65', family: ML_DSA, row: 1, oid: '2.16.840.1.101.3.4.3.18',
    lengths: { seed: 32, publicKey: 1952, secretKey: 4032, signature: 3309 },
    randomness: 32, shortestDigest: 48, dilithium: 4000, cost: { keygen: 32, sign: 105, verify: 28 } },
  { name: 'ML-DSA-87', exported: 'ml_dsa87', family: ML_DSA, row: 2, oid: '2.16.840.1.101.3.4.3.19',
    lengths: { seed: 32, publicKey: 2592, secretKey: 4896, signature: 4627 },
    randomness: 32, shortestDigest: 64, dilithium: 4864, cost: { keygen: 50, sign: 125, verify: 45 } },
];

export const findAlgorithm = (name: string): Algorithm | undefined => ALGORITHMS.find((each) => each.name === name);

/** For a name that the table is known to have. */
export const algorithmNamed = <Kind extends Algorithm = Algorithm>(name: string): Kind => findAlgorithm(name) as Kind;

export const isDsa = (algorithm: Algorithm): algorithm is DsaAlgorithm => algorithm.family.purpose === 'signing';
