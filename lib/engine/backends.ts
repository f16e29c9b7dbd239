// Chooses a back end. Each family is loaded and tested on it at the family's first use, and never before.

import { describeName, PqError } from '../checks/errors.ts';
import { BACKEND_NAMES, Status } from '../platform/abi.ts';
import { type Addon, addonBinary } from '../platform/addon.ts';
import type { Core, Platform } from '../platform/binary.ts';
import { HAS_ADDONS, platform } from '../platform/node.ts';
import { wasmBinary } from '../platform/wasm.ts';
import { type Family, ML_KEM } from '../table/families.ts';
import type { BackendInfo, BackendName } from './backend-types.ts';
import type { Engine } from './engine.ts';
import { EngineStore } from './engine-store.ts';

/** Why a back end cannot run. It is `expected` of a CPU or platform that never had it, and `passing` if it may end. */
class Refusal {
  constructor(
    readonly reason: string,
    readonly expected = false,
    readonly passing = false,
  ) {}
}

function attempt<Result>(action: () => Result): Result | Refusal {
  try {
    return action();
  } catch (error) {
    // The caller's stack ran out, which says nothing of the back end.
    if (error instanceof RangeError) throw error;
    if (error instanceof Refusal) return error;
    const { message, passing } = error as Error & { passing?: boolean };
    return new Refusal(String(message), false, passing);
  }
}

/** The back ends, fastest first. */
const ranking = ({ portableBeatsWasm }: Family): readonly BackendName[] =>
  portableBeatsWasm ? BACKEND_NAMES : [...BACKEND_NAMES.slice(0, -2), 'wasm', 'portable'];

export class Backends {
  readonly #platform: Platform;
  readonly #engines: EngineStore;
  /** A native back end that has failed one family's self-test is not given another family. */
  readonly #refused = new Map<BackendName, Refusal>();
  #addon: Addon | Refusal | undefined;
  #forced: string | undefined;
  #wasmRuns = false;

  constructor(platform: Platform, engines = new EngineStore(platform)) {
    this.#platform = platform;
    this.#engines = engines;
  }

  /** The engine of a family on the fastest back end that runs, or the one that is forced. */
  chosen(core: Core): Engine {
    return this.#choose(core.family, (name) => this.#open(name, core)).opened;
  }

  /** The engine of a family on a back end that `check` has passed. */
  named(call: string, name: BackendName, core: Core): Engine {
    return this.#insist(call, name, (name) => this.#open(name, core));
  }

  /** Throws unless `name` is a back end that runs here. */
  check(call: string, name: unknown): void {
    this.#insist(call, name, (name) => this.#probe(name));
  }

  /** Where the families differ, it speaks for ML-KEM. */
  describe(): BackendInfo {
    const { name, fallbackReason } = this.#choose(ML_KEM, (name) => this.#probe(name));
    const available = ranking(ML_KEM).filter((each) => !(this.#probe(each) instanceof Refusal));
    return fallbackReason ? { name, available, fallbackReason } : { name, available };
  }

  #insist<Opened>(call: string, name: unknown, open: (name: BackendName) => Opened | Refusal): Opened {
    if (!BACKEND_NAMES.includes(name as BackendName)) {
      const names = BACKEND_NAMES.join(', ');
      throw new PqError('ERR_PQ_BACKEND', `${call}: the back end must be one of ${names}, got ${describeName(name)}.`);
    }
    const opened = open(name as BackendName);
    if (!(opened instanceof Refusal)) return opened;
    throw new PqError('ERR_PQ_BACKEND', `${call}: the ${name} back end cannot run here: ${opened.reason}`);
  }

  #choose<Opened>(family: Family, open: (name: BackendName) => Opened | Refusal) {
    // Read once, so that every family goes by the same value.
    this.#forced ??= this.#platform.forcedBackend?.() ?? '';
    if (this.#forced) {
      const opened = this.#insist('PQMAGIC_BACKEND', this.#forced, open);
      return { name: this.#forced as BackendName, opened, fallbackReason: '' };
    }
    const reasons = new Set<string>();
    for (const name of ranking(family)) {
      const opened = open(name);
      if (!(opened instanceof Refusal)) return { name, opened, fallbackReason: [...reasons].join('; ') };
      if (!opened.expected) reasons.add(opened.reason);
    }
    throw new PqError('ERR_PQ_BACKEND', `No back end can run here: ${[...reasons].join('; ')}`);
  }

  /** Whether a back end runs, without any family's WebAssembly. The addon shows it by the quickest self-test. */
  #probe(name: BackendName): unknown {
    if (name !== 'wasm') return this.#openNative(name, ML_KEM);
    const outcome = this.#wasmRuns || attempt(() => this.#platform.checkWasm?.());
    this.#wasmRuns = !(outcome instanceof Refusal);
    return outcome;
  }

  #open(name: BackendName, core: Core): Engine | Refusal {
    if (name !== 'wasm') return this.#openNative(name, core.family);
    return attempt(() => this.#engines.get(name, core.family, () => wasmBinary(core)));
  }

  #openNative(name: BackendName, family: Family): Engine | Refusal {
    const { loadAddon } = this.#platform;
    if (!HAS_ADDONS || !loadAddon) return new Refusal('this platform has no native addons', true);
    const addon = this.#addon ?? (attempt(loadAddon) as Addon | Refusal);
    if (!(addon instanceof Refusal && addon.passing)) this.#addon = addon;
    if (addon instanceof Refusal) return addon;
    const id = BACKEND_NAMES.indexOf(name);
    const open = () => {
      const status = addon.open(id, family.id);
      if (status === Status.ok) return addonBinary(addon, id);
      const absent = status === Status.unsupported;
      const refusal = new Refusal(
        absent ? 'this CPU or this build does not have it' : `${name} failed its self-test`,
        absent,
      );
      this.#refused.set(name, refusal);
      throw refusal;
    };
    return this.#refused.get(name) ?? attempt(() => this.#engines.get(name, family, open));
  }
}

const engines = /* @__PURE__ */ new EngineStore(platform);

export const backends = /* @__PURE__ */ new Backends(platform, engines);

/** The engine behind the package's own exports of a family. With nothing to choose from, a bundler drops the rest. */
export const chosenEngine = (core: Core): Engine =>
  HAS_ADDONS ? backends.chosen(core) : engines.get('wasm', core.family, () => wasmBinary(core));
