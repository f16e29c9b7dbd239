import { ml_dsa65, type SignedBy } from '../../lib/index.ts';

const VERIFICATIONS = 10_000;

/** A batch prepares a raw key that it meets twice, so every item has arrays of its own. */
export function signedItems(prepared: boolean): SignedBy[] {
  const key = ml_dsa65.generateKey();
  const messages = Array.from({ length: 100 }, (_, index) => new Uint8Array(32).fill(index));
  const signatures = ml_dsa65.signBatch(messages, key);
  return Array.from({ length: VERIFICATIONS }, (_, index) => ({
    signature: signatures[index % 100].slice(),
    message: messages[index % 100].slice(),
    publicKey: prepared ? key.publicKey : key.publicKey.export('raw'),
  }));
}
