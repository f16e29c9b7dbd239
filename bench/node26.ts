import { spawnSync } from 'node:child_process';
import { refuse } from './settings.ts';

/** In an older Node, runs this program again in the one that PQMAGIC_NODE26 names, and exits as that does. */
export function restartInNode26(): void {
  const { PQMAGIC_NODE26, ...otherVariables } = process.env;
  if (Number.parseInt(process.versions.node, 10) < 26) {
    if (!PQMAGIC_NODE26) refuse('This comparison needs Node 26. Set PQMAGIC_NODE26 to its executable.');
    const args = ['--no-warnings', '--import', 'tsx', ...process.argv.slice(1)];
    const { error, status } = spawnSync(PQMAGIC_NODE26, args, { stdio: 'inherit', env: otherVariables });
    if (error) throw error;
    process.exit(status ?? 1);
  }
}
