// The JavaScript half of native/bindings/addon.cc.

import { ARENA_BYTES, type Binary } from './binary.ts';

export interface Addon {
  open(id: number, family: number): number;
  random(arena: ArrayBuffer, offset: number, length: number): boolean;
  run(id: number, arena: ArrayBuffer, ...slots: ArrayBuffer[]): number;
  runAsync(
    id: number,
    arena: ArrayBuffer,
    length: number,
    kept: number,
    ...slots: ArrayBuffer[]
  ): Promise<{ status: number; arena: ArrayBuffer }>;
  ended(): number;
}

/** One back end that `addon.open` has passed. */
export function addonBinary({ random, run, runAsync, ended }: Addon, id: number): Binary {
  const memory = new ArrayBuffer(ARENA_BYTES);
  return {
    arena: new Uint8Array(memory),
    random: (offset, length) => random(memory, offset, length),
    // Single calls come this way, and are spared the spread.
    run: (slots) =>
      slots.length === 0 ? run(id, memory) : slots.length === 1 ? run(id, memory, slots[0]) : run(id, memory, ...slots),
    runAsync: (length, kept, slots) =>
      runAsync(id, memory, length, kept, ...slots).then(({ status, arena }) => ({
        status,
        arena: new Uint8Array(arena),
      })),
    ended,
  };
}
