// The vectors on the committed modules, in Node.
import { openBinary } from '../conformance/binaries.ts';
import { binaryExecutor } from '../conformance/calls.ts';
import { testVectors } from '../conformance/register.ts';

testVectors(
  binaryExecutor((family) => openBinary('wasm', family)),
  10_000,
);
