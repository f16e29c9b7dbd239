// What each host does with the installed package: it opens a file that Node wrote, and writes one back, as a stream.
// It is a global, so that this file is both CommonJS and an ES module.
globalThis.exchange = async (age, { identity, file }) => {
  const plaintext = age.decrypt(file, [identity]);
  const stream = age.encryptStream([plaintext], [age.identityToRecipient(identity)], { armor: true });
  let text = '';
  for await (const piece of stream) {
    if (!(piece instanceof Uint8Array)) throw new Error("a piece is not of this realm's Uint8Array");
    text += new TextDecoder().decode(piece);
  }
  return text;
};
