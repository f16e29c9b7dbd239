// Making, importing and exporting keys.

import { copyOf, isBytes, outOfHeap } from '../checks/bytes.ts';
import type { Algorithm } from '../keys/family.ts';
import { own } from '../keys/key-object.ts';
import { generateAsync, importPartsAsync } from '../keys/key-state.ts';
import type { AnyKey, DecapsulationKey, Jwk, SigningKey } from '../keys/key-types.ts';
import { labelOf } from '../keys/pkix.ts';
import { readSource } from '../schemes/key-calls.ts';
import { keyObjectOf } from '../schemes/key-objects.ts';
import { isDsa, type Row } from '../table/algorithms.ts';
import { loadAlgorithm } from './families.ts';
import { fail, failingAs, type KeyFormat, toBytes, toStrings } from './idl.ts';
import { checkUsages, createKey, isPrivate, type KeyRights, USAGES_OF } from './key.ts';
import type { CryptoKey, CryptoKeyPair, KeyUsage } from './types.ts';

function allowedUsages(row: Row, secret: boolean): KeyUsage[] {
  if (isDsa(row)) return secret ? USAGES_OF.signing : USAGES_OF.verifying;
  return secret ? USAGES_OF.decapsulation : USAGES_OF.encapsulation;
}

/** The raw format of a private key, which is the one that its files hold. */
const rawFormatOf = ({ family }: Algorithm) => (family.storage.part === 'seed' ? 'raw-seed' : 'raw-private');

/** The formats of a private or a public key. */
function formatsOf(algorithm: Algorithm, secret: boolean): KeyFormat[] {
  const formats: KeyFormat[] = secret ? ['jwk', rawFormatOf(algorithm), 'pkcs8'] : ['jwk', 'raw-public', 'spki'];
  return algorithm.family.derInWebCrypto ? formats : formats.slice(0, 2);
}

export async function generateKey(row: Row, extractable: boolean, usages: KeyUsage[]): Promise<CryptoKeyPair> {
  checkUsages(row.name, usages, [...allowedUsages(row, true), ...allowedUsages(row, false)]);
  const algorithm = await loadAlgorithm(row);
  const state = await failingAs('OperationError', () => generateAsync(`${row.name} generateKey`, algorithm));
  const object = keyObjectOf(state) as DecapsulationKey | SigningKey;
  const share = ({ kind }: AnyKey) => usages.filter((usage) => USAGES_OF[kind].includes(usage));
  const privateKey = createKey(object, extractable, share(object));
  return { publicKey: createKey(object.publicKey, true, share(object.publicKey)), privateKey };
}

export function getPublicKey({ object }: KeyRights, usages: KeyUsage[]): CryptoKey {
  if (!isPrivate(object)) fail('InvalidAccessError', 'getPublicKey takes a private key.');
  checkUsages(object.algorithm, usages, USAGES_OF[object.publicKey.kind]);
  return createKey(object.publicKey, true, usages);
}

function toJwk(data: unknown): Jwk {
  if (data !== undefined && typeof data !== 'object') throw new TypeError('A JWK must be an object.');
  const { alg, ext, key_ops, kty, priv, pub, use } = Object(data);
  const text = (value: unknown) => (value === undefined ? undefined : `${value}`);
  return {
    kty: text(kty),
    alg: text(alg),
    pub: text(pub),
    priv: text(priv),
    use: text(use),
    ext: ext === undefined || Boolean(ext),
    key_ops: key_ops === undefined ? undefined : toStrings('key_ops', key_ops),
  };
}

/** A JWK may restrict what its key is used for. */
function checkRestrictions(row: Row, { use, key_ops, ext }: Jwk, extractable: boolean, usages: KeyUsage[]): void {
  const purpose = isDsa(row) ? 'sig' : 'enc';
  if (usages.length > 0 && (use ?? purpose) !== purpose) fail('DataError', `The JWK's "use" must be "${purpose}".`);
  if (key_ops && (new Set(key_ops).size < key_ops.length || usages.some((usage) => !key_ops.includes(usage)))) {
    fail('DataError', `The JWK's "key_ops" must list each usage, once.`);
  }
  if (extractable && !ext) fail('DataError', `The JWK's "ext" forbids an extractable key.`);
}

async function importObject(
  algorithm: Algorithm,
  format: KeyFormat,
  secret: boolean,
  data: Uint8Array | Jwk,
): Promise<AnyKey> {
  const call = `${algorithm.name} importKey`;
  const member = { jwk: 'jwk', 'raw-seed': 'seed', spki: 'der', pkcs8: 'der' }[format as string];
  const parts = readSource(call, algorithm, secret ? 'secret' : 'public', member ? { [member]: data } : data);
  if (format === 'spki' && labelOf(data as Uint8Array) !== 'PUBLIC KEY')
    fail('DataError', 'This is a certificate, not an SPKI key.');
  const state = await importPartsAsync(call, algorithm, parts);
  if (secret && !state.parts.seed) {
    state.destroy();
    fail('NotSupportedError', 'WebCrypto takes only a PKCS#8 key that has its seed.');
  }
  return keyObjectOf(state);
}

/** It copies `keyData` before it first waits. */
export async function importKey(
  row: Row,
  format: KeyFormat,
  keyData: unknown,
  extractable: boolean,
  usages: KeyUsage[],
): Promise<CryptoKey> {
  const jwk = format === 'jwk' ? toJwk(keyData) : undefined;
  const data = jwk ?? copyOf(toBytes('keyData', keyData));
  try {
    const algorithm = await loadAlgorithm(row);
    const secret = jwk ? jwk.priv !== undefined : format === rawFormatOf(algorithm) || format === 'pkcs8';
    if (!formatsOf(algorithm, secret).includes(format))
      fail('NotSupportedError', `${row.name} has no ${format} format.`);
    checkUsages(row.name, usages, allowedUsages(row, secret));
    if (jwk) checkRestrictions(row, jwk, extractable, usages);
    const object = await failingAs('DataError', () => importObject(algorithm, format, secret, data));
    return createKey(object, extractable, usages);
  } finally {
    if (isBytes(data)) data.fill(0);
  }
}

export function exportKey(format: KeyFormat, { object, extractable, usages }: KeyRights): ArrayBuffer | Jwk {
  if (!extractable) fail('InvalidAccessError', 'The key is not extractable.');
  const secret = isPrivate(object);
  const { algorithm } = own(object, 'exportKey');
  if (!formatsOf(algorithm, secret).includes(format)) {
    const der = algorithm.family.derInWebCrypto && (format === 'spki' || format === 'pkcs8');
    fail(der ? 'InvalidAccessError' : 'NotSupportedError', `This ${object.algorithm} key has no ${format} format.`);
  }
  if (format === 'jwk') return { key_ops: [...usages], ext: true, ...object.export('jwk') };
  if (format === 'spki' || format === 'pkcs8') return object.export('der').buffer;
  return outOfHeap(secret && format === 'raw-seed' ? object.exportSeed() : object.export('raw')).buffer;
}
