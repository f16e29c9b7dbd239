import { PqError } from '../checks/errors.ts';

/** A global that some hosts lack, such as jsdom and React Native. Ask at each use, since a polyfill may come late. */
export function hostGlobal<Name extends keyof typeof globalThis>(name: Name): (typeof globalThis)[Name] {
  const value = globalThis[name];
  if (!value) throw new PqError('ERR_PQ_BACKEND', `This runtime has no ${name}. Define it as a global.`);
  return value;
}
