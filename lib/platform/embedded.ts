// Takes the place of files.ts in the published package, where no file may be read: see scripts/build/bundle.ts.
import { compile } from './compile.ts';

export function packageRoot(): string | undefined {
  // Inside another program's bundle, a folder relative to this file is not ours to load code from.
  return typeof __filename === 'string' ? /^(.*)[\\/]dist[\\/]pqmagic-core\.cjs$/.exec(__filename)?.[1] : undefined;
}

const digitValue = (code: number) => (code & 15) + 9 * (code >> 6);

/** Hex, because gzip finds a module's repeats in it. Base64 spells each run of bytes in three ways. */
export function wasmModule(hex: string): WebAssembly.Module {
  const bytes = new Uint8Array(hex.length / 2);
  for (let i = 0; i < bytes.length; i++) {
    bytes[i] = 16 * digitValue(hex.charCodeAt(2 * i)) + digitValue(hex.charCodeAt(2 * i + 1));
  }
  return compile(bytes);
}
