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
  const before = members();
  const { install, subtle } = await import(entry);
  install();
  const [name, message] = ['ML-DSA-44', new Uint8Array(1)];
  const native = await crypto.subtle.generateKey(name, false, ['sign', 'verify']);
  const own = await subtle.importKey('spki', await subtle.exportKey('spki', native.publicKey), name, true, ['verify']);
  const signature = await subtle.sign(name, native.privateKey, message);
  const verified = await Promise.all(
    [native.publicKey, own].map((key) => subtle.verify(name, key, signature, message)),
  );
  return { changed: changedSince(before), verified };
}
