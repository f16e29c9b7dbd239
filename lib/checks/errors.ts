export type PqErrorCode =
  | 'ERR_PQ_TYPE'
  | 'ERR_PQ_LENGTH'
  | 'ERR_PQ_OPTION'
  | 'ERR_PQ_KEY'
  | 'ERR_PQ_FORMAT'
  | 'ERR_PQ_ALGORITHM'
  | 'ERR_PQ_PASSPHRASE'
  | 'ERR_PQ_NO_SEED'
  | 'ERR_PQ_STATE'
  | 'ERR_PQ_SIGNATURE'
  | 'ERR_PQ_NO_MATCH'
  | 'ERR_PQ_DECRYPT'
  | 'ERR_PQ_RANDOM'
  | 'ERR_PQ_BACKEND';

/** Every error that pqmagic raises. Its message never holds a secret. */
export class PqError extends Error {
  override readonly name = 'PqError';
  readonly code: PqErrorCode;
  /** The item of a batch that is at fault. */
  declare readonly index?: number;

  constructor(code: PqErrorCode, message: string, index?: number) {
    super(message);
    this.code = code;
    if (index !== undefined) this.index = index;
  }
}

/** The same error, naming the item of a batch that caused it. Errors from the caller's own code pass unchanged. */
export function atIndex(error: unknown, index: number | undefined): unknown {
  if (index === undefined || !(error instanceof PqError)) return error;
  return new PqError(error.code, `${error.message} (item ${index})`, index);
}

/** What kind of value came, without its content, which may be a secret. */
export function describe(value: unknown): string {
  if (value === null || value === undefined) return String(value);
  if (typeof value !== 'object') return `a ${typeof value}`;
  const type = Object.prototype.toString.call(value).slice(8, -1);
  return `${/^[AEIO]/.test(type) ? 'an' : 'a'} ${type}`;
}

/** For the argument `name` of `call`. `advice` starts with a space. */
export function wrongType(call: string, name: string, expected: string, value: unknown, advice = ''): PqError {
  return new PqError('ERR_PQ_TYPE', `${call}: ${name} must be ${expected}, got ${describe(value)}.${advice}`);
}

/** A name that was not recognised. It is repeated only if it is too short to be a misplaced key. */
export function describeName(value: unknown): string {
  return typeof value === 'string' && value.length <= 20 ? JSON.stringify(value) : describe(value);
}

/** Turns a throw into a rejection. It keeps less alive than an async function, where thousands of calls may wait. */
export function rejecting<Outcome>(action: () => Outcome): Outcome | Promise<never> {
  try {
    return action();
  } catch (error) {
    return Promise.reject(error);
  }
}

/** Throws `error` again if it means only that the caller's stack ran out, which says nothing of what was being tried. */
export function passOverflow(error: unknown): void {
  if (/call stack|recursion/.test((error as Error).message)) throw error;
}
