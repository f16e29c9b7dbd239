// jose's tokens on Node 26, with the platform's keys and with those made after pqmagic has taken over.
import { execFileSync } from 'node:child_process';
import { generateKeyPair, jwtVerify, SignJWT } from 'jose';
import { install } from 'pqmagic/webcrypto';
import { printTable, times } from '../figures.ts';
import { measure } from '../measure.ts';
import { machine, readFlags } from '../settings.ts';

const alg = 'ML-DSA-65';

async function tasksOfNewKeys() {
  const { privateKey, publicKey } = await generateKeyPair(alg);
  const sign = () => new SignJWT({ sub: 'alice' }).setProtectedHeader({ alg }).sign(privateKey);
  const token = await sign();
  return [
    { name: 'Sign', inputs: 1, run: sign, random: true },
    { name: 'Verify', inputs: 1, run: () => jwtVerify(token, publicKey) },
  ];
}

const { seconds } = readFlags({ seconds: 8 });
if ('supports' in SubtleCrypto) {
  const platforms = await tasksOfNewKeys();
  install({ prefer: 'pqmagic' });
  const timings = await measure([...platforms, ...(await tasksOfNewKeys())], { seconds });
  const rows = platforms.map(({ name }, index) => {
    const [before, after] = [index, platforms.length + index].map((at) => timings[at].microseconds);
    return [name, before.toFixed(0), after.toFixed(0), times(before / after)];
  });
  printTable(`${alg} tokens, awaited one at a time: ${machine()}`, ['µs', 'Platform', 'pqmagic', 'Ratio'], rows);
} else {
  const args = ['--no-warnings', ...process.argv.slice(1)];
  execFileSync(`${process.env.PQMAGIC_NODE26}`, args, { stdio: 'inherit' });
}
