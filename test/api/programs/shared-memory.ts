// One thread calls pqmagic on shared memory, while another changes and grows it.
import assert from 'node:assert/strict';
import { once } from 'node:events';
import { isMainThread, parentPort, Worker, workerData } from 'node:worker_threads';
import { PqError, withBackend } from '../../../lib/index.ts';

const shared = (length, maxByteLength = length) => new Uint8Array(new SharedArrayBuffer(length, { maxByteLength }));

function meddle({ seed, publicKey, message }) {
  const high = publicKey[1];
  parentPort.postMessage('started');
  for (let round = 0; ; round++) {
    Atomics.add(seed, round % 64, 1);
    // Takes the first coefficient out of range and back.
    Atomics.store(publicKey, 1, round % 2 ? high : 0xff);
    const { buffer } = message;
    if (round % 256 === 0 && buffer.byteLength < buffer.maxByteLength) buffer.grow(buffer.byteLength + 1);
  }
}

async function call(backend) {
  const { ml_kem512: kem, ml_dsa44: dsa } = withBackend(backend);
  const memory = { seed: shared(64), publicKey: shared(800), message: shared(0, 2 ** 21) };
  memory.publicKey.set(kem.keygen().publicKey);
  const worker = new Worker(new URL(import.meta.url), { workerData: memory });
  await once(worker, 'message');

  const signer = dsa.generateKey();
  const outcomes = new Set();
  const attempt = async (name, allowed, action) => {
    try {
      const result = await action();
      outcomes.add(name);
      return result;
    } catch (error) {
      if (!(error instanceof PqError) || error.code !== allowed) throw error;
      outcomes.add(`${name} refused`);
    }
  };
  // The race must have gone both ways.
  const raced = () => ['import', 'import refused', 'sign'].every((outcome) => outcomes.has(outcome));
  for (let round = 0; round < 200 || !raced(); round++) {
    const pair = kem.keygen(memory.seed);
    assert.deepEqual(kem.keygen(pair.seed), pair);
    const key = kem.importSecretKey({ seed: memory.seed });
    assert.deepEqual(kem.keygen(key.exportSeed()).secretKey, key.export('raw'));

    const open = await attempt('import', 'ERR_PQ_KEY', () => kem.importPublicKey(memory.publicKey));
    const randomness = pair.seed.subarray(32);
    if (open) assert.deepEqual(open.encapsulate({ randomness }), kem.encapsulate(open.export('raw'), randomness));

    if (round % 8 !== 0) continue;
    await attempt('sign', 'ERR_PQ_LENGTH', () => signer.sign(memory.message));
    await attempt('batch', 'ERR_PQ_LENGTH', () => dsa.signBatchAsync([memory.message, memory.message], signer));
    assert(signer.publicKey.verify(signer.sign(randomness), randomness));
  }
  await worker.terminate();
  console.log('sound');
}

if (isMainThread) await call(process.argv[2]);
else meddle(workerData);
