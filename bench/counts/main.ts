// `npm run bench -- counts`: what each operation costs in instructions, on CPUs that an emulator stands in for.
import { parseArgs } from 'node:util';
import { missedTargets, type Options } from './report.ts';

const ARCHITECTURES: Record<string, () => Promise<{ report(options: Options): Promise<void> }>> = {
  arm: () => import('./arm.ts'),
  x86: () => import('./x86.ts'),
  riscv: () => import('./riscv.ts'),
};

const USAGE = `usage: npm run bench -- counts -- [${Object.keys(ARCHITECTURES).join('] [')}] [options]
  --only PATTERN    only the operations that match, such as "ML-KEM-768" or "87 sign"
  --signatures N    how many messages to sign
  --profile         also list pqmagic's instructions by function`;

function parse(): { names: string[]; options: Options } {
  const { values, positionals } = parseArgs({
    allowPositionals: true,
    options: { only: { type: 'string' }, signatures: { type: 'string' }, profile: { type: 'boolean' } },
  });
  const unknown = positionals.find((name) => !Object.hasOwn(ARCHITECTURES, name));
  if (unknown !== undefined) throw new Error(`there is no architecture named ${unknown}`);
  if (!/^[1-9]\d*$/.test(values.signatures ?? '1')) throw new Error('--signatures takes a positive whole number');
  return {
    names: positionals.length > 0 ? positionals : Object.keys(ARCHITECTURES),
    options: {
      only: new RegExp(values.only ?? '', 'i'),
      signatures: values.signatures === undefined ? undefined : Number(values.signatures),
      profile: values.profile ?? false,
    },
  };
}

function parseOrExit(): ReturnType<typeof parse> {
  try {
    return parse();
  } catch (error) {
    console.error(`${(error as Error).message}\n${USAGE}`);
    process.exit(2);
  }
}

const { names, options } = parseOrExit();
console.log('Every figure is an emulated count for one call on raw bytes, not a timing.');
for (const name of names) await (await ARCHITECTURES[name]()).report(options);
console.log(`\nTargets missed: ${missedTargets()}`);
