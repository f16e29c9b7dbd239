// Mixed operations on every family and back end, from several threads, each result checked against another route to it.
// Takes the number of operations. Prints how many ran, and the resident memory as it went.
import assert from 'node:assert/strict';
import { once } from 'node:events';
import { availableParallelism } from 'node:os';
import { isMainThread, parentPort, Worker, workerData } from 'node:worker_threads';
import { backend, withBackend } from '../../../lib/index.ts';

const SAMPLES = 40;
const same = (a, b) => assert(Buffer.compare(a, b) === 0, 'a wrong result');

let state = 1;
function below(limit) {
  state = (Math.imul(state, 1_664_525) + 1_013_904_223) >>> 0;
  return Math.floor((state / 2 ** 32) * limit);
}
const pick = (list) => list[below(list.length)];
const some = (count, make) => Array.from({ length: count }, make);
const text = (length) => new Uint8Array(length).fill(below(256));

// Each scenario has two back ends, and gives the number of operations that it ran.
const KEM_SCENARIOS = [
  (ours, theirs) => {
    const { publicKey, secretKey, seed } = ours.keygen();
    const { cipherText, sharedSecret } = theirs.encapsulate(publicKey);
    same(ours.decapsulate(cipherText, secretKey), sharedSecret);
    const key = theirs.importSecretKey({ seed });
    cipherText[below(700)] ^= 1;
    same(key.decapsulate(cipherText), ours.decapsulate(cipherText, secretKey));
    assert.throws(() => ours.encapsulate(publicKey.fill(0xff)), { code: 'ERR_PQ_KEY' });
    return 6;
  },
  async (ours, theirs) => {
    const key = ours.generateKey();
    const sent = await theirs.encapsulateBatchAsync(some(below(100), () => key.publicKey));
    const cipherTexts = sent.map(({ cipherText }) => cipherText);
    const pending = ours.decapsulateBatchAsync(cipherTexts, key);
    key.destroy();
    for (const [index, secret] of (await pending).entries()) same(secret, sent[index].sharedSecret);
    return 1 + 2 * sent.length;
  },
  (ours, theirs) => {
    const pairs = ours.keygenBatch(below(20));
    const sent = ours.encapsulateBatch(pairs.map(({ publicKey }) => publicKey));
    for (const [index, { secretKey }] of pairs.entries())
      same(theirs.decapsulate(sent[index].cipherText, secretKey), sent[index].sharedSecret);
    return 3 * pairs.length;
  },
];

const DSA_SCENARIOS = [
  (ours, theirs) => {
    const { publicKey, secretKey } = ours.keygen();
    const [message, context] = [text(below(2000)), text(1 + below(255))];
    const signature = ours.sign(message, secretKey, { context });
    assert(theirs.verify(signature, message, publicKey, { context }));
    assert(!ours.verify(signature, message, publicKey));
    return 4;
  },
  async (ours, theirs) => {
    const key = ours.generateKey();
    const messages = some(below(30), () => text(1 + below(200)));
    const signatures = await ours.signBatchAsync(messages, key);
    const items = signatures.map((signature, index) => ({
      signature,
      message: messages[index],
      publicKey: key.publicKey,
    }));
    const bad = below(30);
    if (items[bad]) items[bad].message = text(0);
    assert.deepEqual(
      await theirs.verifyEachAsync(items),
      items.map((_, index) => index !== bad),
    );
    return 1 + 2 * items.length;
  },
  async (ours, theirs) => {
    const key = ours.generateKey();
    const chunks = some(below(5), () => text(below(5000)));
    const [options, pem] = [{ extraEntropy: false }, key.export('pem')];
    const source = ours.name.startsWith('SLH') ? () => chunks : chunks;
    same(await key.signStream(source, options), theirs.importSecretKey({ pem }).sign(Buffer.concat(chunks), options));
    key.destroy();
    return 4;
  },
];

async function work({ index, operations }) {
  state += index;
  const all = backend().available.map(withBackend);
  // The slow back ends would otherwise take most of the time.
  const someBackend = () => (below(4) === 0 ? pick(all) : all[0]);
  // So would SLH-DSA, of which only the sets that sign fast take part.
  const sets = Object.keys(all[0]);
  const [usual, rare] = [/^ml_/, /^slh_.*f$/].map((names) => sets.filter((set) => names.test(set)));
  let done = 0;
  const samples = [];
  const lane = async () => {
    while (done < operations) {
      const set = pick(below(1000) === 0 ? rare : usual);
      const scenario = pick(set.includes('kem') ? KEM_SCENARIOS : DSA_SCENARIOS);
      const count = await scenario(someBackend()[set], someBackend()[set]);
      done += count;
      if (done < (samples.length * operations) / SAMPLES) continue;
      globalThis.gc();
      samples.push(process.memoryUsage.rss());
    }
  };
  await Promise.all(some(3, lane));
  return { done, samples };
}

if (isMainThread) {
  const threads = Math.min(4, Math.max(2, availableParallelism()));
  const operations = Math.ceil(Number(process.argv[2]) / threads);
  const workers = some(
    threads,
    (_, index) => new Worker(new URL(import.meta.url), { workerData: { index, operations } }),
  );
  const reports = (await Promise.all(workers.map((worker) => once(worker, 'message')))).flat();
  // A thread that ended early would free its memory, and hide a leak in the others.
  for (const worker of workers) worker.terminate();
  console.log(JSON.stringify({ done: reports.reduce((sum, { done }) => sum + done, 0), samples: reports[0].samples }));
} else {
  parentPort.on('message', () => {});
  parentPort.postMessage(await work(workerData));
}
