// Lets the event loop in, by a route that tests' fake timers leave alone.

const timerAtImport = globalThis.setTimeout;

/** Calls back once, after timers and I/O have had their turn. */
export function nextTurn(callback: () => void): void {
  if (typeof MessageChannel !== 'undefined') {
    // A new channel each time, because Node delivers a port's messages back to back.
    const { port1, port2 } = new MessageChannel();
    port1.onmessage = () => {
      port1.close();
      callback();
    };
    port2.postMessage(0);
    return;
  }
  // Fake timers may have come, or gone, since the import, so whichever is real calls first.
  new Promise((resolve) => {
    setTimeout(resolve);
    timerAtImport?.(resolve);
  }).then(callback);
}
