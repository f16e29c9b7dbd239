// pqmagic-bench. Results go to stdout, and progress and errors to stderr.
import { writeFileSync } from 'node:fs';
import { backend } from '../../lib/index.ts';
import { HELP, parseOptions, UsageError } from './options.ts';
import { progress } from './progress.ts';
import { runBenchmark } from './report.ts';
import { chart } from './svg.ts';
import { fullTable, shortTable } from './table.ts';

async function main(): Promise<void> {
  const options = parseOptions(process.argv.slice(2), backend);
  if (options === 'help') {
    process.stdout.write(HELP);
    return;
  }
  const { show, end } = progress(process.stderr, options.seconds);
  const report = await runBenchmark(options, show).finally(end);
  const table = options.quick ? shortTable : fullTable;
  process.stdout.write(options.json ? `${JSON.stringify(report, null, 2)}\n` : table(report));
  if (options.svg !== undefined) writeFileSync(options.svg, chart(report));
}

// A reader such as `head` may leave early.
process.stdout.on('error', (error: NodeJS.ErrnoException) => {
  if (error.code !== 'EPIPE') throw error;
});

main().catch((error: Error) => {
  const misused = error instanceof UsageError;
  console.error(`pqmagic-bench: ${error.message}${misused ? '. Try --help.' : ''}`);
  process.exitCode = misused ? 2 : 1;
});
