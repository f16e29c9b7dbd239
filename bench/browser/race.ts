// The worker: it times each operation of pqmagic and of noble, and reports as it goes.
import * as nobleDsa from '@noble/post-quantum/ml-dsa.js';
import * as nobleKem from '@noble/post-quantum/ml-kem.js';
import * as library from 'pqmagic';
import { measure } from '../measure.ts';
import { noble, pqmagic } from '../peers/javascript.ts';
import { LATTICE_ALGORITHMS } from '../subjects.ts';
import { singleTasks, workload } from '../tasks.ts';

/** In operations a second. */
export interface Race {
  operation: string;
  pqmagic: number;
  noble: number;
}

export type Report = { progress: number; algorithm: string; races?: Race[] } | { error: string };

const SECONDS_EACH = 2;

const report = (message: Report) => postMessage(message);

async function raceAll() {
  for (const [index, algorithm] of LATTICE_ALGORITHMS.entries()) {
    const work = workload(library, algorithm);
    const ours = await singleTasks(pqmagic(library), work, 'raw');
    const theirs = await singleTasks(noble({ ...nobleKem, ...nobleDsa }), work, 'raw');
    const progress = (done: number) => (index + done) / LATTICE_ALGORITHMS.length;
    const timings = await measure([...ours, ...theirs], {
      seconds: SECONDS_EACH,
      onProgress: (done) => report({ algorithm, progress: progress(done) }),
    });
    const rate = (task: number) => 1e6 / timings[task].microseconds;
    const races = ours.map(({ operation }, i) => ({ operation, pqmagic: rate(i), noble: rate(ours.length + i) }));
    report({ algorithm, progress: progress(1), races });
  }
}

raceAll().catch(({ message }) => report({ error: message }));
