// Running the driver where AVX-512 is to be had.

import { addonObjects } from '../../scripts/build/native.ts';
import { emulated } from '../../scripts/check/avx512-runner.ts';
import { buildDriver, driverBackends } from './driver.ts';

/** The driver around the very objects of the addon, static so that an emulator can run it. */
export const staticAddonDriver = () => buildDriver({ core: addonObjects(), flags: ['-static'] });

/** What to put before a program that needs AVX-512: nothing where this CPU has it, else the runner. */
export async function avx512Prefix() {
  const direct = (await driverBackends([await staticAddonDriver()])).includes('avx512');
  return direct ? [] : emulated('Tiger Lake');
}
