// PEM as people really have it. The text is handled as bytes, so that every copy made here can be wiped.

import type { Bytes } from '../checks/value-types.ts';
import { decodeBase64, encodeBase64 } from '../encoding/base64.ts';
import { SEQUENCE } from '../encoding/der.ts';
import { refuse } from '../encoding/refusal.ts';
import { refuseForeign } from './oids.ts';
import type { KeyKind } from './parts.ts';
import { type Label, labelOf } from './pkix.ts';

const BEGIN = '-----BEGIN';
const END = '-----END';
const DASHES = '-----';
const MAX_LABEL = 64;
const BACKSLASH = 0x5c;

/** The letters of `\n`, `\r` and `\t`. */
const ESCAPES = [0x6e, 0x72, 0x74];

/**
 * Removes, in place, all that a file's journey may add: white space, its backslash escapes, no-break spaces, and the
 * zero bytes that make ASCII into UTF-16. Every base64 digit takes the same path.
 */
function compact(text: Uint8Array): Uint8Array {
  let length = 0;
  let escaped = false;
  for (const code of text) {
    if (code === 0) continue;
    const blank = code <= 0x20 || code === 0xc2 || code === 0xa0 || (escaped && ESCAPES.includes(code));
    escaped = code === BACKSLASH;
    if (!blank && !escaped) text[length++] = code;
  }
  return text.subarray(0, length);
}

/** The next place of `marker`, which starts with a dash, or -1. */
function find(text: Uint8Array, marker: string, from = 0): number {
  for (let at = text.indexOf(0x2d, from); at >= 0; at = text.indexOf(0x2d, at + 1)) {
    let matched = 1;
    while (matched < marker.length && text[at + matched] === marker.charCodeAt(matched)) matched++;
    if (matched === marker.length) return at;
  }
  return -1;
}

export const isPem = (bytes: Uint8Array): boolean => find(bytes, BEGIN) >= 0;

interface Block {
  /** Without its spaces. */
  label: string;
  /** Absent if the block has no END line. */
  body?: Uint8Array;
}

function blocksOf(text: Uint8Array): Block[] {
  const blocks: Block[] = [];
  // The lost block might be the one that is meant, and then its neighbour must not pass for it.
  const firstEnd = find(text, END);
  if (firstEnd >= 0 && firstEnd < find(text, BEGIN)) refuse('is cut off at its start: an END line has no BEGIN line');
  for (let at = find(text, BEGIN), next: number; at >= 0; at = next) {
    next = find(text, BEGIN, at + BEGIN.length);
    const block = text.subarray(at + BEGIN.length, next < 0 ? text.length : next);
    const labelLength = find(block.subarray(0, MAX_LABEL), DASHES);
    if (labelLength < 0) refuse('is cut off, or has a damaged BEGIN line');
    const label = String.fromCharCode(...block.subarray(0, labelLength));
    const start = labelLength + DASHES.length;
    const end = find(block, END + label, start);
    blocks.push({ label, body: end < 0 ? undefined : block.subarray(start, end) });
  }
  return blocks;
}

/** The block that is meant. Where several certificates follow each other, the first is the subject's own. */
function choose(blocks: Block[], kind: KeyKind | undefined): Block {
  const ending = (suffix: string) => blocks.filter(({ label }) => label.endsWith(suffix));
  const secret = ending('PRIVATEKEY');
  const open = [ending('PUBLICKEY'), ending('CERTIFICATE').slice(0, 1)];
  const found = (kind === 'public' ? [...open, secret] : [secret, ...open]).find((group) => group.length > 0);
  if (!found) {
    if (ending('REQUEST').length > 0) refuse('holds a certificate request, not a key or a certificate');
    refuse('has no PRIVATE KEY, PUBLIC KEY or CERTIFICATE block');
  }
  if (found.length > 1) refuse(`holds ${found.length} ${found === secret ? 'secret' : 'public'} keys. Pass only one`);
  return found[0];
}

/** The DER of the key in `text`, which is overwritten. A secret key comes first unless `kind` is 'public'. */
export function readPem(text: Uint8Array, kind?: KeyKind): Bytes {
  // A key's DER has a short first field or a long-form length, where text that starts with "0" has neither.
  const binary = text[0] === SEQUENCE && (text[1] > 0x80 || text[2] === 2);
  const blocks = blocksOf(compact(text));
  if (blocks.length === 0) {
    refuse(binary ? 'is binary. Pass it as { der }' : 'has no "-----BEGIN" line. Pass the whole text of a PEM file');
  }
  const { label, body } = choose(blocks, kind);
  const foreign = /^(RSA|EC|DSA|OPENSSH)P/.exec(label);
  if (foreign) refuseForeign(foreign[1] === 'DSA' ? 'a classical DSA key' : `an ${foreign[1]} key`);
  if (!body) refuse('is cut off: it has no END line to match its BEGIN line');
  const der = decodeBase64(body, 'is damaged: what lies between its BEGIN and END lines is not base64');
  try {
    const actual = labelOf(der);
    if (!label.endsWith(actual.replaceAll(' ', ''))) refuse(`is mislabelled: its BEGIN line should say ${actual}`);
  } catch (error) {
    der.fill(0);
    throw error;
  }
  return der;
}

export function writePem(label: Label, der: Uint8Array): string {
  let text = `${BEGIN} ${label}${DASHES}\n`;
  for (let at = 0; at < der.length; at += 48) text += `${encodeBase64(der.subarray(at, at + 48))}\n`;
  return `${text}${END} ${label}${DASHES}\n`;
}
