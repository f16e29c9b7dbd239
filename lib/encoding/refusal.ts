import { PqError, type PqErrorCode } from '../checks/errors.ts';

/** Why a file cannot be used, as the end of a sentence: "is cut off". `explain` supplies the start. */
export class Refusal extends PqError {}

export function refuse(predicate: string, code: PqErrorCode = 'ERR_PQ_FORMAT'): never {
  throw new Refusal(code, predicate);
}

export function explain(subject: string, error: unknown): unknown {
  return error instanceof Refusal ? new PqError(error.code, `${subject} ${error.message}.`) : error;
}

/** The most that an encoded key or a passphrase may hold, in bytes or characters. */
const MAX_LENGTH = 1 << 20;

export function checkLimit(length: number): void {
  if (length > MAX_LENGTH) refuse(`is ${length} bytes long, past the limit of 1 MiB`, 'ERR_PQ_LENGTH');
}
