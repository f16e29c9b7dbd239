// The AVX-512 back end's tables: roots in the order that its transforms read them, and shuffles for packing bits.
import { array, DSA, KEM, type Ring, range, rows } from './ring.ts';

/** Two registers of sixteen 32-bit units, each unit named by its place in the standard's order. */
type Pair = readonly [readonly number[], readonly number[]];
type Deal = (pair: Pair) => Pair;

/** A deal, from where unit i of output `side` comes from: which register, and which unit of it. */
const deal =
  (source: (i: number, side: number) => [number, number]): Deal =>
  (pair) => {
    const output = (side: number) => range(16).map((i) => pair[source(i, side)[0]][source(i, side)[1]]);
    return [output(0), output(1)];
  };

// The macros of native/backends/avx512/layers.inc.
const undealt: Deal = (pair) => pair;
const dealHalves = deal((i, side) => [i >> 3, 8 * side + (i & 7)]);
const dealLanes = deal((i, side) => [i >> 3, 2 * (i & 4) + 4 * side + (i & 3)]);
const zipDoubles = deal((i, side) => [(i >> 1) & 1, (i & 13) + 2 * side]);
const zipUnits = deal((i, side) => [i & 1, (i & 12) + 2 * side + ((i >> 1) & 1)]);
const dealUnits = deal((i, side) => [(i >> 1) & 1, (i & 12) + 2 * (i & 1) + side]);

const IN_ORDER: Pair = [range(16), range(16).map((i) => 16 + i)];

/** The pair after each deal in turn. */
function follow(start: Pair, deals: readonly Deal[]): Pair[] {
  let pair = start;
  return deals.map((next) => {
    pair = next(pair);
    return pair;
  });
}

/** The order that, taken first or last, makes the deals come to nothing. */
function undo(deals: readonly Deal[]): Pair {
  const dealt = follow(IN_ORDER, deals)[deals.length - 1].flat();
  const places = range(32).map((unit) => dealt.indexOf(unit));
  return [places.slice(0, 16), places.slice(16)];
}

const FORWARD_DEALS = [undealt, dealHalves, dealLanes, zipDoubles, dealUnits];
const INVERSE_DEALS = [undealt, zipUnits, zipDoubles, dealLanes, dealLanes];

/** One transform's table, as assembly. */
class Table {
  text: string;
  /** In a polynomial. */
  readonly units: number;

  constructor(
    private readonly ring: Ring,
    private readonly direction: 'forward' | 'inverse',
  ) {
    this.text = `\n.p2align 6\nPQ_LOCAL(${direction}_table):\n`;
    this.units = 8 * ring.bits;
    this.put([ring.q]);
  }

  /** A unit for each value, which ML-KEM's two coefficients share. */
  put(values: readonly number[]): void {
    this.text +=
      this.ring === KEM ? `.short ${values.flatMap((x) => [x, x]).join(', ')}\n` : `.long ${values.join(', ')}\n`;
  }

  align(): void {
    this.text += '.p2align 6\n';
  }

  /** `reorder` numbers the odd register's units first. */
  order(pair: Pair): void {
    for (const register of pair) this.text += `.long ${register.map((unit) => unit ^ 16).join(', ')}\n`;
  }

  /** A multiplier as the scheme's `multiply` takes it: the root, then its companion. */
  factor(x: number): [number, number] {
    return this.ring === KEM ? [KEM.montgomery(x), KEM.twist(KEM.montgomery(x))] : [x, DSA.quotient(x)];
  }

  /** The root of the butterfly between `unit` and the one `distance` after it. */
  root(unit: number, distance: number, scale = 1): number {
    const blocks = this.units / (2 * distance);
    const block = Math.floor(unit / (2 * distance));
    const index = this.direction === 'forward' ? blocks + block : 2 * blocks - 1 - block;
    return this.ring.multiply(this.ring.zeta(index), scale);
  }

  /** A layer between whole registers `apart`. Each block has its root once for each of `scales`. */
  blocks(apart: number, scales: readonly number[] = [1]): void {
    for (let unit = 0; unit < this.units; unit += 32 * apart) {
      for (const scale of scales) this.put(this.factor(this.root(unit, 16 * apart, scale)));
    }
  }

  /** A layer within pairs that have been dealt like this one. */
  layer([first, second]: Pair, scale = 1): void {
    const distance = second[0] - first[0];
    for (let base = 0; base < this.units; base += 32) {
      const factors = first.map((unit) => this.factor(this.root(base + unit, distance, scale)));
      this.put(factors.map(([root]) => root));
      this.put(factors.map(([, companion]) => companion));
      if (this.ring === DSA && distance === 1) this.put(range(16).map((i) => factors[i | 1][1]));
    }
  }
}

