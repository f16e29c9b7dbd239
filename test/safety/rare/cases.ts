import type { Case } from '../../conformance/suite.ts';

export type Cases = () => Case[];

export const hex = (bytes: Uint8Array) => Buffer.from(bytes).toString('hex');
