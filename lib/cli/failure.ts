import { getSystemErrorMap } from 'node:util';

/** A bad signature, or a file that does not decrypt. */
export const REJECTED = 1;
/** Anything else. */
export const FAILED = 2;

/** Ends the command with one line and an exit status. */
export class Failure extends Error {
  readonly status: number;

  constructor(message: string, status = FAILED) {
    super(message);
    this.status = status;
  }
}

export const codeOf = (error: unknown): string | undefined => (error as NodeJS.ErrnoException | undefined)?.code;

/** An error of the operating system, as "cannot read x: permission denied". Any other passes unchanged. */
export function cannot(action: string, error: unknown): unknown {
  const cause = getSystemErrorMap().get((error as NodeJS.ErrnoException).errno ?? 0)?.[1];
  return cause ? new Failure(`cannot ${action}: ${cause}`) : error;
}

/** A message of the library, without the call that it starts with or advice on how to call. */
export const withoutCall = (error: unknown): string => (error as Error).message.replace(/^[\w -]+: |\. Pass .*/g, '');
