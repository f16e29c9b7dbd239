// ML-KEM (FIPS 203).

import { wasmModule } from '../platform/files.ts';
import { ML_KEM } from '../table/families.ts';
import { kemImplementation } from './kem.ts';

export const mlKem = /* @__PURE__ */ kemImplementation({ family: ML_KEM, module: () => wasmModule('ml-kem') });
