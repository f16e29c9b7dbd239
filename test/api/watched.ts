// The real binaries behind engines of the tests' own, so that a test can look into one or make it fail.

import { Engine } from '../../lib/engine/engine.ts';
import { Gate } from '../../lib/engine/scheduling.ts';
import { BACKEND_NAMES } from '../../lib/platform/abi.ts';
import { type Addon, addonBinary } from '../../lib/platform/addon.ts';
import type { Binary } from '../../lib/platform/binary.ts';
import { platform } from '../../lib/platform/node.ts';
import { createAlgorithms } from '../../lib/schemes/algorithms.ts';

export function openBinary(backend): Binary {
  if (backend === 'wasm') return platform.openWasm();
  const addon = platform.loadAddon() as Addon;
  const id = BACKEND_NAMES.indexOf(backend);
  if (addon.open(id) !== 0) throw new Error(`${backend} does not open`);
  return addonBinary(addon, id);
}

/** Records each request's operation and count, every slot, and every arena that comes back from another thread. */
export function watched(backend, changes: Partial<Binary> = {}, threads = 2) {
  const binary = openBinary(backend);
  const seen = {
    requests: [] as { operation: number; count: number }[],
    slots: new Set<ArrayBuffer>(),
    replies: [] as Uint8Array[],
    running: 0,
    mostRunning: 0,
  };
  const record = (slots) => {
    seen.requests.push({ operation: binary.arena[0], count: binary.arena[8] });
    for (const slot of slots) seen.slots.add(slot);
    return slots;
  };
  const { runAsync } = binary;
  const engine = new Engine(
    {
      ...binary,
      run: (slots) => binary.run(record(slots)),
      runAsync:
        runAsync &&
        (async (length, kept, slots) => {
          seen.mostRunning = Math.max(seen.mostRunning, ++seen.running);
          const reply = await runAsync(length, kept, record(slots));
          seen.running--;
          seen.replies.push(reply.arena);
          return reply;
        }),
      ...changes,
    },
    new Gate(runAsync ? threads : 1),
  );
  return { binary, seen, ...createAlgorithms(() => engine) };
}
