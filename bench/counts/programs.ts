// Static builds of program.c, through pqmagic or through PQClean.
import { createHash } from 'node:crypto';
import { mkdirSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { BACKEND_NAMES, type BackendName } from '../../lib/abi.ts';
import { C_FLAGS, FLAGS, list, root } from '../../scripts/sources.js';
import { digest, refresh, run } from '../../scripts/tools.js';
import { pqcleanSources, type Variant } from './pqclean.ts';

/** A compiler, followed by the arguments that choose its target. */
export type Compiler = [string, ...string[]];

export interface Program {
  path: string;
  /** The id that the program passes to `choose`. */
  backend: number;
}

export const CACHE = '.cache/counts';

export function clang(architecture: 'x86_64' | 'aarch64' | 'riscv64'): Compiler {
  const linker = ['--start-no-unused-arguments', '-fuse-ld=lld', '--end-no-unused-arguments'];
  return [process.env.PQMAGIC_CLANG ?? 'clang-19', `--target=${architecture}-linux-gnu`, ...linker];
}

const OWN_HEADERS = ['bench/counts/program.h', 'native/pqmagic.h'];

/** Compiles only the objects whose source, headers or flags have changed. */
async function build([compiler, ...target]: Compiler, flags: string[], files: string[], headers: string[]) {
  const name = createHash('sha256')
    .update([compiler, ...target, ...flags].join(' '))
    .digest('hex');
  const folder = `${CACHE}/${name.slice(0, 12)}`;
  mkdirSync(join(root, folder), { recursive: true });
  const shared = digest(headers);
  const objects: string[] = [];
  for (const file of [...files, 'bench/counts/program.c']) {
    const object = `${folder}/${file.split('/').slice(-3).join('-')}.o`;
    // The assembler's own .include looks only in the folders that it is given.
    const args = [...target, ...flags, `-I${dirname(file)}`, '-iquote', 'native', '-c', file, '-o', object];
    await refresh(object, shared + digest([file]), () => run(compiler, args));
    objects.push(object);
  }
  const path = `${folder}/program`;
  await refresh(path, digest(objects), () =>
    run(compiler, [...target, '-static', '-z', 'noexecstack', ...objects, '-o', path]),
  );
  return join(root, path);
}

/** pqmagic with the flags that it ships with, and any others. */
export async function pqmagic(compiler: Compiler, backend: BackendName, flags: string[] = []): Promise<Program> {
  const files = [...list('native', /\.(c|S)$/), 'bench/counts/through-pqmagic.c'];
  const headers = [...OWN_HEADERS, ...list('native', /\.(h|inc)$/)];
  const path = await build(compiler, [...FLAGS, ...C_FLAGS, ...flags], files, headers);
  return { path, backend: BACKEND_NAMES.indexOf(backend) };
}

/** One of PQClean's implementations at -O3, with flags such as -march. */
export async function pqclean(compiler: Compiler, variant: Variant, flags: string[] = []): Promise<Program> {
  const { files, includes } = await pqcleanSources(variant);
  const all = ['-O3', '-w', `-DVARIANT=${variant.toUpperCase()}`, ...includes.map((folder) => `-I${folder}`), ...flags];
  return { path: await build(compiler, all, [...files, 'bench/counts/through-pqclean.c'], OWN_HEADERS), backend: 0 };
}
