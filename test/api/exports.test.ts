// Whatever is exported is kept for good, so nothing may be exported by accident.
import { spawnSync } from 'node:child_process';
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import * as exported from '../../lib/index.ts';
import { root } from '../../scripts/build/sources.js';
import { SLH_SETS } from '../slh-dsa/sets.ts';
import { DSA_SETS, KEM_SETS } from './table.ts';

const pqmagic = { ...exported };
const words = (text) => text.split(' ').sort();

/** Every name on an object and its prototypes. */
function members(value) {
  if (value === Object.prototype) return [];
  // A key's token is under a symbol that nobody else has.
  const own = Reflect.ownKeys(value)
    .map((name) => (name === Symbol.dispose ? 'dispose' : name))
    .filter((name) => name.description !== 'pqmagic key');
  return [...own, ...members(Object.getPrototypeOf(value))].filter((name) => name !== 'constructor').sort();
}

test('the package exports these values and no others', () => {
  const others = words('PqError backend decryptSecretKey encryptSecretKey importKey withBackend');
  expect(Object.keys(pqmagic).sort()).toEqual([...KEM_SETS, ...DSA_SETS, ...SLH_SETS, ...others].sort());
  expect(members(pqmagic.withBackend('wasm'))).toEqual([...KEM_SETS, ...DSA_SETS, ...SLH_SETS].sort());
});

test('the package exports these types and no others', () => {
  const listed = readFileSync(join(root, 'lib/index.ts'), 'utf8')
    .match(/(?<=export type \{)[^}]*/g)
    ?.join();
  expect(listed?.match(/\w+/g)?.sort()).toEqual(
    words(
      'Abortable Algorithms BackendName ByteStream Bytes DecapsulationKey Dsa Encapsulation EncapsulationKey Encoded HashName ' +
        'Jwk Kem Key KeyPair SecretKey SignOptions SignedBy SigningKey VerifyOptions VerifyingKey',
    ),
  );
});

const SCHEME = 'name lengths keygen keygenBatch getPublicKey generateKey importSecretKey importPublicKey';
const KEY = 'kind algorithm export destroy dispose';

test.each(KEM_SETS)('%s and its keys have these members and no others', (set) => {
  const calls = 'encapsulate decapsulate encapsulateBatch decapsulateBatch encapsulateBatchAsync decapsulateBatchAsync';
  const key = pqmagic[set].generateKey();
  expect(members(pqmagic[set])).toEqual(words(`${SCHEME} ${calls}`));
  expect(members(key)).toEqual(words(`${KEY} publicKey exportSeed decapsulate`));
  expect(members(key.publicKey)).toEqual(words(`${KEY} encapsulate`));
});

test.each(DSA_SETS)('%s and its keys have these members and no others', (set) => {
  const calls =
    'sign verify signBatch signBatchAsync assertBatch assertBatchAsync verifyEach verifyEachAsync generateKeyAsync';
  const key = pqmagic[set].generateKey();
  expect(members(pqmagic[set])).toEqual(words(`${SCHEME} ${calls}`));
  expect(members(key)).toEqual(words(`${KEY} publicKey exportSeed sign signAsync signStream signDigest signMu`));
  expect(members(key.publicKey)).toEqual(
    words(`${KEY} verify assertAsync assertStream verifyDigest verifyMu createMu`),
  );
  expect(members(key.publicKey.createMu())).toEqual(words('update digest'));
});

test('the algorithms have their standard names, and cannot be altered', () => {
  const all = [...KEM_SETS, ...DSA_SETS].map((set) => pqmagic[set]);
  expect(all.map(({ name }) => name).join(' ')).toBe(
    'ML-KEM-512 ML-KEM-768 ML-KEM-1024 MLKEM768-X25519 MLKEM768-P256 MLKEM1024-P384 ML-DSA-44 ML-DSA-65 ML-DSA-87',
  );
  expect(all.flatMap((each) => [each, each.lengths]).every(Object.isFrozen)).toBe(true);
});

test('the types accept what callers have, and refuse their mistakes', () => {
  const project = join(root, '.cache/programs/tsconfig.json');
  mkdirSync(join(project, '..'), { recursive: true });
  writeFileSync(
    project,
    JSON.stringify({ extends: '../../tsconfig.json', include: ['../../test/api/programs/types.ts'] }),
  );
  const { stdout, status } = spawnSync(process.execPath, ['node_modules/typescript/bin/tsc', '-p', project], {
    cwd: root,
  });
  expect({ errors: String(stdout), status }).toEqual({ errors: '', status: 0 });
});
