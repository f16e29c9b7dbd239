import fc from 'fast-check';
import { expect, test } from 'vitest';
import { characterCodes, decodeBase64, encodeBase64 } from '../../lib/encoding/base64.ts';

const decode = (text) => decodeBase64(characterCodes(text), 'is not base64');

test("agrees with Node's base64 and base64url both ways, padded or not", () => {
  const property = fc.property(fc.uint8Array({ maxLength: 200, size: 'max' }), (bytes) => {
    const [standard, urlSafe] = [Buffer.from(bytes).toString('base64'), Buffer.from(bytes).toString('base64url')];
    expect([encodeBase64(bytes), encodeBase64(bytes, true)]).toEqual([standard, urlSafe]);
    for (const text of [standard, standard.replaceAll('=', ''), urlSafe, urlSafe.padEnd(standard.length, '=')]) {
      expect(decode(text)).toEqual(bytes);
    }
  });
  fc.assert(property, { seed: 1, numRuns: 300 });
});

test('takes the digits of the two alphabets and no other character', () => {
  let accepted = '';
  for (let code = 0; code < 0x300; code++) {
    try {
      decode(`AA${String.fromCharCode(code)}A`);
      accepted += String.fromCharCode(code);
    } catch {}
  }
  expect(accepted).toBe('+-/0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ_abcdefghijklmnopqrstuvwxyz');
});

test.each(['A', 'AAAAA', 'A===', 'AA==AAAA'])('refuses %s', (text) => {
  expect(() => decode(text)).toThrow('is not base64');
});
