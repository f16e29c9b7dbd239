// How each back end multiplies, and where its inverse NTTs scale and reduce. proof.ts holds each description to the
// real kernel, bit for bit, so a kernel that changes must change here too.
import { DSA, KEM, type Ring } from '../../../scripts/generate/ring.ts';

/** A way to multiply by a constant modulo q: the very representative that it gives, and a bound for any |x| <= limit. */
export interface Multiplier {
  exact(x: number, factor: number): number;
  bound(limit: number, factor: number): number;
}

/** (x f - m q) / R, where f is the factor times R, and |m| <= R / 2. */
const montgomery = (ring: Ring): Multiplier => ({
  exact(x, factor) {
    const f = ring.montgomery(factor);
    const m = BigInt.asIntN(ring.bits, BigInt(x) * BigInt(ring.twist(f)));
    return Number((BigInt(x) * BigInt(f) - m * BigInt(ring.q)) >> BigInt(ring.bits));
  },
  bound: (limit, factor) => Math.ceil((limit * Math.abs(ring.montgomery(factor))) / 2 ** ring.bits + ring.q / 2),
});

/** x factor - t q, where t is x w / 2^shift, rounded or rounded down, and w is factor 2^shift / q, rounded. */
const barrett = (ring: Ring, shift: number, rounded = true): Multiplier => ({
  exact(x, factor) {
    const t =
      (BigInt(x) * BigInt(ring.quotient(factor, shift)) + (rounded ? 1n << BigInt(shift - 1) : 0n)) >> BigInt(shift);
    return Number(BigInt(x) * BigInt(factor) - t * BigInt(ring.q));
  },
  bound(limit, factor) {
    const error = Math.abs(factor * 2 ** shift - ring.quotient(factor, shift) * ring.q) / 2 ** shift;
    return Math.ceil(limit * error + (rounded ? ring.q / 2 : ring.q)) + 1;
  },
});

/** What an inverse butterfly does beyond the standard's. */
export interface Extras {
  /** The difference's root carries the final scale. */
  scaled?: boolean;
  /** Replaces the schedule's multiplier. */
  by?: Multiplier;
  /** The sum is multiplied by the final scale, or by 1 to reduce it. */
  scaleSum?: boolean;
  reduceSum?: Multiplier | false;
}

export interface Schedule {
  multiplier: Multiplier;
  scalesFirst?: boolean;
  /** For the butterfly of coefficients i and i + length. */
  inverse(length: number, i: number): Extras;
}

const scaleAll = { scaled: true, scaleSum: true };
const kem = { montgomery: montgomery(KEM), barrett: barrett(KEM, 15) };
const dsa = { floor: barrett(DSA, 32, false), centred: barrett(DSA, 32), doubling: barrett(DSA, 31) };

const kemSchedule = (multiplier: Multiplier, reduces: (length: number, i: number) => boolean): Schedule => ({
  multiplier,
  inverse: (length, i) => (length === 2 ? scaleAll : { reduceSum: reduces(length, i) && kem.barrett }),
});

const dsaSchedule = (multiplier: Multiplier, last = multiplier): Schedule => ({
  multiplier,
  inverse: (length) => (length === 128 ? { ...scaleAll, by: last } : {}),
});

export const SCHEDULES: Record<string, { mlkem: Schedule; mldsa: Schedule }> = {
  portable: {
    mlkem: {
      multiplier: kem.montgomery,
      scalesFirst: true,
      inverse: (length) => ({ reduceSum: length === 16 && barrett(KEM, 26) }),
    },
    mldsa: dsaSchedule(montgomery(DSA)),
  },
  avx2: { mlkem: kemSchedule(kem.montgomery, (length) => length === 16), mldsa: dsaSchedule(dsa.floor, dsa.centred) },
  avx512: {
    mlkem: kemSchedule(kem.montgomery, (length) => length === 16),
    mldsa: {
      multiplier: dsa.floor,
      inverse(length, i) {
        // The first register of each block is the one that no product has scaled yet.
        const scaled = length >= 16 && i % (2 * length) < 16;
        if (length < 128) return { scaled };
        return { scaled, by: dsa.centred, scaleSum: scaled, reduceSum: !scaled && barrett(DSA, 23) };
      },
    },
  },
  neon: { mlkem: kemSchedule(kem.barrett, (length) => length === 16), mldsa: dsaSchedule(dsa.doubling) },
  rvv: {
    mlkem: kemSchedule(kem.barrett, (length, i) => (length === 8 || length === 32) && (i & (length / 2)) === 0),
    mldsa: dsaSchedule(dsa.doubling),
  },
  wasm: {
    mlkem: {
      multiplier: kem.barrett,
      inverse: (length) => (length === 16 ? scaleAll : { reduceSum: length === 2 && kem.barrett }),
    },
    mldsa: dsaSchedule(dsa.floor, dsa.centred),
  },
};
