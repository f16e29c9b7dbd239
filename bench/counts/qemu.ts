// An exact count of instructions under QEMU's user mode.
import { mkdirSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { root } from '../../scripts/build/sources.js';
import { digest, refresh, run } from '../../scripts/build/tools.js';
import { type Counter, capture } from './measure.ts';
import { CACHE } from './programs.ts';

const SOURCE = 'bench/counts/qemu-plugin.c';

export async function qemu(architecture: 'x86_64' | 'aarch64' | 'riscv64', cpu: string): Promise<Counter> {
  const emulator = `qemu-${architecture}`;
  // QEMU 9 renumbered the interface, and changed nothing that the plugin uses.
  const version = Number(/version (\d+)/.exec(capture([emulator, '--version']).toString())?.[1]) < 9 ? 1 : 2;
  const plugin = `${CACHE}/qemu-plugin-${version}.so`;
  mkdirSync(join(root, CACHE), { recursive: true });
  await refresh(plugin, digest([SOURCE]), () =>
    run('cc', ['-O2', '-Wall', '-Wextra', '-shared', '-fPIC', `-DPLUGIN_VERSION=${version}`, SOURCE, '-o', plugin]),
  );
  const log = join(root, CACHE, `qemu-${process.pid}.log`);
  return (command, input) => {
    const options = ['-cpu', cpu, '-plugin', join(root, plugin), '-d', 'plugin', '-D', log];
    const output = capture([emulator, ...options, ...command], input);
    const functions: Record<string, number> = {};
    let instructions = 0;
    for (const [, count, name] of readFileSync(log, 'utf8').matchAll(/^(\d+) (.+)$/gm)) {
      functions[name] = (functions[name] ?? 0) + Number(count);
      instructions += Number(count);
    }
    rmSync(log);
    return { output, totals: { instructions }, functions };
  };
}
