const CELLS = 30;
const CLEAR_LINE = '\r\x1b[K';

export interface Progress {
  show(done: number): void;
  end(): void;
}

interface Output {
  isTTY?: boolean;
  columns?: number;
  write(text: string): unknown;
}

/** A bar on a terminal. Anything else, such as a log, gets one line. */
export function progress(stream: Output, seconds: number): Progress {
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
    // A line that wraps cannot be cleared, so a narrow terminal gets the longest form that fits.
    const bar = '█'.repeat(CELLS * done).padEnd(CELLS, '░');
    const forms = [`${label} ${bar} `, `${label} `, ''];
    const form = forms.find(({ length }) => length + '100%'.length < (stream.columns || Infinity));
    stream.write(form === undefined ? '' : `${CLEAR_LINE}${form}${percent}%`);
  };
  show(0);
  return { show, end: () => stream.write(CLEAR_LINE) };
}
