// Keeps async work from crowding out the rest of the program.

interface Waiter {
  admit(): void;
  next?: Waiter;
}

/** Lets `width` callers in at a time, in order of arrival. */
export class Gate {
  #inside = 0;
  #first: Waiter | undefined;
  #last: Waiter | undefined;

  constructor(readonly width: number) {}

  enter(): Promise<void> {
    return new Promise((admit) => {
      if (this.#inside < this.width) {
        this.#inside++;
        return admit();
      }
      const waiter = { admit };
      if (this.#first && this.#last) this.#last.next = waiter;
      else this.#first = waiter;
      this.#last = waiter;
    });
  }

  /** Enters if nobody waits, and there is room once `done` of those inside, who have yet to leave, are set aside. */
  enterNow(done: number): boolean {
    if (this.#first || this.#inside - done >= this.width) return false;
    this.#inside++;
    return true;
  }

  leave(): void {
    if (this.#inside > this.width) return void this.#inside--;
    const waiter = this.#first;
    this.#first = waiter?.next;
    if (waiter) waiter.admit();
    else this.#inside--;
  }
}

/** Resolves after timers and I/O have had their turn. */
export function nextTurn(): Promise<void> {
  const { setImmediate } = globalThis as { setImmediate?: (callback: () => void) => unknown };
  return new Promise((resolve) => {
    if (setImmediate) return void setImmediate(resolve);
    if (typeof MessageChannel === 'undefined') return void setTimeout(resolve);
    // Browsers hold nested timers back by 4 ms, and by a second in a hidden tab.
    const { port1, port2 } = new MessageChannel();
    port1.onmessage = () => {
      port1.close();
      resolve();
    };
    port2.postMessage(0);
  });
}
