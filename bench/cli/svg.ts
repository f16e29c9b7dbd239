import { whole } from '../figures.ts';
import { duration, machine, type Row, sections } from './layout.ts';
import type { Report } from './report.ts';

const MARGIN = 20;
const LINE = 18;
const BAR_WIDTH = 320;
const FIGURE_WIDTH = 170;
const HEADING_WIDTH = 90;
/** Generous for 12px sans-serif, since a standalone SVG cannot measure its text. */
const CHARACTER_WIDTH = 6.8;

const STYLE = `text { font: 12px system-ui, sans-serif; fill: #1f2328 } .title { font-size: 14px; font-weight: 600 }
.note { fill: #59636e } .page { fill: #fff } .ours { fill: #0969da } .peer { fill: #afb8c1 }
@media (prefers-color-scheme: dark) {
  text { fill: #f0f6fc } .note { fill: #9198a1 } .page { fill: #0d1117 } .ours { fill: #4493f8 } .peer { fill: #59636e }
}`;

const escaped = (text: string): string => text.replace(/[<>&]/g, (character) => `&#${character.charCodeAt(0)};`);

/** A bar chart of the report, which follows the reader's light or dark theme. */
export function chart(report: Report): string {
  const all = sections(report);
  const notes = [...machine(report), 'Operations a second. Longer bars are faster, within one operation.'];
  const widthOf = (texts: string[]): number =>
    Math.ceil(CHARACTER_WIDTH * Math.max(...texts.map(({ length }) => length)));
  const rowWidths = all.flatMap(({ rows }) =>
    rows.map(({ label }) => widthOf([label]) + (rows[0].heading ? HEADING_WIDTH : 0)),
  );
  const barsAt = MARGIN + Math.max(...rowWidths) + 8;
  const width = Math.max(barsAt + BAR_WIDTH + FIGURE_WIDTH, MARGIN + widthOf(notes)) + MARGIN;

  const shapes: string[] = [];
  let y = MARGIN + LINE / 2;
  const write = (x: number, text: string, attributes = ''): void => {
    shapes.push(`<text x="${x}" y="${y}"${attributes}>${escaped(text)}</text>`);
  };
  const draw = (row: Row): void => {
    const length = Math.max(1, Math.round(BAR_WIDTH * row.share));
    if (row.heading) write(MARGIN, row.heading);
    write(barsAt - 8, row.label, ' text-anchor="end"');
    shapes.push(
      `<rect class="${row.backend ? 'ours' : 'peer'}" x="${barsAt}" y="${y - 11}" width="${length}" height="14" rx="2"/>`,
    );
    write(barsAt + length + 6, `${whole(row.perSecond)} (${duration(row.microseconds)} µs)`, ' class="note"');
  };

  write(MARGIN, 'pqmagic-bench', ' class="title"');
  for (const note of notes) {
    y += LINE;
    write(MARGIN, note, ' class="note"');
  }
  for (const { title, rows } of all) {
    y += 2 * LINE;
    write(MARGIN, title, ' class="title"');
    for (const row of rows) {
      y += LINE + (row.heading ? 6 : 0);
      draw(row);
    }
  }
  const height = y + MARGIN;
  return [
    `<svg xmlns="http://www.w3.org/2000/svg" width="${width}" height="${height}" viewBox="0 0 ${width} ${height}" role="img">`,
    `<title>${escaped(`pqmagic-bench on ${report.cpu}`)}</title>`,
    `<style>${STYLE}</style>`,
    `<rect class="page" width="${width}" height="${height}"/>`,
    ...shapes,
    '</svg>\n',
  ].join('\n');
}
