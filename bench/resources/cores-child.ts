// Does the work that its argument names each time that cores.ts asks.
import { pbkdf2 } from 'node:crypto';
import { promisify } from 'node:util';
import { ml_dsa65 } from '../../lib/index.ts';
import { signedItems } from './signed.ts';

export type Work = 'raw' | 'prepared' | 'control';

const work = process.argv[2] as Work;
const items = work === 'control' ? [] : signedItems(work === 'prepared');
const derive = () => promisify(pbkdf2)('', '', 150_000, 32, 'sha3-256');

process.on('message', async () => {
  await (work === 'control' ? Promise.all([derive(), derive()]) : ml_dsa65.assertBatchAsync(items));
  process.send?.('done');
});
process.send?.('ready');
