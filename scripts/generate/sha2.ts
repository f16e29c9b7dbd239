// The constants of SHA-256 and SHA-512 (FIPS 180-4, sections 4.2 and 5.3), from their definitions.
import { array, range } from './ring.ts';

const PRIMES = range(410).filter((x) => x > 1 && range(x).every((d) => d < 2 || x % d !== 0));

/** The first `bits` bits of the fractional part of a prime's square or cube root, in hexadecimal. */
function fraction(prime: number, degree: bigint, bits: number): string {
  const scaled = BigInt(prime) << (degree * BigInt(bits));
  let root = 0n;
  for (let bit = 1n << BigInt(bits + 3); bit > 0n; bit >>= 1n) {
    if ((root | bit) ** degree <= scaled) root |= bit;
  }
  return BigInt.asUintN(bits, root)
    .toString(16)
    .padStart(bits / 4, '0');
}

function constants(bits: number, rounds: number): string {
  const name = `pq_sha${8 * bits}`;
  const perRound = PRIMES.slice(0, rounds).map((prime) => `0x${fraction(prime, 3n, bits)}`);
  const start = PRIMES.slice(0, 8).map((prime) => fraction(prime, 2n, bits));
  const startBytes = [...Buffer.from(start.join(''), 'hex')];
  return (
    array(`const uint${bits}_t ${name}_constants`, perRound, 256 / bits) +
    array(`static const uint8_t SHA${8 * bits}_START`, startBytes, 16)
  );
}

export const files = (): Record<string, string> => ({
  'native/hash/generated/sha2.inc': constants(32, 64) + constants(64, 80),
});
