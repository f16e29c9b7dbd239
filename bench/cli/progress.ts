const CELLS = 30;
const CLEAR_LINE = '\r\x1b[K';

export interface Progress {
  show(done: number): void;
  end(): void;
}

/** A bar on a terminal. Anything else, such as a log, gets one line. */
export function progress(stream: { isTTY?: boolean; write(text: string): unknown }, seconds: number): Progress {
  const label = `Measuring for about ${seconds} s`;
  if (!stream.isTTY) {
    stream.write(`${label}\n`);
    return { show() {}, end() {} };
  }
  let shown = -1;
  const show = (done: number): void => {
    const percent = Math.floor(100 * done);
    if (percent === shown) return;
    shown = percent;
    stream.write(`${CLEAR_LINE}${label} ${'█'.repeat(CELLS * done).padEnd(CELLS, '░')} ${percent}%`);
  };
  show(0);
  return { show, end: () => stream.write(CLEAR_LINE) };
}
