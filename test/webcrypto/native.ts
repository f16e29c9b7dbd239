import { setImmediate } from 'node:timers/promises';
import { isDeepStrictEqual, types } from 'node:util';

/** Each member of the classes that install() may change. */
export function members() {
  return [SubtleCrypto, SubtleCrypto.prototype].flatMap((holder) =>
    Object.entries(Object.getOwnPropertyDescriptors(holder)),
  );
}

export function changedSince(before) {
  return members().flatMap(([name, { value }]) =>
    before.some(([old, was]) => old === name && was.value === value) ? [] : name,
  );
}

/** Run by a platform that has every algorithm itself. */
export async function besideNative(entry) {
  const { install, subtle } = await import(entry);
  install();
  const [name, message] = ['ML-DSA-44', new Uint8Array(1)];
  const native = await crypto.subtle.generateKey(name, false, ['sign', 'verify']);
  const own = await subtle.importKey('spki', await subtle.exportKey('spki', native.publicKey), name, true, ['verify']);
  const signature = await subtle.sign(name, native.privateKey, message);
  const verified = await Promise.all(
    [native.publicKey, own].map((key) => subtle.verify(name, key, signature, message)),
  );
  return { platforms: [native.publicKey, own].map(types.isCryptoKey), verified };
}

/** Takes over on such a platform, and uses keys from before and after. */
export async function takingOver(entry) {
  const [name, message] = ['ML-DSA-65', new Uint8Array(1)];
  const earlier = await crypto.subtle.generateKey(name, true, ['sign', 'verify']);
  const earlierKem = await crypto.subtle.generateKey('ML-KEM-768', false, ['encapsulateBits', 'decapsulateBits']);
  const { install } = await import(entry);
  install();
  install({ prefer: 'pqmagic' });
  install();

  const { subtle } = crypto;
  const later = await subtle.importKey('spki', await subtle.exportKey('spki', earlier.publicKey), name, true, [
    'verify',
  ]);
  const signature = await subtle.sign(name, earlier.privateKey, message);
  const { ciphertext, sharedKey } = await subtle.encapsulateBits('ML-KEM-768', earlierKem.publicKey);
  const long = await subtle.digest({ name: 'cSHAKE256', outputLength: 2 ** 23 }, message);
  return {
    platforms: [earlier.publicKey, later].map(types.isCryptoKey),
    verified: await Promise.all([earlier.publicKey, later].map((key) => subtle.verify(name, key, signature, message))),
    exchanged: isDeepStrictEqual(
      await subtle.decapsulateBits('ML-KEM-768', earlierKem.privateKey, ciphertext),
      sharedKey,
    ),
    digested: long.byteLength,
  };
}

/** Calls an export of another module once pqmagic has taken over, and gives its result and the warnings printed. */
export async function afterTakingOver(entry, module, name, ...args) {
  const warnings = [];
  process.on('warning', ({ message }) => warnings.push(message));
  (await import(entry)).install({ prefer: 'pqmagic' });
  const result = await (await import(module))[name](...args);
  await setImmediate();
  return { result, warnings };
}
