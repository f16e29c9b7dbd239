// SLH-DSA's faults. Its self-test stops most others before any test can run.
import type { Catcher, Mutant } from './table.ts';

const api = (test, complaint): Catcher => ['test', 'slh-dsa/api.test', test, complaint];
const abi = (test, complaint): Catcher => ['test', 'slh-dsa/abi.test', test, complaint];
// Any path leads to some root, which the layer above then signs, so the signature is valid and only its bytes are wrong.
const vectors: Catcher = [
  'vectors',
  'slh-dsa/host.vectors',
  'portable passes a sample of ACVP slh-dsa-siggen',
  'wrong bytes',
];
const kernels: Catcher = ['test', 'conformance/kernels.test', 'the portable kernels', 'FAILED slhdsa: SHA-256 chains'];
const taint: Catcher = ['ct', 'taint.ct', "addon's objects no branch or address of portable", 'Conditional jump'];
const residue: Catcher = ['memory', 'residue.memory', "the addon's portable", '+   "workspace": ['];

// biome-ignore format: a table
export const MUTANTS: Mutant[] = [
  ['a wrong root accepted', 'schemes/slhdsa/slhdsa.c', '? PQ_KEY_INCONSISTENT : PQ_OK', '? PQ_OK : PQ_OK', api('portable a secret key with a wrong root', 'expected ERR_PQ_KEY')],
  ['a root compared in part', 'schemes/slhdsa/slhdsa.c', 'memcmp(node, public_key + n, n)', 'memcmp(node, public_key + n, n - 1)', abi('every byte of the root', 'expected +0 to be 5')],
  ['a tree index of 32 bits', 'schemes/slhdsa/address.h', '(uint32_t)(tree >> 32)', '0', api('SHA2-128f.* noble verifies', 'expected false to be true')],
  ['a path from the wrong piece of a tall FORS tree', 'schemes/slhdsa/fors.c', 'if (piece == revealing)', 'if (i == 0)', vectors],
  ['pieces taken on trust', 'schemes/slhdsa/slhdsa.c', 'sizeof label) != 0', '4) != 0', abi('refuses pieces', 'expected +0 to be 1')],
  ['a carry out of the position in a chain', 'hash/sha2_lanes.h', '(x[POSITION] + 1)) & 0xff', '(x[POSITION] + 1))', kernels],
  ['a branch on a secret value', 'schemes/slhdsa/hash.c', 'set_type(&chains[i].address, type);', '$& if (chains[i].value[0] == 1) pq_wipe(chains, 0);', taint],
  ['secret chains in public memory', 'schemes/slhdsa/hash.c', 'SECRET_ARRAY(key->context, slh_chain', 'PUBLIC_ARRAY(key->context, slh_chain', residue],
  ['a second reading that goes unchecked', 'lib/schemes/slh-dsa.ts', 'if (!same)', 'if (!same && !call)', api('differs at its second reading', 'it resolved')],
  ['zeros for deterministic signing', 'lib/schemes/slh-dsa.ts', 'secretKey[2 * n + i]', '0', api("are noble's", "to be '747ef81c")],
];
