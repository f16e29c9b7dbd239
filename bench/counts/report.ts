// What the reports of all architectures share.
import { printTable, whole } from '../figures.ts';
import type { Counts } from './measure.ts';

/** What main.ts passes to an architecture's `report`. */
export interface Options {
  only: RegExp;
  /** How many messages to sign, if the user says. */
  signatures?: number;
  profile: boolean;
}

/** Prints the functions that take at least 0.3 % of a call's instructions. */
export function printProfile(title: string, { totals, functions }: Counts): void {
  const rows = Object.entries(functions)
    .filter(([, count]) => count >= 0.003 * totals.instructions)
    .sort(([, a], [, b]) => b - a)
    .map(([name, count]) => [name, whole(count), `${((100 * count) / totals.instructions).toFixed(1)} %`]);
  printTable(`${title}: emulated instructions by function`, ['Function', 'Instructions', 'Share'], rows);
}
