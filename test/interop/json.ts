// JSON that carries byte strings, between two versions of Node.

export function serialize(value) {
  return JSON.stringify(value ?? null, function (name, item) {
    const original = this[name];
    const isBytes = original instanceof Uint8Array || original instanceof ArrayBuffer;
    return isBytes ? { $bytes: Buffer.from(original).toString('base64') } : item;
  });
}

export function deserialize(text) {
  return JSON.parse(text, (_, item) =>
    item?.$bytes === undefined ? item : Uint8Array.from(Buffer.from(item.$bytes, 'base64')),
  );
}
