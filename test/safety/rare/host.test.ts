import { describe, expect, test } from 'vitest';
import { openBinary } from '../../conformance/binaries.ts';
import { binaryExecutor } from '../../conformance/calls.ts';
import { driverBackends, driverExecutor } from '../../conformance/driver.ts';
import { check } from '../../conformance/suite.ts';
import { addon } from '../builds.ts';
import { checkedDriver } from '../checked.ts';
import { longSamplers } from './keys.ts';
import { testRarePaths } from './register.ts';

const driver = await checkedDriver(addon());

describe.each(await driverBackends([driver]))('%s, with its contracts asserted,', (backend) => {
  testRarePaths(driverExecutor([driver], backend));
});

describe('wasm', () => testRarePaths(binaryExecutor((family) => openBinary('wasm', family))));

test('a kernel that is right modulo q but outside its bound breaks a contract', async () => {
  const executor = driverExecutor(['env', 'PQMAGIC_BREAK_CONTRACT=1', driver], 'portable');
  await expect(check(executor, longSamplers())).rejects.toThrow('broken contract in');
});
