// Bytes as printable ASCII. Base64 would hide the module's repeats from gzip, because it spells a run of bytes in
// three ways. Here a byte is always one digit, after a prefix unless it is below the radix.

const RADIX = 86;
const FIRST_DIGIT = 40;
const FIRST_PREFIX = 35;

export function encodeText(bytes: Uint8Array): string {
  const prefix = (byte: number) => (byte < RADIX ? [] : [FIRST_PREFIX + Math.floor(byte / RADIX)]);
  return Array.from(bytes, (byte) => String.fromCharCode(...prefix(byte), FIRST_DIGIT + (byte % RADIX))).join('');
}

export function decodeText(text: string): Uint8Array<ArrayBuffer> {
  const bytes = new Uint8Array(text.length);
  let length = 0;
  for (let i = 0; i < text.length; i++) {
    const code = text.charCodeAt(i);
    if (code < FIRST_DIGIT) bytes[length] = (code - FIRST_PREFIX) * RADIX;
    else bytes[length++] += code - FIRST_DIGIT;
  }
  return bytes.subarray(0, length);
}
