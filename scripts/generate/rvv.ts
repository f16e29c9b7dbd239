// The tables of the RISC-V back end, as assembly. native/backends/rvv/ntt.S and packing.S describe their layouts.
import { DSA, KEM, type Ring, range } from './ring.ts';

const DIRECTIVES: Record<number, string> = { 8: '.byte', 16: '.half', 32: '.word' };

function table(label: string, bits: number, values: number[]): string {
  const perRow = bits === 32 ? 8 : 16;
  const row = (i: number): string => `  ${DIRECTIVES[bits]} ${values.slice(i * perRow, (i + 1) * perRow).join(', ')}\n`;
  return `\n.p2align 4\n.L${label}:\n${range(values.length / perRow)
    .map(row)
    .join('')}`;
}

/** The roots of each pass, in both directions. The inverse's outer root in pass `scaled` carries its final factor. */
function roots(name: string, ring: Ring, layers: number, scaled: number): string {
  const scale = ring.montgomery(ring.inverse(2 ** layers));
  return range(4)
    .flatMap((pass) => {
      const blocks = 4 ** pass;
      const forward = (block: number): number[] => {
        const m = blocks + block;
        return [ring.zeta(m), ring.zeta(2 * m), ring.zeta(2 * m + 1)];
      };
      const inverse = (block: number): number[] => {
        const [outer, right, left] = forward(blocks - 1 - block);
        return [ring.multiply(outer, pass === scaled ? scale : 1), left, right];
      };
      const fields = 2 * pass + 1 < layers ? 3 : 1;
      return Object.entries({ forward, inverse }).map(([direction, rootsOf]) => {
        const values = range(Math.max(blocks, 16)).flatMap((i) => rootsOf(i % blocks).slice(0, fields));
        const quotients = values.map((root) => ring.quotient(root, ring.bits - 1));
        return table(`${name}_${direction}_${pass}`, ring.bits, [...values, ...quotients]);
      });
    })
    .join('');
}

/** For each byte of four units of `width` bits: the byte of the shifted even units that it takes, then of the odd. */
function byteSources(width: number): number[] {
  const NONE = 16;
  return range(16).flatMap((byte) =>
    [0, 1].map((parity) => {
      const unit = [parity, parity + 2].find((n) => n * width < 8 * (byte + 1) && 8 * byte < (n + 1) * width);
      return unit === undefined ? NONE : 4 * (unit >> 1) + byte - ((unit * width) >> 3);
    }),
  );
}

export function files(): Record<string, string> {
  const widths = range(11).map((i) => 6 + 2 * i);
  return {
    'native/backends/rvv/generated/roots.inc': roots('mlkem', KEM, 7, 3) + roots('mldsa', DSA, 8, 0),
    'native/backends/rvv/generated/byte_sources.inc': table('byte_sources', 8, widths.flatMap(byteSources)),
  };
}
