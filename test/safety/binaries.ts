// The back ends that run in this process, at the flat ABI.
import { BACKEND_NAMES, Status } from '../../lib/platform/abi.ts';
import { type Addon, addonBinary } from '../../lib/platform/addon.ts';
import type { Binary } from '../../lib/platform/binary.ts';
import { platform } from '../../lib/platform/node.ts';

const addon = platform.loadAddon() as Addon;

export const BINARIES: [string, Binary][] = BACKEND_NAMES.flatMap((name, id) => {
  if (name === 'wasm') return [[name, platform.openWasm()]];
  const status = addon.open(id);
  if (status !== Status.ok && status !== Status.unsupported) throw new Error(`${name} failed its self-test`);
  return status === Status.ok ? [[name, addonBinary(addon, id)]] : [];
});
