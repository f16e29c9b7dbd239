// Making, importing and exporting keys.

import { PIECE_COST } from '../engine/scheduler.ts';
import type { Dsa, Jwk, Kem } from '../index.ts';
import { labelOf } from '../keys/pkix.ts';
import { createAlgorithms } from '../schemes/every-family.ts';
import { algorithmNamed } from '../table/algorithms.ts';
import { fail, failingAs, type KeyFormat, rethrowAs, toBytes, toStrings } from './idl.ts';
import { checkUsages, createKey, isPrivate, type KeyObject, type KeyState, USAGES_OF } from './key.ts';
import type { CryptoKey, CryptoKeyPair, KeyUsage } from './types.ts';

export type Scheme = Kem | Dsa;

export const SCHEMES: Scheme[] = Object.values(createAlgorithms());

export const isDsa = (scheme: Scheme): scheme is Dsa => 'sign' in scheme;

function allowedUsages(scheme: Scheme, secret: boolean): KeyUsage[] {
  if (isDsa(scheme)) return secret ? USAGES_OF.signing : USAGES_OF.verifying;
  return secret ? USAGES_OF.decapsulation : USAGES_OF.encapsulation;
}

const hasDer = (name: string) => algorithmNamed(name).family.derInWebCrypto;

/** The raw format of a private key, which is the one that its files hold. */
const rawFormatOf = (name: string) => (algorithmNamed(name).family.stored === 'secretKey' ? 'raw-private' : 'raw-seed');

/** The formats of a private or a public key. */
function formatsOf(name: string, secret: boolean): KeyFormat[] {
  const formats: KeyFormat[] = secret ? ['jwk', rawFormatOf(name), 'pkcs8'] : ['jwk', 'raw-public', 'spki'];
  return hasDer(name) ? formats : formats.slice(0, 2);
}

export async function generateKey(scheme: Scheme, extractable: boolean, usages: KeyUsage[]): Promise<CryptoKeyPair> {
  checkUsages(scheme.name, usages, [...allowedUsages(scheme, true), ...allowedUsages(scheme, false)]);
  const object =
    isDsa(scheme) && algorithmNamed(scheme.name).cost.keygen > PIECE_COST
      ? await scheme.generateKeyAsync().catch((error) => rethrowAs('OperationError', error))
      : failingAs('OperationError', () => scheme.generateKey());
  const share = ({ kind }: KeyObject) => usages.filter((usage) => USAGES_OF[kind].includes(usage));
  const privateKey = createKey(object, extractable, share(object));
  return { publicKey: createKey(object.publicKey, true, share(object.publicKey)), privateKey };
}

export function getPublicKey({ object }: KeyState, usages: KeyUsage[]): CryptoKey {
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
function checkRestrictions(scheme: Scheme, { use, key_ops, ext }: Jwk, extractable: boolean, usages: KeyUsage[]): void {
  const purpose = isDsa(scheme) ? 'sig' : 'enc';
  if (usages.length > 0 && (use ?? purpose) !== purpose) fail('DataError', `The JWK's "use" must be "${purpose}".`);
  if (key_ops && (new Set(key_ops).size < key_ops.length || usages.some((usage) => !key_ops.includes(usage)))) {
    fail('DataError', `The JWK's "key_ops" must list each usage, once.`);
  }
  if (extractable && !ext) fail('DataError', `The JWK's "ext" forbids an extractable key.`);
}

function importObject(scheme: Scheme, format: KeyFormat, secret: boolean, data: Uint8Array | Jwk): KeyObject {
  if (!(data instanceof Uint8Array))
    return secret ? scheme.importSecretKey({ jwk: data }) : scheme.importPublicKey({ jwk: data });
  if (format === 'raw-seed') return scheme.importSecretKey({ seed: data });
  if (format === 'raw-private') return scheme.importSecretKey(data);
  if (format === 'raw-public') return scheme.importPublicKey(data);
  if (format === 'spki') {
    const object = scheme.importPublicKey({ der: data });
    return labelOf(data) === 'PUBLIC KEY' ? object : fail('DataError', 'This is a certificate, not an SPKI key.');
  }
  const object = scheme.importSecretKey({ der: data });
  try {
    object.exportSeed().fill(0);
    return object;
  } catch {
    object.destroy();
    return fail('NotSupportedError', 'WebCrypto takes only a PKCS#8 key that has its seed.');
  }
}

export function importKey(
  scheme: Scheme,
  format: KeyFormat,
  keyData: unknown,
  extractable: boolean,
  usages: KeyUsage[],
): CryptoKey {
  const jwk = format === 'jwk' ? toJwk(keyData) : undefined;
  const data = jwk ?? toBytes('keyData', keyData);
  const secret = jwk ? jwk.priv !== undefined : format === rawFormatOf(scheme.name) || format === 'pkcs8';
  if (!formatsOf(scheme.name, secret).includes(format))
    fail('NotSupportedError', `${scheme.name} has no ${format} format.`);
  checkUsages(scheme.name, usages, allowedUsages(scheme, secret));
  if (jwk) checkRestrictions(scheme, jwk, extractable, usages);
  const object = failingAs('DataError', () => importObject(scheme, format, secret, data));
  return createKey(object, extractable, usages);
}

export function exportKey(format: KeyFormat, { object, extractable, usages }: KeyState): ArrayBuffer | Jwk {
  if (!extractable) fail('InvalidAccessError', 'The key is not extractable.');
  const secret = isPrivate(object);
  if (!formatsOf(object.algorithm, secret).includes(format)) {
    const der = hasDer(object.algorithm) && (format === 'spki' || format === 'pkcs8');
    fail(der ? 'InvalidAccessError' : 'NotSupportedError', `This ${object.algorithm} key has no ${format} format.`);
  }
  if (format === 'jwk') return { key_ops: [...usages], ext: true, ...object.export('jwk') };
  if (format === 'spki' || format === 'pkcs8') return object.export('der').buffer;
  return (secret && format === 'raw-seed' ? object.exportSeed() : object.export('raw')).buffer;
}
