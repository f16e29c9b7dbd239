// Takes the place of files.ts in the published package, where no file may be read: see scripts/build/bundle.ts.
import { decodeText } from './text.ts';

/** The build defines it. */
declare const WASM_TEXT: string;

export function packageRoot(): string | undefined {
  // Inside another program's bundle, a folder relative to this file is not ours to load code from.
  return typeof __filename === 'string' ? /^(.*)[\\/]dist[\\/]pqmagic-core\.cjs$/.exec(__filename)?.[1] : undefined;
}

export const wasmBytes = () => decodeText(WASM_TEXT);
