// Builds C programs around the core, for the host or another architecture, with the flags of the addon.
import { execFile } from 'node:child_process';
import { createHash } from 'node:crypto';
import { existsSync, mkdirSync, readFileSync, renameSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { basename, join, resolve } from 'node:path';
import { promisify } from 'node:util';
import { C_FLAGS, FLAGS, list, root } from './sources.js';

/** A compiler with its target flags, which serve for compiling and for linking. */
export type Toolchain = readonly string[];

export const CLANG = process.env.PQMAGIC_CLANG ?? 'clang-19';
export const HOST: Toolchain = [process.env.CC ?? 'cc'];

export function crossClang(architecture: 'aarch64' | 'riscv64'): Toolchain {
  return [CLANG, `--target=${architecture}-linux-gnu`, '-fuse-ld=lld', '-Wno-unused-command-line-argument'];
}

export const coreSources = (): string[] => list('native', /\.(c|S)$/).filter((path) => !path.includes('/bindings/'));

/** The core's objects exactly as node-gyp put them into the addon. */
export function addonObjects(): string[] {
  return coreSources().map((path) => join(root, 'build/Release/obj.target/pqmagic', path.replace(/\.\w+$/, '.o')));
}

const cache = join(root, '.cache/native');
let temporaries = 0;

/** Runs a compiler unless it has already run on the same arguments and contents. Gives the output's path. */
export async function cached(
  name: string,
  command: readonly string[],
  contents: readonly Buffer[],
  env?: NodeJS.ProcessEnv,
): Promise<string> {
  const hash = createHash('sha256').update(command.join('\0'));
  for (const content of contents) hash.update(content);
  const output = join(cache, `${hash.digest('hex').slice(0, 20)}-${name}`);
  if (!existsSync(output)) {
    // Renamed into place, as other test files may be building the same thing.
    const temporary = `${output}.${process.pid}.${temporaries++}`;
    mkdirSync(cache, { recursive: true });
    const { stderr } = await promisify(execFile)(command[0], [...command.slice(1), '-o', temporary], {
      cwd: root,
      env,
    });
    process.stderr.write(stderr);
    renameSync(temporary, output);
  }
  return output;
}

/** A file's contents, and those of all that it includes in quotes from its own folder or from native/. */
function withIncludes(path: string, seen: Set<string> = new Set()): Buffer[] {
  if (seen.has(path) || !existsSync(path)) return [];
  seen.add(path);
  const content = readFileSync(path);
  const names = [...content.toString().matchAll(/include\s+"([^"]+)"/g)].map((match) => match[1]);
  const paths = names.flatMap((name) => [resolve(path, '..', name), join(root, 'native', name)]);
  return [content, ...paths.flatMap((included) => withIncludes(included, seen))];
}

/** Compiles sources, given from the project's root, to objects, each by the compiler and flags that `commandFor` gives. */
export async function compileEach(
  sources: readonly string[],
  commandFor: (source: string) => string[],
  env?: NodeJS.ProcessEnv,
): Promise<string[]> {
  const objects: string[] = [];
  const queue = sources.entries();
  const worker = async (): Promise<void> => {
    for (const [index, source] of queue) {
      const command = [...commandFor(source), '-c', source];
      objects[index] = await cached(`${basename(source)}.o`, command, withIncludes(resolve(root, source)), env);
    }
  };
  await Promise.all(Array.from({ length: availableParallelism() }, worker));
  return objects;
}

/** The same with the addon's flags. `flags` come last, and so override them. */
export function compile(
  sources: readonly string[],
  toolchain: Toolchain = HOST,
  flags: readonly string[] = [],
): Promise<string[]> {
  return compileEach(sources, (source) => [
    ...toolchain,
    ...FLAGS,
    ...(source.endsWith('.c') ? C_FLAGS : []),
    '-Inative',
    ...flags,
  ]);
}

export interface Program {
  /** The program's own files. */
  sources: readonly string[];
  toolchain?: Toolchain;
  /** For compiling and linking, such as -static or a sanitizer. */
  flags?: readonly string[];
  /** Objects to link in place of a fresh build of the core. */
  core?: readonly string[];
}

/** Builds a program and gives its path. */
export async function build({ sources, toolchain = HOST, flags = [], core }: Program): Promise<string> {
  const compileFlags = flags.filter((flag) => flag !== '-static');
  const own = await compile([...sources, ...(core ? [] : coreSources())], toolchain, compileFlags);
  const objects = [...own, ...(core ?? [])];
  const contents = objects.map((object) => readFileSync(object));
  return cached(basename(sources[0], '.c'), [...toolchain, ...flags, ...objects], contents);
}
