import type { BackendName } from '../platform/abi.ts';

export type { BackendName };
export interface BackendInfo {
  name: BackendName;
  /** Those that `withBackend` accepts here, fastest first. */
  available: BackendName[];
  /** Why a faster back end, which this platform should have, does not serve. */
  fallbackReason?: string;
}
