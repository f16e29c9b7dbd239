// Each proof must hold of the code as it is, and must fail once its fault is planted in a copy.
import { cpSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, describe, expect, test } from 'vitest';
import { root } from '../../scripts/build/sources.js';

/** By the proof's name without `prove_`: a path in native/, what stands there, and what replaces it. */
export type Faults = Record<string, [source: string, sound: string, faulty: string]>;

/** Gives what is wrong with the code in the folder `native`. It throws if the tool fails, which proves nothing. */
export type Prover = (proof: string, native: string) => string[];

export const NATIVE = join(root, 'native');
const copy = mkdtempSync(join(tmpdir(), 'pqmagic-proofs-'));
cpSync(NATIVE, copy, { recursive: true });
afterAll(() => rmSync(copy, { recursive: true }));

/** `provers` has one for each way that the file is compiled. The faults are planted under the first. */
export function registerProofs(file: string, faults: Faults, provers: Record<string, Prover>) {
  describe(file, () => {
    test('has a planted fault for each proof', () => {
      const proofs = readFileSync(join(root, file), 'utf8').match(/(?<=^void prove_)\w+/gm);
      expect(Object.keys(faults).sort()).toEqual(proofs.sort());
    });

    for (const [proof, [source, sound, faulty]] of Object.entries(faults)) {
      for (const [variant, prover] of Object.entries(provers)) {
        test(`${proof} holds, ${variant}`, () => expect(prover(`prove_${proof}`, NATIVE)).toEqual([]));
      }

      test(`${proof} fails with its fault`, () => {
        const original = readFileSync(join(NATIVE, source), 'utf8');
        expect(original, 'the fault still applies').toContain(sound);
        try {
          writeFileSync(join(copy, source), original.replace(sound, faulty));
          expect(Object.values(provers)[0](`prove_${proof}`, copy)).not.toEqual([]);
        } finally {
          writeFileSync(join(copy, source), original);
        }
      });
    }
  });
}
