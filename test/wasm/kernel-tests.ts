// The JavaScript half of kernel_host.c. Nothing here needs Node, so that browsers can run it too.
import { bytesToHex } from '@noble/hashes/utils.js';

const FAULTS = ['none', 'wrong bit', 'read past the end', 'read before the start'];

function instantiate(bytes: Uint8Array, failures = new Set<string>()) {
  const report = (at: number) => failures.add(String.fromCharCode(...memory.subarray(at, memory.indexOf(0, at))));
  const { exports } = new WebAssembly.Instance(new WebAssembly.Module(bytes), { env: { report } });
  const memory = new Uint8Array(exports.memory.buffer);
  return { exports, memory };
}

/** The names of the checks that fail. Throws if a kernel reaches outside its operands. */
export function failedKernels(bytes: Uint8Array, fault = 'none') {
  const failures = new Set<string>();
  instantiate(bytes, failures).exports.kernels(FAULTS.indexOf(fault));
  return [...failures];
}

export function fieldDigest(bytes: Uint8Array) {
  const { exports, memory } = instantiate(bytes);
  const at = exports.field();
  return bytesToHex(memory.subarray(at, at + 32));
}
