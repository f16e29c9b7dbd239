// The payload of an age file: chunks of 64 KiB, each sealed under a nonce that counts them and marks the last.

import { refuse } from '../encoding/refusal.ts';
import type { Bytes } from '../index.ts';
import { NONCE_BYTES, primitives, TAG_BYTES } from './primitives.ts';
import { Block, type Job, type Sink } from './sink.ts';

export const CHUNK_BYTES = 1 << 16;

function nonceOf(index: number, last: boolean): Uint8Array {
  const nonce = new Uint8Array(NONCE_BYTES);
  for (let at = NONCE_BYTES - 2, rest = index; rest > 0; at--, rest = Math.floor(rest / 256)) nonce[at] = rest % 256;
  nonce[NONCE_BYTES - 1] = Number(last);
  return nonce;
}

/** Takes over `key`. */
export function sealPayload(key: Uint8Array, next: Sink<Bytes>): Job {
  const block = new Block(CHUNK_BYTES);
  let index = 0;
  function seal(last: boolean) {
    for (const piece of primitives().seal(key, nonceOf(index++, last), block.take())) next.write(piece);
  }
  return {
    write(piece) {
      // A full chunk waits, since only the byte after it shows that it is not the last.
      for (let rest = block.fill(piece); rest.length > 0; rest = block.fill(rest)) seal(false);
    },
    end() {
      seal(true);
      next.end();
    },
    wipe() {
      key.fill(0);
      block.wipe();
    },
  };
}

const refusePayload = (fault: string): never => refuse(fault, 'ERR_PQ_DECRYPT');

/** Takes over `key`. Writes a chunk only once it is authenticated. */
export function openPayload(key: Uint8Array, next: Sink<Bytes>): Job {
  const block = new Block(CHUNK_BYTES + TAG_BYTES);
  let index = 0;
  let finished = false;

  /** Whether `sealed` is the next chunk, in this role. Public: the caller learns as much from the outcome. */
  function open(sealed: Uint8Array, last: boolean): boolean {
    const plaintext = primitives().open(key, nonceOf(index, last), sealed);
    if (!plaintext) return false;
    if (plaintext.length === 0 && index > 0) refusePayload('ends in an empty chunk, which age forbids');
    index++;
    finished = last;
    next.write(plaintext);
    return true;
  }
  const refuseChunk = () => refusePayload(`was altered or cut short: chunk ${index + 1} is not authentic`);

  return {
    write(piece) {
      for (let rest = piece; rest.length > 0; ) {
        if (finished) refusePayload('was altered: it goes on after its last chunk');
        rest = block.fill(rest);
        if (!block.full) return;
        const sealed = block.take();
        if (!open(sealed, false) && !open(sealed, true)) refuseChunk();
      }
    },
    end() {
      if (!finished) {
        const sealed = block.take();
        if (sealed.length < TAG_BYTES) refusePayload('is cut short: its last chunk is missing');
        if (!open(sealed, true)) refuseChunk();
      }
      next.end();
    },
    wipe: () => key.fill(0),
  };
}
