// Runs one proof under Frama-C's Eva, which follows the range of every variable through all executions at once.
import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { root } from '../../../scripts/build/sources.js';

const OPTIONS = [
  '-no-autoload-plugins -load-module eva,inout,from,scope -machdep gcc_x86_64',
  '-kernel-warn-key typing:implicit-conv-void-ptr=inactive,parser:unsupported=inactive',
  '-eva -eva-no-show-progress -eva-no-results -eva-msg-key=-initial-state,-final-states -eva-stop-at-nth-alarm 1',
  // Most of ML-KEM's overflows would be conversions back to 16 bits, which C does not count as such.
  '-warn-signed-downcast -eva-alloc-builtin fresh -eva-no-alloc-returns-null',
  // Only short loops are followed turn by turn. In the others Eva cannot tell that all of an array gets written, so a
  // local variable is taken to start with any value.
  '-eva-auto-loop-unroll 12 -eva-initialized-locals -eva-plevel 4',
];

/** A function that a proof declares under a contract is taken at that contract, and its body is not followed. */
function lemmasOf(file: string) {
  const text = ['test/proofs/eva/eva.h', file].map((path) => readFileSync(join(root, path), 'utf8')).join('');
  return [...text.matchAll(/; \*\/\nstatic [^(]*?(\w+)\(.*\);$/gm)].map(([, name]) => name);
}

/** Eva's first alarm, if it has one. It throws if Eva cannot run, has to guess at a function, or finds no way through. */
export function alarms(file: string, proof: string, includes: string, unrolled: string[]): string[] {
  const args = [
    ...OPTIONS.join(' ').split(' '),
    ...unrolled.map((name) => `-eva-slevel-function=${name}:1000`),
    `-cpp-extra-args=-I${includes} -D'_Alignas(x)=' -DPROOF=${proof}`,
    ...['-eva-use-spec', lemmasOf(file).join(), file],
  ];
  const { stdout, status, error } = spawnSync('frama-c', args, { cwd: root, encoding: 'utf8', maxBuffer: 1 << 28 });
  if (error) throw error;
  const messages = stdout.split(/^(?=\[)/m).map((message) => message.replace(/\s+/g, ' ').trim());
  const found = messages.filter((message) => message.startsWith('[eva:alarm]'));
  if (found.length > 0) return found;
  const doubts = messages.filter((message) => /Warning|Error|status (unknown|invalid)/.test(message));
  if (status !== 0 || doubts.length > 0 || !stdout.includes('Frama_C_show_each_end')) {
    throw new Error(`Eva did not finish ${proof}:\n${doubts.join('\n') || stdout.slice(-2000)}`);
  }
  return [];
}
