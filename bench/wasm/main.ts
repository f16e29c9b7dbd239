// WebAssembly against the JavaScript and WebAssembly peers. Name engines to run only those. `--seconds` is for each.
import { run } from '../../scripts/build/tools.js';
import { chooseParts, machine, readFlags } from '../settings.ts';
import { raceInChromium } from './chromium.ts';

const { seconds, names } = readFlags({ seconds: 30 });

const raceInNode = (executable = ''): void =>
  run(executable, ['--no-warnings', '--import', 'tsx', 'bench/wasm/node.ts', String(seconds)], { stdio: 'inherit' });

const ENGINES = {
  node: () => raceInNode(process.execPath),
  node26: () => raceInNode(process.env.PQMAGIC_NODE26),
  chromium: async () => console.log(await raceInChromium(seconds)),
};
const engines = chooseParts(ENGINES, names);

console.log(`${machine()}. The public API on raw bytes, and its ratio to the faster peer.`);
console.log('Signing is hedged for all, so its figures are means. The others are minima.');
for (const [, race] of engines) await race();
