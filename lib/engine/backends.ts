// Chooses a back end. Each is loaded and tested at its first use, and never before.

import { describeName, PqError } from '../checks/errors.ts';
import { BACKEND_NAMES, Status } from '../platform/abi.ts';
import { type Addon, addonBinary } from '../platform/addon.ts';
import type { Binary, Platform } from '../platform/binary.ts';
import { platform } from '../platform/node.ts';
import type { BackendInfo, BackendName } from '../schemes/scheme-types.ts';
import { Engine } from './engine.ts';
import { Gate } from './scheduling.ts';

/** Why a back end cannot run. It is `expected` of a CPU or platform that never had it. */
interface Refusal {
  reason: string;
  expected: boolean;
}

const messageOf = (error: unknown) => String((error as Error).message);

export class Backends {
  readonly #platform: Platform;
  readonly #opened = new Map<BackendName, Engine | Refusal>();
  #native: { addon: Addon; gate: Gate } | Refusal | undefined;
  #chosen: { name: BackendName; engine: Engine; fallbackReason: string } | undefined;

  constructor(platform: Platform) {
    this.#platform = platform;
  }

  /** The engine behind the package's own exports. */
  chosen(): Engine {
    return (this.#chosen ?? this.#choose()).engine;
  }

  describe(): BackendInfo {
    const { name, fallbackReason } = this.#chosen ?? this.#choose();
    const available = BACKEND_NAMES.filter((each) => this.#open(each) instanceof Engine);
    return fallbackReason ? { name, available, fallbackReason } : { name, available };
  }

  named(call: string, name: unknown): Engine {
    if (!BACKEND_NAMES.includes(name as BackendName)) {
      const names = BACKEND_NAMES.join(', ');
      throw new PqError('ERR_PQ_BACKEND', `${call}: the back end must be one of ${names}, got ${describeName(name)}.`);
    }
    const opened = this.#open(name as BackendName);
    if (opened instanceof Engine) return opened;
    throw new PqError('ERR_PQ_BACKEND', `${call}: the ${name} back end cannot run here: ${opened.reason}`);
  }

  #choose() {
    const forced = this.#platform.forcedBackend?.();
    if (forced) {
      this.#chosen = { name: forced as BackendName, engine: this.named('PQMAGIC_BACKEND', forced), fallbackReason: '' };
      return this.#chosen;
    }
    const reasons = new Set<string>();
    for (const name of BACKEND_NAMES) {
      const opened = this.#open(name);
      if (opened instanceof Engine) {
        this.#chosen = { name, engine: opened, fallbackReason: [...reasons].join('; ') };
        return this.#chosen;
      }
      if (!opened.expected) reasons.add(opened.reason);
    }
    throw new PqError('ERR_PQ_BACKEND', `No back end can run here: ${[...reasons].join('; ')}`);
  }

  #open(name: BackendName): Engine | Refusal {
    const opened = this.#opened.get(name) ?? (name === 'wasm' ? this.#openWasm() : this.#openNative(name));
    this.#opened.set(name, opened);
    return opened;
  }

  #openWasm(): Engine | Refusal {
    let binary: Binary;
    try {
      binary = this.#platform.openWasm();
    } catch (error) {
      return { reason: messageOf(error), expected: false };
    }
    return new Engine(binary);
  }

  #openNative(name: BackendName): Engine | Refusal {
    this.#native ??= this.#loadAddon();
    if ('reason' in this.#native) return this.#native;
    const { addon, gate } = this.#native;
    const id = BACKEND_NAMES.indexOf(name);
    const status = addon.open(id);
    if (status === Status.ok) return new Engine(addonBinary(addon, id), gate);
    if (status === Status.unsupported) return { reason: 'this CPU or this build does not have it', expected: true };
    return { reason: `${name} failed its self-test`, expected: false };
  }

  #loadAddon() {
    if (!this.#platform.loadAddon) return { reason: 'this platform has no native addons', expected: true };
    try {
      return { addon: this.#platform.loadAddon() as Addon, gate: new Gate(this.#platform.threads?.() ?? 1) };
    } catch (error) {
      return { reason: messageOf(error), expected: false };
    }
  }
}

export const backends = new Backends(platform);
