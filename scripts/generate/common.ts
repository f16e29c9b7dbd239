// The constants of FIPS 202, 203 and 204, from their definitions.
import { array, DSA, KEM, range } from './ring.ts';

/** FIPS 202, Algorithms 5 and 6. */
function roundConstants(): string[] {
  let register = 1;
  return range(24).map(() => {
    let constant = 0n;
    for (const j of range(7)) {
      constant |= BigInt(register & 1) << (2n ** BigInt(j) - 1n);
      register = (register << 1) ^ (register & 0x80 ? 0x171 : 0);
    }
    return `0x${constant.toString(16).padStart(16, '0')}`;
  });
}

export function files(): Record<string, string> {
  const kemZetas = range(128).map((i) => KEM.montgomery(KEM.zeta(i)));
  const dsaZetas = range(256).map((i) => DSA.montgomery(DSA.zeta(i)));
  return {
    'native/backends/generated/constants.inc':
      array('const uint64_t pq_keccak_constants', roundConstants(), 4) +
      array('const int16_t pq_mlkem_zetas', kemZetas, 16) +
      array('const int32_t pq_mldsa_zetas', dsaZetas, 8),
  };
}
