import { columns } from '../columns.ts';
import { whole } from '../figures.ts';
import { mean, UNSTEADY_SPREAD } from '../measure.ts';
import { duration, machine, type Row, type Section, sections, source } from './layout.ts';
import type { Report } from './report.ts';

const BAR_CELLS = 20;
const EIGHTHS = ' ▏▎▍▌▋▊▉';

function bar(share: number): string {
  const eighths = Math.max(1, Math.round(8 * BAR_CELLS * share));
  return '█'.repeat(eighths >> 3) + EIGHTHS[eighths & 7];
}

const figures = (row: Row): string[] => [
  whole(row.perSecond),
  duration(row.microseconds),
  `±${(100 * row.spread).toFixed(1)}%`,
  bar(row.share),
];
const HEADINGS = ['a second', 'µs', 'spread'];

/** The algorithms line up with each other. Handshakes have longer labels and no operation, so they stand apart. */
function blocks(all: Section[]): string[] {
  const hasOperations = ({ rows }: Section): boolean => rows[0].heading !== '';
  const algorithms = all
    .filter(hasOperations)
    .flatMap(({ title, rows }) => [
      [],
      [title, '', ...HEADINGS],
      ...rows.map((row) => [`  ${row.heading}`, row.label, ...figures(row)]),
    ]);
  const handshakes = all
    .filter((section) => !hasOperations(section))
    .flatMap(({ title, rows }) => [
      [],
      [title, ...HEADINGS],
      ...rows.map((row) => [`  ${row.label}`, ...figures(row)]),
    ]);
  return [...columns(algorithms, '<<>>><'), ...columns(handshakes, '<>>><')];
}

const text = (lines: string[]): string => `${lines.join('\n')}\n`;

const unsteady = ({ results, handshakes }: Report): boolean =>
  mean([...results, ...handshakes].map(({ spread }) => spread)) > UNSTEADY_SPREAD;

export function fullTable(report: Report): string {
  return text([
    ...machine(report),
    ...blocks(sections(report)),
    '',
    `Longer bars are faster, within one operation. A batch has ${report.batchSize} items, and its figure is for each.`,
    'A figure is the fastest run on each input, averaged. For hedged signing and handshakes, whose work',
    'is random, it is the mean run. Spread is how far it moved between the thirds of the run.',
    ...(unsteady(report) ? ['These figures are unsteady. Use a longer --time, or a quieter machine.'] : []),
  ]);
}

/** A line for each algorithm and library, for a report of raw calls. */
export function shortTable(report: Report): string {
  const lines = new Map<string, string[]>();
  for (const result of report.results) {
    const label = [result.algorithm, source(report, result)].filter(Boolean).join(', ');
    lines.set(label, [...(lines.get(label) ?? [label]), result.operation, whole(result.perSecond)]);
  }
  const table =
    lines.size > 0 ? ['', 'Operations a second, on raw bytes', ...columns([...lines.values()], '<>>>>>>')] : [];
  return text([...machine(report), ...table, ...blocks(sections({ ...report, results: [] }))]);
}
