import { CHECKS } from './checks.ts';
import { runJob } from './jobs.ts';

process.exitCode = runJob('check', CHECKS, process.argv.slice(2));
