// Key files whose algorithm is not known beforehand, and encrypted ones.

import { describe, PqError } from '../checks/errors.ts';
import { backends } from '../engine/backends.ts';
import { decodeKey, decryptKey, encryptKey, type KeyParts } from '../keys/key-files.ts';
import { describeKey, materialOf, partsOf } from '../keys/key-object.ts';
import { importParts } from '../keys/material.ts';
import { SigningKey, VerifyingKey } from './dsa-keys.ts';
import { DecapsulationKey, EncapsulationKey } from './kem.ts';
import type * as api from './scheme-types.ts';
import { dsaSpec, kemSpec } from './specs.ts';
import { DSA_LENGTHS, type DsaName, type KemName } from './table.ts';

function keyOf(call: string, parts: KeyParts) {
  if (parts.algorithm in DSA_LENGTHS) {
    const material = importParts(backends.chosen(), call, dsaSpec(parts.algorithm as DsaName), parts);
    return material.secret ? new SigningKey(material) : new VerifyingKey(material);
  }
  const material = importParts(backends.chosen(), call, kemSpec(parts.algorithm as KemName), parts);
  return material.secret ? new DecapsulationKey(material) : new EncapsulationKey(material);
}

/** For a key whose algorithm and kind are not known beforehand. */
export function importKey(
  source: api.Encoded,
): api.EncapsulationKey | api.DecapsulationKey | api.VerifyingKey | api.SigningKey {
  return keyOf('importKey', decodeKey('importKey', source));
}

/** Reads encrypted PKCS#8, as OpenSSL writes it. */
export async function decryptSecretKey(
  source: Exclude<api.Encoded, { jwk: api.Jwk }>,
  passphrase: string | Uint8Array,
): Promise<api.DecapsulationKey | api.SigningKey> {
  const call = 'decryptSecretKey';
  return keyOf(call, await decryptKey(call, source, passphrase)) as DecapsulationKey | SigningKey;
}

/** Writes encrypted PKCS#8 as PEM, which OpenSSL reads. */
export async function encryptSecretKey(
  key: api.DecapsulationKey | api.SigningKey,
  passphrase: string | Uint8Array,
): Promise<string> {
  const call = 'encryptSecretKey';
  const material = materialOf(key);
  if (!material) throw new PqError('ERR_PQ_TYPE', `${call}: key must be a key object, got ${describe(key)}.`);
  if (!material.secret) {
    throw new PqError(
      'ERR_PQ_ALGORITHM',
      `${call}: key must be a secret key, got ${describeKey(material.spec.name, false)}.`,
    );
  }
  return encryptKey(call, partsOf(call, material), passphrase);
}
