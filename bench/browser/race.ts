// The worker: it times each operation of pqmagic and of noble, and reports as it goes.
import * as nobleDsa from '@noble/post-quantum/ml-dsa.js';
import * as nobleKem from '@noble/post-quantum/ml-kem.js';
import * as pqmagic from 'pqmagic';

export interface Result {
  algorithm: string;
  operation: string;
  /** Operations a second. */
  pqmagic: number;
  noble: number;
  total: number;
}

type Operations = Record<string, (input: number) => Uint8Array | boolean>;

/** Signing takes a number of attempts that varies with the message, so every round covers all of these. */
const INPUTS = 16;
const ROUNDS = 5;
/** Browsers blur their clocks, by up to a millisecond. */
const ROUND_MS = 25;

const inputs = (length: number) => Array.from({ length: INPUTS }, () => crypto.getRandomValues(new Uint8Array(length)));
const [kemSeeds, seeds, messages] = [64, 32, 32].map(inputs);

const KEMS = [
  [pqmagic.ml_kem512, nobleKem.ml_kem512],
  [pqmagic.ml_kem768, nobleKem.ml_kem768],
  [pqmagic.ml_kem1024, nobleKem.ml_kem1024],
] as const;
const DSAS = [
  [pqmagic.ml_dsa44, nobleDsa.ml_dsa44],
  [pqmagic.ml_dsa65, nobleDsa.ml_dsa65],
  [pqmagic.ml_dsa87, nobleDsa.ml_dsa87],
] as const;

function kemOperations(kem: pqmagic.Kem | typeof nobleKem.ml_kem768): Operations {
  const { publicKey, secretKey } = kem.keygen(kemSeeds[0]);
  const cipherTexts = messages.map((randomness) => kem.encapsulate(publicKey, randomness).cipherText);
  return {
    keygen: (i) => kem.keygen(kemSeeds[i]).publicKey,
    encapsulate: (i) => kem.encapsulate(publicKey, messages[i]).cipherText,
    decapsulate: (i) => kem.decapsulate(cipherTexts[i], secretKey),
  };
}

function dsaOperations(dsa: pqmagic.Dsa | typeof nobleDsa.ml_dsa65): Operations {
  const { publicKey, secretKey } = dsa.keygen(seeds[0]);
  const sign = (i: number) => dsa.sign(messages[i], secretKey, { extraEntropy: false });
  const signatures = messages.map((_, i) => sign(i));
  return {
    keygen: (i) => dsa.keygen(seeds[i]).publicKey,
    sign,
    verify: (i) => dsa.verify(signatures[i], messages[i], publicKey),
  };
}

function round(operation: Operations[string]): number {
  const start = performance.now();
  let count = 0;
  do {
    for (let i = 0; i < INPUTS; i++) operation(i);
    count += INPUTS;
  } while (performance.now() - start < ROUND_MS);
  return (1000 * count) / (performance.now() - start);
}

function race(algorithm: string, ours: Operations, theirs: Operations) {
  for (const operation of Object.keys(ours)) {
    if (`${ours[operation](0)}` !== `${theirs[operation](0)}`) {
      throw new Error(`pqmagic and noble disagree on ${algorithm} ${operation}`);
    }
    const result: Result = { algorithm, operation, pqmagic: 0, noble: 0, total: 3 * (KEMS.length + DSAS.length) };
    for (let i = 0; i < ROUNDS; i++) {
      result.pqmagic = Math.max(result.pqmagic, round(ours[operation]));
      result.noble = Math.max(result.noble, round(theirs[operation]));
    }
    postMessage(result);
  }
}

for (const [ours, theirs] of KEMS) race(ours.name, kemOperations(ours), kemOperations(theirs));
for (const [ours, theirs] of DSAS) race(ours.name, dsaOperations(ours), dsaOperations(theirs));
