// HPKE's base mode for one message, with HKDF-SHA256 and ChaCha20-Poly1305. The names are those of RFC 9180.

import { concat, EMPTY, outOfHeap } from '../checks/bytes.ts';
import type { Bytes } from '../checks/value-types.ts';
import { characterCodes } from '../encoding/base64.ts';
import type { DecapsulationKey, EncapsulationKey } from '../keys/key-types.ts';
import { expand, extract, KEY_BYTES, NONCE_BYTES, primitives } from '../symmetric/primitives.ts';

/** From draft-ietf-hpke-pq. */
const KEM_IDS: Record<string, number> = {
  'ML-KEM-512': 0x0040,
  'ML-KEM-768': 0x0041,
  'ML-KEM-1024': 0x0042,
  'MLKEM768-P256': 0x0050,
  'MLKEM1024-P384': 0x0051,
  'MLKEM768-X25519': 0x647a,
};
const KDF_ID = 1;
const AEAD_ID = 3;
const MODE_BASE = 0;

const u16 = (value: number) => String.fromCharCode(value >> 8, value & 0xff);

/** Section 5.1's KeySchedule, with no pre-shared key. It lends the key and nonce to `use`, and wipes every secret. */
function keySchedule<Result>(
  kem: string,
  fromKem: Uint8Array,
  info: Uint8Array,
  use: (key: Uint8Array, baseNonce: Uint8Array) => Result,
): Result {
  const sharedSecret = outOfHeap(fromKem);
  const suiteId = `HPKE${u16(KEM_IDS[kem])}${u16(KDF_ID)}${u16(AEAD_ID)}`;
  const labeledExtract = (salt: Uint8Array, label: string, ikm: Uint8Array) =>
    extract(salt, concat([characterCodes(`HPKE-v1${suiteId}${label}`), ikm]));
  const labeledExpand = (prk: Uint8Array, label: string, info: Uint8Array, length: number) =>
    expand(prk, concat([characterCodes(`${u16(length)}HPKE-v1${suiteId}${label}`), info]));

  const pskIdHash = labeledExtract(EMPTY, 'psk_id_hash', EMPTY);
  const infoHash = labeledExtract(EMPTY, 'info_hash', info);
  const context = concat([[MODE_BASE], pskIdHash, infoHash]);
  const secret = labeledExtract(sharedSecret, 'secret', EMPTY);
  const key = labeledExpand(secret, 'key', context, KEY_BYTES);
  const baseNonce = labeledExpand(secret, 'base_nonce', context, NONCE_BYTES);
  try {
    return use(key, baseNonce.subarray(0, NONCE_BYTES));
  } finally {
    for (const each of [sharedSecret, secret, key, baseNonce]) each.fill(0);
  }
}

/** Section 6.1's SealBase. `ct` comes in parts. */
export function sealBase(
  pkR: EncapsulationKey,
  info: Uint8Array,
  aad: Uint8Array,
  pt: Uint8Array,
): { enc: Bytes; ct: Bytes[] } {
  const { cipherText: enc, sharedSecret } = pkR.encapsulate();
  const ct = keySchedule(pkR.algorithm, sharedSecret, info, (key, nonce) => primitives().seal(key, nonce, pt, aad));
  return { enc, ct };
}

/** Section 6.1's OpenBase. Undefined unless `ct` is authentic. It throws ERR_PQ_KEY for an `enc` with a bad point. */
export function openBase(
  enc: Uint8Array,
  skR: DecapsulationKey,
  info: Uint8Array,
  aad: Uint8Array,
  ct: Uint8Array,
): Bytes | undefined {
  return keySchedule(skR.algorithm, skR.decapsulate(enc), info, (key, nonce) => primitives().open(key, nonce, ct, aad));
}
