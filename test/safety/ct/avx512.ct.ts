// No tool here can both run AVX-512 and watch it, so its machine code is analysed instead. All else that this back end
// runs is the code that Valgrind checks with AVX2.
import { expect, test } from 'vitest';
import { compile, coreSources } from '../../../scripts/build/native.ts';
import { addon, NATIVE, shipped } from '../builds.ts';
import { flowLeaks } from './x86-flow.ts';

/** The list of states, and the rounding's constants. */
const publicPointer = (name) => (/keccak|permute/.test(name) ? 'di' : name === 'decompose' ? 'd' : undefined);
/** These take no secret. The first is public by its name, and the second only asks about the CPU. */
const PUBLIC = /_vartime$|^pq_avx512_backend$/;

test.each([
  ['the shipped linux-x64 objects', () => shipped('x64')],
  ["the addon's objects", addon],
])(
  'in %s, no AVX-512 kernel has a path on which a secret reaches a branch, an address or a memory mask',
  async (_, core) => {
    const objects = (await core()).objects.filter((_, i) => coreSources()[i].includes('/avx512/'));
    const functions = objects.flatMap((object) => flowLeaks(object, publicPointer));
    expect(functions.map(([name]) => name)).toEqual(
      expect.arrayContaining(['pq_avx512_keccak8', 'compress', 'make_hint']),
    );
    expect(functions.filter(([name, leaks]) => leaks.length > 0 && !PUBLIC.test(name))).toEqual([]);
    // The rejection samplers do leak their public input, and the analysis must see that.
    for (const [, leaks] of functions.filter(([name]) => name.endsWith('_vartime'))) expect(leaks).not.toEqual([]);
  },
);

test('each planted leak is found', async () => {
  const [object] = await compile([`${NATIVE}/leaky_avx512.S`]);
  expect(flowLeaks(object).map(([name, leaks]) => `${name}, ${leaks.map((leak) => leak.split(':')[0])}`)).toEqual([
    'branch_on_mask, branch',
    'branch_in_second_turn, branch',
    'address_after_spill, address',
    'gather, address',
    'masked_store, masked access',
  ]);
});
