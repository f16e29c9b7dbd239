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

/** What an error says besides its code and message. Code reads these, and never the message. */
export interface Details {
  /** The item of a batch that is at fault. */
  index?: number;
  /** The error of the runtime or the system that led to this one. */
  cause?: unknown;
  /** What went wrong, without the name of the call or advice on how to call it. */
  reason?: string;
  /** The argument that is at fault, where `reason` is what to say of it: "is cut off". */
  argument?: string;
}

/**
 * Every error that pqmagic raises. Test its `code`: messages may be reworded. A message never holds a secret.
 *
 * @example
 * try {
 *   ml_dsa65.assertBatch(items);
 * } catch (error) {
 *   if (error instanceof PqError && error.code === 'ERR_PQ_SIGNATURE') console.log(`item ${error.index} is bad`);
 *   else throw error;
 * }
 */
export class PqError extends Error {
  override readonly name = 'PqError';
  readonly code: PqErrorCode;
  /** The item of a batch that is at fault. */
  declare readonly index?: number;
  /** What went wrong, without the name of the call or advice on how to call it. */
  declare readonly reason?: string;
  /** The argument that is at fault, where `reason` is what to say of it: "is cut off". */
  declare readonly argument?: string;

  constructor(code: PqErrorCode, message: string, details: Details = {}) {
    super(message);
    this.code = code;
    for (const [name, value] of Object.entries(details)) {
      // The message says the rest already, so a console need not print it again.
      const enumerable = name === 'index';
      if (value !== undefined)
        Object.defineProperty(this, name, { value, enumerable, writable: true, configurable: true });
    }
  }
}

/** An error whose message is "`call`: `reason`. `advice`." */
export function callError(
  code: PqErrorCode,
  call: string,
  reason: string,
  advice?: string,
  details?: Details,
): PqError {
  const subject = details?.argument ? `${details.argument} ` : '';
  return new PqError(code, `${call}: ${subject}${reason}.${advice ? ` ${advice}.` : ''}`, { ...details, reason });
}

export const hasCode = (error: unknown, code: PqErrorCode): error is PqError =>
  error instanceof PqError && error.code === code;

/** The same error, naming the item of a batch that caused it. Errors from the caller's own code pass unchanged. */
export function atIndex(error: unknown, index: number | undefined): unknown {
  if (index === undefined || !(error instanceof PqError)) return error;
  const { code, message, cause, reason, argument } = error;
  return new PqError(code, `${message} (item ${index})`, { index, cause, reason, argument });
}

/** What kind of value came, without its content, which may be a secret. */
export function describe(value: unknown): string {
  if (value === null || value === undefined) return String(value);
  if (typeof value !== 'object') return `a ${typeof value}`;
  const type = Object.prototype.toString.call(value).slice(8, -1);
  return `${/^[AEIO]/.test(type) ? 'an' : 'a'} ${type}`;
}

/** For the argument `name` of `call`. */
export function wrongType(call: string, name: string, expected: string, value: unknown, advice?: string): PqError {
  return callError('ERR_PQ_TYPE', call, `${name} must be ${expected}, got ${describe(value)}`, advice);
}

/** Whether text is too short to be a misplaced key. A seed is 43 characters in base64, and a phrase has spaces. */
export const isShortName = (text: string): boolean => text.length <= (/^[\w./\\-]*$/.test(text) ? 40 : 20);

/** A name that was not recognised. It is repeated only if it cannot be a key. */
export const describeName = (value: unknown): string =>
  typeof value === 'string' && isShortName(value) ? JSON.stringify(value) : describe(value);

/** Turns a throw into a rejection. It keeps less alive than an async function, where thousands of calls may wait. */
export function rejecting<Outcome>(action: () => Outcome): Outcome | Promise<never> {
  try {
    return action();
  } catch (error) {
    return Promise.reject(error);
  }
}

/** Gives back a caught error, but throws a stack overflow on, since that says nothing of what was being tried. */
export function unlessOverflow(error: unknown): Error {
  // No runtime gives it a code, and V8 throws a RangeError for a shortage of memory too.
  if (/call stack|recursion/.test((error as Error)?.message)) throw error;
  return error as Error;
}

/** Gives `action`'s result or, if it throws, `otherwise`'s. Use it around whatever asks something of the runtime. */
export function attempt<Result, Other>(action: () => Result, otherwise: (error: Error) => Other): Result | Other {
  try {
    return action();
  } catch (error) {
    return otherwise(unlessOverflow(error));
  }
}
