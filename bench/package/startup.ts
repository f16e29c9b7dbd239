// `npm run bench -- startup`: import plus the first ML-KEM-768 exchange, each time in a new process, beside noble.
import { execFileSync } from 'node:child_process';
import { cpSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { root } from '../../scripts/build/sources.js';
import { host, pathOf } from '../../scripts/release/targets.ts';
import { printTable } from '../figures.ts';
import { machine } from '../settings.ts';

const ROUNDS = 30;

const CONTENDERS = [
  { name: '@noble/post-quantum', file: 'noble.mjs', load: "await import('@noble/post-quantum/ml-kem.js')" },
  { name: 'pqmagic, import', file: 'import.mjs', load: "await import('pqmagic')" },
  { name: 'pqmagic, require', file: 'require.cjs', load: "require('pqmagic')" },
  { name: 'pqmagic, import, WASM', file: 'wasm.mjs', load: "await import('pqmagic')", backend: 'wasm' },
];

const program = (load: string) => `
const start = performance.now();
const { ml_kem768 } = ${load};
const { publicKey, secretKey } = ml_kem768.keygen();
const { cipherText, sharedSecret } = ml_kem768.encapsulate(publicKey);
const received = ml_kem768.decapsulate(cipherText, secretKey);
const elapsed = performance.now() - start;
if (received.join() !== sharedSecret.join()) throw new Error('the secrets differ');
console.log(String(elapsed));`;

// Both are copied into one project, so that finding them costs the same.
const project = mkdtempSync(join(tmpdir(), 'pqmagic-startup-'));
const best = CONTENDERS.map(() => Number.POSITIVE_INFINITY);
try {
  cpSync(join(root, 'node_modules/@noble'), join(project, 'node_modules/@noble'), { recursive: true });
  for (const path of ['package.json', 'dist']) {
    cpSync(join(root, path), join(project, 'node_modules/pqmagic', path), { recursive: true });
  }
  cpSync(join(root, 'build/Release/pqmagic.node'), join(project, 'node_modules/pqmagic', pathOf(host())));
  for (const { file, load } of CONTENDERS) writeFileSync(join(project, file), program(load));
  for (let round = 0; round < ROUNDS; round++) {
    for (const [index, { file, backend = '' }] of CONTENDERS.entries()) {
      const env = { ...process.env, PQMAGIC_BACKEND: backend };
      best[index] = Math.min(best[index], Number(execFileSync(process.execPath, [file], { cwd: project, env })));
    }
  }
} finally {
  rmSync(project, { recursive: true });
}

printTable(
  `${machine()}: the best of ${ROUNDS} processes each`,
  ['', 'ms', "Share of noble's"],
  CONTENDERS.map(({ name }, index) => [name, best[index].toFixed(1), (best[index] / best[0]).toFixed(2)]),
);
