// V8 keeps a short array in its heap. Asked for a view of it, it moves the bytes and leaves the old ones unwiped.
import { expect, test } from 'vitest';
import { runProgram } from '../../helpers/program.ts';

test.each(['portable', 'wasm'])('on %s, a short secret that was wiped is nowhere in the process', (backend) => {
  const { status, stdout, stderr } = runProgram('heap', [], { PQMAGIC_BACKEND: backend });
  expect({ status, stdout, stderr }).toEqual({ status: 0, stdout: 'a planted view\n', stderr: '' });
});
