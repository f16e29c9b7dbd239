// `npm run bench -- timing [-- samples]` asks whether the time of a decapsulation tells two classes of secret apart.
import { randomBytes, randomInt } from 'node:crypto';
import { backend, ml_kem768, ml_kem768_x25519 } from '../../lib/index.ts';
import {
  algorithmId,
  BACKEND_NAMES,
  type BackendName,
  Field,
  HEADER_WORDS,
  Operation,
  Status,
} from '../../lib/platform/abi.ts';
import { type Addon, addonBinary } from '../../lib/platform/addon.ts';
import type { Binary } from '../../lib/platform/binary.ts';
import { platform } from '../../lib/platform/node.ts';
import { wasmBinary } from '../../lib/platform/wasm.ts';
import { implementationOf } from '../../lib/schemes/every-family.ts';
import { algorithmNamed } from '../../lib/table/algorithms.ts';
import { largestT } from './welch.ts';

const SAMPLES = Number(process.argv[2] ?? 100_000);
/** dudect's threshold. Below it, the samples give no evidence of a leak. */
const THRESHOLD = 4.5;
const POOL = 512;
const [KEY, TEXT, SECRET] = [64, 2560, 3712];
const S_BYTES = 3 * 384;

interface Experiment {
  name: string;
  algorithm: string;
  /** A secret key and a ciphertext of one class. */
  input(which: number): Uint8Array[];
  /** Class 1 takes this many steps more, to show what the test can see. */
  planted?: number;
}

const kem = ml_kem768.keygen();
const hybrid = ml_kem768_x25519.keygen();
const honest = () => ml_kem768.encapsulate(kem.publicKey).cipherText;
const fixedText = honest();
const hybridText = ml_kem768_x25519.encapsulate(hybrid.publicKey).cipherText;

const validOrNot = (which: number) => [kem.secretKey, which ? randomBytes(fixedText.length) : honest()];

/** The public part stays the same, because the time to expand it is not secret. */
function zeroOrRandomKey(which: number) {
  const s = which ? ml_kem768.keygen().secretKey.subarray(0, S_BYTES) : new Uint8Array(S_BYTES);
  return [Buffer.concat([s, kem.secretKey.subarray(S_BYTES)]), fixedText];
}

/** With the key fixed, so that the ladder meets the same values in one class and fresh ones in the other. */
const fixedOrFreshText = (which: number) => [
  hybrid.secretKey,
  which ? ml_kem768_x25519.encapsulate(hybrid.publicKey).cipherText : hybridText,
];

const EXPERIMENTS: Experiment[] = [
  { name: 'ML-KEM-768, accepted or rejected ciphertext', algorithm: 'ML-KEM-768', input: validOrNot },
  { name: 'ML-KEM-768, zero or random s', algorithm: 'ML-KEM-768', input: zeroOrRandomKey },
  { name: 'X-Wing, fixed or fresh ciphertext', algorithm: 'MLKEM768-X25519', input: fixedOrFreshText },
  { name: 'control: a planted delay of 200 steps', algorithm: 'ML-KEM-768', input: validOrNot, planted: 200 },
];

function measure(binary: Binary, { algorithm, input, planted = 0 }: Experiment): number {
  // Both classes lie mixed in one array, so that fetching an input costs the same for either.
  const pool = new Uint8Array(POOL * SECRET);
  const poolClasses = randomBytes(POOL).map((byte) => byte & 1);
  const request = new Uint32Array(KEY / 4);
  request.set([Operation.decapsulate, algorithmId(algorithmNamed(algorithm)), 1]);
  request[HEADER_WORDS + Field.key] = KEY;
  request[HEADER_WORDS + Field.input] = TEXT;
  request[HEADER_WORDS + Field.secret] = SECRET;
  poolClasses.forEach((which, i) => {
    const [key, text] = input(which);
    pool.set(new Uint8Array(request.buffer), i * SECRET);
    pool.set(key, i * SECRET + KEY);
    pool.set(text, i * SECRET + TEXT);
  });

  const order = Uint16Array.from({ length: SAMPLES }, () => randomInt(POOL));
  const times = Float64Array.from(order, (i) => {
    binary.arena.set(pool.subarray(i * SECRET, (i + 1) * SECRET));
    const steps = planted * poolClasses[i];
    const start = process.hrtime.bigint();
    const status = binary.run([]);
    for (let step = 0; step < steps; step++) binary.arena[SECRET] += step;
    const elapsed = process.hrtime.bigint() - start;
    if (status !== Status.ok) throw new Error(`decapsulation gave status ${status}`);
    return Number(elapsed);
  });
  return largestT(
    times,
    Uint8Array.from(order, (i) => poolClasses[i]),
  );
}

function open(name: BackendName, algorithm: string): Binary {
  const core = implementationOf(algorithmNamed(algorithm));
  if (name === 'wasm') return wasmBinary(core);
  const [addon, id] = [platform.loadAddon?.() as Addon, BACKEND_NAMES.indexOf(name)];
  if (addon.open(id, core.family.id) !== Status.ok) throw new Error(`${name} does not open`);
  return addonBinary(addon, id);
}

if (!Number.isInteger(SAMPLES) || SAMPLES < 1000) throw new Error('The number of samples must be 1000 or more.');
console.log(`Largest |t| over ${SAMPLES} decapsulations. dudect takes over ${THRESHOLD} as evidence of a leak.`);
for (const name of backend().available) {
  for (const experiment of EXPERIMENTS) {
    const t = measure(open(name, experiment.algorithm), experiment);
    console.log(`${name.padEnd(9)} ${experiment.name.padEnd(45)} ${t.toFixed(1).padStart(6)}`);
  }
}
