// prebuilt.prebuilds.ts has Windows unwind these frames. This sees that no assembly makes a frame of another kind.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { list, root } from '../../scripts/build/sources.js';

const MOVES_RSP = /^\s*(push|pop|leave|enter|call)q?\b(?!_).*|^.*,\s*%rsp\s*(\/\*.*)?$/gm;

test("x86-64 assembly moves rsp only through asm.h's macros, which tell Windows how to unwind it", () => {
  const sources = list('native', /\.(S|inc)$/).map((path) => [path, readFileSync(join(root, path), 'utf8')]);
  const x86 = sources.filter(([, text]) => /%[xyz]mm|%r[a-d]x/.test(text));
  expect(x86.length).toBeGreaterThan(3);
  expect(x86.flatMap(([path, text]) => (text.match(MOVES_RSP) ?? []).map((line) => `${path}: ${line}`))).toEqual([]);
});

test.each(['  push %rbx', '  sub $(64), %rsp', '  call helper'])('"%s" would be found', (line) => {
  expect(`  mov %rsp, %r8\n${line}\n  enter_frame 8, %rbx`.match(MOVES_RSP)).toEqual([line]);
});
