// The numbers of native/pqmagic.h, which says what each of them means.

export const MAX_ITEMS = 64;
export const HASH_STATE_BYTES = 201;

/** The index is the core's id. */
export const BACKEND_NAMES = ['avx512', 'avx2', 'neon', 'rvv', 'portable', 'wasm'] as const;
export type BackendName = (typeof BACKEND_NAMES)[number];

export const Status = {
  ok: 0,
  badRequest: 1,
  keyOutOfRange: 2,
  keyInconsistent: 3,
  lowOrderPoint: 4,
  badSignature: 5,
  unsupported: 6,
  selfTestFailed: 7,
  invalidPoint: 8,
  noScalar: 9,
} as const;

export const Operation = {
  keygen: 0,
  publicKey: 1,
  preparePublic: 2,
  prepareSecret: 3,
  encapsulate: 4,
  decapsulate: 5,
  sign: 6,
  verify: 7,
  slotSizes: 8,
  hash: 9,
  randomize: 10,
  digest: 11,
  piece: 12,
} as const;

const FAMILY_ROWS = 16;

/** An algorithm's number, from its row in the table. */
export const algorithmId = ({ family, row }: { family: { id: number }; row: number }): number =>
  family.id * FAMILY_ROWS + row;
export const familyOf = (algorithm: number): number => Math.floor(algorithm / FAMILY_ROWS);

/** The hashes come with every family. */
export const HashId = { 'SHA3-256': 64, 'SHA3-512': 65, SHAKE128: 66, SHAKE256: 67 } as const;

export const Flag = { prepared: 1, mu: 2, resume: 4, suspend: 8, precomputed: 16 } as const;

/** A request starts with its operation, algorithm and count. */
export const HEADER_WORDS = 3;
export const ITEM_WORDS = 9;
/** Word indices within an item. */
export const Field = {
  flags: 0,
  key: 1,
  input: 2,
  message: 3,
  messageLength: 4,
  output: 5,
  outputLength: 6,
  secret: 7,
  status: 8,
} as const;
