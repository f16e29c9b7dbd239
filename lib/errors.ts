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