function forward(ring: Ring): string {
  const table = new Table(ring, 'forward');
  for (let apart = table.units / 32; apart > 1; apart /= 2) table.blocks(apart);
  table.align();
  for (const pair of follow(IN_ORDER, FORWARD_DEALS)) table.layer(pair);
  table.order(undo(FORWARD_DEALS));
  return table.text;
}

/** The first five layers of an inverse, of which one carries the scaling. */
function inverseWithinPairs(table: Table, scaledLayer: number, scale: number): void {
  const start = undo(INVERSE_DEALS);
  table.align();
  table.order(start);
  for (const [n, pair] of follow(start, INVERSE_DEALS).entries()) table.layer(pair, n === scaledLayer ? scale : 1);
}

function kemInverse(): string {
  const table = new Table(KEM, 'inverse');
  const scale = KEM.montgomery(KEM.inverse(128));
  table.put([...table.factor(scale), KEM.quotient(1, 15)]);
  inverseWithinPairs(table, 0, scale);
  for (const apart of [2, 4]) table.blocks(apart);
  return table.text;
}

function dsaInverse(): string {
  const table = new Table(DSA, 'inverse');
  const scale = DSA.montgomery(DSA.inverse(256));
  table.put([2 ** 22, 2 ** 31, 0]);
  inverseWithinPairs(table, 4, scale);
  for (const apart of [2, 4, 8]) table.blocks(apart, [scale, 1]);
  table.put(table.factor(scale));
  return table.text;
}

/** The `layout` of native/backends/avx512/bits.h for fields of `bits` bits, each in an element of `size` bytes. */
function layout(bits: number, size: number): string {
  const width = (8 / size) * bits; // of the fields in one 64-bit group
  const start = (group: number) => group * width;
  const gather = range(64).map((i) => (start(i >> 3) >> 3) + (i & 7));
  const select = range(64).map((i) => (start(i >> 3) & 7) + Math.floor((i & 7) / size) * bits + 8 * (i % size));
  const offsets = range(64).map((i) => (i & 7 ? 0 : start(i >> 3) & 7));
  // A byte takes from the group that holds its first bit, and from the next if that starts within it. The top byte of
  // a group is always zero.
  const from = (byte: number, group: number) => (group < 8 ? 8 * group + byte - (start(group) >> 3) : 7);
  const holder = (byte: number) => Math.floor((8 * byte) / width);
  const first = range(64).map((byte) => from(byte, holder(byte)));
  const second = range(64).map((byte) => from(byte, start(holder(byte) + 1) >> 3 === byte ? holder(byte) + 1 : 8));
  const members = [gather, select, offsets, first, second].map((member) => `  {\n${rows(member, 32)}  },\n`);
  return `\nstatic const layout FIELDS_${bits}_IN_${8 * size} = {\n${members.join('')}};\n`;
}

/** For each pair of ML-KEM coefficients, 1 and the pair's gamma, in Montgomery form. */
function gammas(): string {
  const gamma = (pair: number) => (pair & 1 ? -1 : 1) * KEM.zeta(64 + (pair >> 1));
  const factors = range(128).flatMap((pair) => [KEM.montgomery(1), KEM.montgomery(gamma(pair))]);
  const companions = factors.map((x) => KEM.twist(x));
  return (
    array('alignas(64) static const int16_t GAMMAS', factors, 16) +
    array('alignas(64) static const int16_t GAMMA_COMPANIONS', companions, 16)
  );
}

/** Algorithm 8 of FIPS 203 on each value of 2 eta bits, repeated to fill a register. */
function noise(eta: number): string {
  const weight = (x: number) => range(eta).reduce((sum, bit) => sum + ((x >> bit) & 1), 0);
  const values = range(Math.max(32, 4 ** eta)).map((x) => weight(x) - weight(x >> eta));
  return array(`alignas(64) static const int16_t NOISE_${eta}`, values, 32);
}

export function files(): Record<string, string> {
  const layouts = (size: number, widths: number[]) => widths.map((bits) => layout(bits, size)).join('');
  const triples = range(64).map((i) => 3 * (i >> 2) + (i & 3)); // three bytes to each 32 bits
  return {
    'native/backends/avx512/generated/mlkem_roots.inc': forward(KEM) + kemInverse(),
    'native/backends/avx512/generated/mldsa_roots.inc': forward(DSA) + dsaInverse(),
    'native/backends/avx512/generated/mlkem_tables.inc': gammas() + noise(2) + noise(3),
    'native/backends/avx512/generated/layouts.inc':
      layouts(2, [3, 4, 5, 6, 8, 10, 11, 12, 13]) +
      layouts(4, [3, 4, 10, 13, 18, 20]) +
      array('alignas(64) static const uint8_t TRIPLES', triples, 32),
  };
}
