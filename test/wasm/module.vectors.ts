// The vectors on the committed module, in Node.
import { platform } from '../../lib/platform/node.ts';
import { binaryExecutor } from '../conformance/calls.ts';
import { testVectors } from '../conformance/register.ts';

testVectors(binaryExecutor(platform.openWasm()), 10_000);
