// Faults in the TypeScript: dropped wipes, dropped checks, and the mistakes that break an age file's integrity.
import type { Catcher, Mutant } from './table.ts';

const by = (file, name, complaint): Catcher => ['test', file, name, complaint];
const wipe = (complaint) => by('api/wipe.test', 'on wasm no operation of ml_kem768 leaves', complaint);
const age = (name, complaint) => by('age/calls.test', name, complaint);
const halves = (complaint) => by('composite/halves.test', 'P256-SHA512.*a good half fails', complaint);

// biome-ignore format: one mutant to a row
export const MUTANTS: Mutant[] = [
  ['no wipe of the arena', 'lib/engine/engine.ts', 'this.#arena.bytes.fill(0, 0, this.#used);', '', wipe('"seed"')],
  ['prepared keys left in WebAssembly', 'lib/platform/wasm.ts', 'memory.fill(0, area, end);', '', wipe('"prepared ')],
  ['a seed copied through a view', 'lib/checks/bytes.ts', "copyInto('pqmagic', copy, 0, bytes, length)", 'copy.set(viewOf(bytes, 0, length))', ['memory', 'heap.memory', 'on wasm', '+ ML-KEM-768 generateKey']],
  ['no wipe of a failed batch', 'lib/engine/batch.ts', 'part?.fill(0)', 'void part', by('failed-batches.test', 'on wasm a batch that fails', "to have a length of +0")],
  ['no wipe of a mislabelled PEM', 'lib/keys/key-pem.ts', 'der.fill(0);', '', by('formats/wiping.test', 'refusing a wrong label', 'to be +0')],
  ['a failed random source ignored', 'lib/platform/random.ts', 'source(buffer, offset, length))', 'source(buffer, offset, length) || true)', by('api/random.test', 'on wasm, when the random source fails every', "expected ERR_PQ_RANDOM")],
  ['no randomness drawn', 'lib/engine/engine.ts', 'start > freshAt', 'items.length > 1 && $&', by('api/raw.test', 'ml_kem768. on .wasm. draws fresh', `not to be '0000`)],
  ['a context of 256 bytes accepted', 'lib/schemes/dsa-items.ts', 'length > 255', 'length > 256', by('bad-input.test', 'ml_dsa44. on .wasm. refuses a context', "expected ERR_PQ_LENGTH")],
  ["a key's parts not compared", 'lib/keys/key-state.ts', 'equalBytes(given[part], key.parts[part] as Bytes)', 'true', by('api/keys.test', 'ml_dsa44. on .wasm. a key whose parts disagree', "expected ERR_PQ_KEY")],
  ['bytes after a DER value ignored', 'lib/encoding/der.ts', 'this.#rest.length > 0', 'false', by('formats/der.test', 'ML-KEM-512 refuses a file that is cut off', "expected undefined to be an instance of PqError")],
  ['no wipe of an async copy', 'lib/engine/snapshot.ts', 'this.#block.bytes.fill(0, this.#start + left, this.#start + this.length);', '', by('api/async.test', 'wipes its copy', 'to be false')],

  ["no check of an age header's MAC", 'lib/age/codecs.ts', '!equalBytes(macOf(fileKey, covered), mac)', 'false', age('whichever byte is changed', "but got undefined")],
  ['chunks under one nonce', 'lib/age/payload.ts', 'nonce[at] = rest % 256', 'nonce[at] = 0', age('when chunks are swapped', "undefined (reading 'code')")],
  ['a missing last chunk accepted', 'lib/age/payload.ts', 'if (!finished) {', 'if (!finished && !block.empty) {', age('wherever it is cut', "destructure property 'code'")],
  ["a chunk's tag not checked", 'lib/symmetric/primitives.ts', 'decipher.final();', '', age('both refuse a forgery', 'to be undefined')],
  ['a fixed file key and nonce', 'lib/age/codecs.ts', 'randomBytes(call, SALT_BYTES);\n  const fileKey = randomBytes(call, FILE_KEY_BYTES)', 'new Uint8Array(16);\n  const fileKey = new Uint8Array(16)', age('no two files share', 'expected true to be false')],
  ["a composite's ML-DSA half not checked", 'lib/composite/scheme.ts', 'first && key.classical', 'key.classical', halves('to deeply equal [ false')],
  ["a composite's classical half not checked", 'lib/composite/scheme.ts', 'first && key.classical.verify(parts[1], message)', 'first', halves('to deeply equal [ false')],
  ["a composite's ML-DSA half not checked when async", 'lib/composite/scheme.ts', 'valid && runOutside', 'runOutside', halves("to deeply equal [ 'ERR_PQ_SIG")],
  ["a composite's classical half not checked when async", 'lib/composite/scheme.ts', 'valid && runOutside(driver, work)', 'valid', halves("to deeply equal [ 'ERR_PQ_SIG")],
  ['no limit on the work factor', 'lib/age/kinds/passphrase.ts', 'workFactor > maxWorkFactor', 'workFactor > 99', by('age/kinds.test', 'work factor of 6', "to be 'ERR_PQ_LENGTH'")],
  ['aad not authenticated', 'lib/hpke.ts', "aad: bytesOf(call, 'aad', aad)", 'aad: EMPTY', by('hpke/calls.test', 'ml_kem512 a wrong key', 'destructure')],
  ['bytes after the last chunk accepted', 'lib/age/payload.ts', 'finished && rest.length > 0', 'false', by('age/cctv.test', 'stream_trailing_garbage', "to be 'ERR_PQ_DECRYPT'")],
];
