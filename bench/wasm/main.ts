// WebAssembly against the JavaScript and WebAssembly peers: in this Node, in PQMAGIC_NODE26, and in Chromium.
// Usage: npm run bench -- wasm -- [seconds for each] [node] [node26] [chromium]
import { cpus } from 'node:os';
import { run } from '../../scripts/build/tools.js';
import { raceInChromium } from './chromium.ts';

const [first = '30', ...named] = process.argv.slice(2);
const seconds = Number(first);

function raceInNode(executable: string | undefined): void {
  if (!executable) throw new Error('Set PQMAGIC_NODE26 to the executable of Node 26.');
  run(executable, ['--no-warnings', '--import', 'tsx', 'bench/wasm/node.ts', first], { stdio: 'inherit' });
}

const ENGINES: Record<string, () => unknown> = {
  node: () => raceInNode(process.execPath),
  node26: () => raceInNode(process.env.PQMAGIC_NODE26),
  chromium: async () => console.log(await raceInChromium(seconds)),
};
const engines = named.length > 0 ? named : Object.keys(ENGINES);
if (!(seconds > 0) || !engines.every((name) => Object.hasOwn(ENGINES, name))) {
  throw new Error(`The arguments are a number of seconds, then any of ${Object.keys(ENGINES).join(', ')}.`);
}

console.log(`${cpus()[0]?.model.trim()}. The public API on raw bytes, and its ratio to the faster peer.`);
console.log('Signing is hedged for all, so its figures are means. The others are minima.');
for (const name of engines) await ENGINES[name]();
