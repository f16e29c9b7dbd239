// The hybrids of ML-KEM and a curve. To JavaScript they are KEMs like any other.

import { wasmModule } from '../platform/files.ts';
import { HYBRID } from '../table/families.ts';
import { kemImplementation } from './kem.ts';

export const hybrid = /* @__PURE__ */ kemImplementation({ family: HYBRID, module: () => wasmModule('hybrid') });
