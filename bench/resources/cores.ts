// The same work in a process that has one core and in one that has two, by turns. It needs Linux's taskset.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { fileURLToPath } from 'node:url';
import { measure } from '../measure.ts';
import type { Work } from './cores-child.ts';
import type { Figure } from './figure.ts';

const CHILD = fileURLToPath(new URL('cores-child.ts', import.meta.url));

function heldTo(cpus: string, work: Work) {
  const command = ['--cpu-list', cpus, process.execPath, ...process.execArgv, CHILD, work];
  const child = spawn('taskset', command, { stdio: ['ignore', 'ignore', 'inherit', 'ipc'] });
  child.on('exit', (status) => {
    if (status !== 0) throw new Error(`The process on cores ${cpus} failed.`);
  });
  const run = () => {
    child.send('run');
    return once(child, 'message');
  };
  return { child, inputs: 1, run, ready: once(child, 'message') };
}

async function speedUp(label: string, work: Work): Promise<Figure[]> {
  const processes = [heldTo('0', work), heldTo('0,1', work)];
  await Promise.all(processes.map(({ ready }) => ready));
  const [one, two] = await measure(processes, { seconds: 12 });
  for (const { child } of processes) child.disconnect();
  return [
    { label: `${label}: on two cores`, value: two.microseconds / 1000, unit: ' ms' },
    { label: `${label}: two cores against one`, value: one.microseconds / two.microseconds, unit: 'x' },
  ];
}

/** Two cores of a virtual machine may share one real core, so Node's own scaling is shown too. */
export async function cores(native: boolean): Promise<Figure[]> {
  if (!native) return [];
  return [
    ...(await speedUp('10,000 async ML-DSA-65 verifications, raw keys', 'raw')),
    ...(await speedUp('10,000 async ML-DSA-65 verifications, one key object', 'prepared')),
    ...(await speedUp("Two of Node's own PBKDF2 with SHA-3", 'control')),
  ];
}
