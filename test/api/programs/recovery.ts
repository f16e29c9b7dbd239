// Things that go wrong around a call, after which the library must be whole. The argument says which.
import assert from 'node:assert/strict';
import { backend, ml_dsa65 } from '../../../lib/index.ts';

const message = new Uint8Array(5);

/** Runs `action` at the very end of the stack, and then one frame higher each time, until it has room. */
function atTheBrink(action) {
  try {
    return atTheBrink(action);
  } catch (error) {
    assert(error instanceof RangeError, error);
    return action();
  }
}

const CASES = {
  async overflow() {
    // The first use too, which loads and tests the back end.
    const key = atTheBrink(() => ml_dsa65.generateKey());
    const signature = key.sign(message);
    const calls = [];
    for (let round = 0; round < 60; round++) {
      assert(atTheBrink(() => key.publicKey.verify(signature, message)));
      assert(
        key.publicKey.verify(
          atTheBrink(() => key.sign(message)),
          message,
        ),
      );
    }
    for (const signed of [message, new Uint8Array(600_000)]) {
      let left = 100;
      atTheBrink(() => {
        calls[calls.length] = key.signAsync(signed).catch(() => {});
        if (left-- > 0) throw new RangeError('once more, a frame higher');
      });
    }
    await Promise.all(calls);
    await key.publicKey.assertAsync(await key.signAsync(message), message);
  },
  oversized() {
    const key = ml_dsa65.generateKey();
    const item = { signature: key.sign(message), message, publicKey: key.publicKey };
    assert.throws(() => ml_dsa65.verifyEach(Array(1e6).fill(item)), { code: 'ERR_PQ_LENGTH' });
    assert.throws(() => ml_dsa65.signBatch(Array(1e6).fill(message), key), { code: 'ERR_PQ_LENGTH' });
    assert.throws(() => ml_dsa65.keygenBatch(1e6), { code: 'ERR_PQ_LENGTH' });
    assert.deepEqual(ml_dsa65.verifyEach([item]), [true]);
  },
};

await CASES[process.argv[2]]();
console.log(backend().name, backend().fallbackReason ?? 'whole');
