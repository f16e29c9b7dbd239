// npm run bench -- peers [-- vector portable inlining javascript] [--only PATTERN] [--seconds S]
// The C parts need cargo, CMake and libclang. The JavaScript part needs Node 26, or PQMAGIC_NODE26.
import { parseArgs } from 'node:util';
import { run } from '../../scripts/build/tools.js';
import { missedTargets } from '../counts/report.ts';
import { portable, type Settings, vector } from './core.ts';

import { inlining } from './inlining.ts';

const PARTS: Record<string, (settings: Settings) => unknown> = {
  vector,
  portable,
  inlining,
  javascript: () => run(process.execPath, ['--import', 'tsx', 'bench/peers/node.ts']),
};

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { only: { type: 'string', default: '' }, seconds: { type: 'string', default: '1' } },
});
const names = positionals.length > 0 ? positionals : Object.keys(PARTS);
for (const name of names) {
  if (!(name in PARTS)) throw new Error(`There is no part "${name}". They are: ${Object.keys(PARTS).join(', ')}.`);
}
for (const name of names) await PARTS[name]({ only: new RegExp(values.only, 'i'), seconds: Number(values.seconds) });
console.log(`\nTargets missed by the C core: ${missedTargets()}`);
