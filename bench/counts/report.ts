// Tables of counts, with each target beside its figure.
import type { Counts } from './measure.ts';

/** What main.ts passes to an architecture's `report`. */
export interface Options {
  only: RegExp;
  /** How many messages to sign, if the user says. */
  signatures?: number;
  profile: boolean;
}

export const whole = (count: number): string => Math.round(count).toLocaleString('en-US');

let missed = 0;
export const missedTargets = (): number => missed;

/** A cell such as "3.41x (>= 3.00x) met". Each miss is counted for the last line of the output. */
export function verdict(figure: string, target: string, met: boolean): string {
  if (!met) missed++;
  return `${figure} (${target}) ${met ? '   met' : 'MISSED'}`;
}

/** The verdict on taking `factor` times fewer instructions than `theirs`, or fewer still. */
export function timesFewer(ours: number, theirs: number, factor: number): string {
  return verdict(`${(theirs / ours).toFixed(2)}×`, `≥ ${factor}×`, ours * factor <= theirs);
}

/** Prints a Markdown table whose first column names the rows. */
export function printTable(title: string, header: string[], rows: string[][]): void {
  const widths = header.map((name, column) => Math.max(name.length, ...rows.map((row) => row[column].length)));
  const line = (cells: string[]): string =>
    `| ${cells.map((cell, column) => (column ? cell.padStart(widths[column]) : cell.padEnd(widths[0]))).join(' | ')} |`;
  const rule = widths.map((width, column) => (column ? ':'.padStart(width, '-') : '-'.repeat(width)));
  console.log(`\n${title}\n\n${[header, rule, ...rows].map(line).join('\n')}`);
}

/** Prints the functions that take at least 0.3 % of a call's instructions. */
export function printProfile(title: string, { totals, functions }: Counts): void {
  const rows = Object.entries(functions)
    .filter(([, count]) => count >= 0.003 * totals.instructions)
    .sort(([, a], [, b]) => b - a)
    .map(([name, count]) => [name, whole(count), `${((100 * count) / totals.instructions).toFixed(1)} %`]);
  printTable(`${title}: emulated instructions by function`, ['Function', 'Instructions', 'Share'], rows);
}
