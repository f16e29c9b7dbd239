// The byte lengths of each parameter set.

export const KEM_LENGTHS = {
  'ML-KEM-512': { seed: 64, publicKey: 800, secretKey: 1632, cipherText: 768, sharedSecret: 32 },
  'ML-KEM-768': { seed: 64, publicKey: 1184, secretKey: 2400, cipherText: 1088, sharedSecret: 32 },
  'ML-KEM-1024': { seed: 64, publicKey: 1568, secretKey: 3168, cipherText: 1568, sharedSecret: 32 },
  'MLKEM768-X25519': { seed: 32, publicKey: 1216, secretKey: 32, cipherText: 1120, sharedSecret: 32 },
} as const;

export const DSA_LENGTHS = {
  'ML-DSA-44': { seed: 32, publicKey: 1312, secretKey: 2560, signature: 2420 },
  'ML-DSA-65': { seed: 32, publicKey: 1952, secretKey: 4032, signature: 3309 },
  'ML-DSA-87': { seed: 32, publicKey: 2592, secretKey: 4896, signature: 4627 },
} as const;

export type KemName = keyof typeof KEM_LENGTHS;
export type DsaName = keyof typeof DSA_LENGTHS;
export type AlgorithmName = KemName | DsaName;

/** The secret keys of round-3 Dilithium, which nothing can convert, by the set that took their place. */
export const DILITHIUM_LENGTHS: Partial<Record<AlgorithmName, number>> = {
  'ML-DSA-44': 2528,
  'ML-DSA-65': 4000,
  'ML-DSA-87': 4864,
};

/** The randomness of one encapsulation. */
export function randomnessLength(name: KemName): number {
  return name === 'MLKEM768-X25519' ? 64 : 32;
}
