import { once } from 'node:events';
import { isMainThread, parentPort, Worker } from 'node:worker_threads';
import { answer } from './answer.mjs';

if (isMainThread) {
  const ask = async () => (await once(new Worker(new URL(import.meta.url)), 'message'))[0];
  console.log(JSON.stringify(await Promise.all([answer(), ask(), ask()])));
} else {
  parentPort.postMessage(await answer());
}
