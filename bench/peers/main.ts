// The races in C. `--only PATTERN` picks operations, such as "768" or "87 sign", and `--seconds` is the time for each.
import { chooseParts, machine, readFlags } from '../settings.ts';
import { portable, vector } from './core.ts';
import { inlining } from './inlining.ts';

const { names, ...settings } = readFlags({ only: /./, seconds: 1 });
const parts = chooseParts({ vector, portable, inlining }, names);
console.log(machine());
for (const [, part] of parts) await part(settings);
