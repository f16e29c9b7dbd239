// The engines that are open, one for each back end and family, and the scheduler that they share.

import type { Binary, Platform } from '../platform/binary.ts';
import type { Family } from '../table/families.ts';
import type { BackendName } from './backend-types.ts';
import { Engine } from './engine.ts';
import { Scheduler } from './scheduler.ts';

/** About how many times as long the back ends without wide vectors take. */
const SLOWNESS = 3;

export class EngineStore {
  readonly #platform: Platform;
  readonly #engines = new Map<string, Engine>();
  #scheduler: Scheduler | undefined;

  constructor(platform: Platform) {
    this.#platform = platform;
  }

  /** `open` is called the first time, and again only if it threw. */
  get(name: BackendName, family: Family, open: () => Binary): Engine {
    const key = `${name} ${family.id}`;
    const slowness = name === 'wasm' || name === 'portable' ? SLOWNESS : 1;
    const engine = this.#engines.get(key) ?? new Engine(open(), () => this.#schedulerForCall(), slowness);
    this.#engines.set(key, engine);
    return engine;
  }

  #schedulerForCall(): Scheduler {
    if (!this.#scheduler || this.#platform.isolatesRequests)
      this.#scheduler = new Scheduler(this.#platform.threads?.() ?? 1);
    return this.#scheduler;
  }
}
