import { expect, test } from 'vitest';
import { decodeText, encodeText } from '../../lib/platform/text.ts';

test('every pair of bytes survives embedding as printable ASCII', () => {
  const pairs = new Uint8Array(Uint16Array.from({ length: 1 << 16 }, (_, i) => i).buffer);
  const text = encodeText(pairs);
  expect(text).not.toMatch(/[^!-~]/);
  expect(Buffer.compare(decodeText(text), pairs)).toBe(0);
});
