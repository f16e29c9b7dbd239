// Run by Node 26: calls one export of a module, from standard input to standard output.

import { text } from 'node:stream/consumers';
import { deserialize, serialize } from './json.ts';

if (Number.parseInt(process.versions.node, 10) < 26) throw new Error(`PQMAGIC_NODE26 names Node ${process.version}`);
const [module, name, args] = deserialize(await text(process.stdin));
process.stdout.write(serialize(await (await import(module))[name](...args)));
