// Arithmetic and formatting for the table generators.

export function range(count: number): number[] {
  return Array.from({ length: count }, (_, i) => i);
}

/** Integers modulo one scheme's q, in words of `bits` bits. Results are centred. */
export class Ring {
  constructor(
    readonly q: number,
    readonly bits: number,
    private readonly root: number,
    private readonly layers: number,
  ) {}

  multiply(a: number, b: number): number {
    const q = BigInt(this.q);
    const product = Number((((BigInt(a) * BigInt(b)) % q) + q) % q);
    return product > this.q / 2 ? product - this.q : product;
  }

  power(base: number, exponent: number): number {
    if (exponent === 0) return 1;
    const half = this.power(this.multiply(base, base), exponent >> 1);
    return exponent % 2 ? this.multiply(half, base) : half;
  }

  inverse(x: number): number {
    return this.power(x, this.q - 2);
  }

  /** zeta^BitRev(i), as the standards number the roots. */
  zeta(i: number): number {
    const reversed = range(this.layers).reduce((sum, bit) => 2 * sum + ((i >> bit) & 1), 0);
    return this.power(this.root, reversed);
  }

  /** x 2^bits mod q. */
  montgomery(x: number): number {
    return this.multiply(x, 2 ** this.bits);
  }

  /** x / q mod 2^bits, signed: the companion of x in a Montgomery multiplication. */
  twist(x: number): number {
    let inverse = 1n;
    for (let step = 0; step < 5; step++) inverse = BigInt.asUintN(32, inverse * (2n - BigInt(this.q) * inverse));
    return Number(BigInt.asIntN(this.bits, BigInt(x) * inverse));
  }

  /** x 2^bits / q, rounded: the companion of x in a Barrett multiplication. */
  quotient(x: number, bits: number = this.bits): number {
    const scaled = (BigInt(Math.abs(x)) * 2n ** BigInt(bits + 1)) / BigInt(this.q);
    return Math.sign(x) * Number((scaled + 1n) / 2n);
  }
}

export const KEM = new Ring(3329, 16, 17, 7);
export const DSA = new Ring(8380417, 32, 1753, 8);

/** The inside of a C initialiser. */
export function rows(values: readonly (number | string)[], perRow: number): string {
  const row = (i: number): string => `    ${values.slice(i * perRow, (i + 1) * perRow).join(', ')},\n`;
  return range(Math.ceil(values.length / perRow))
    .map(row)
    .join('');
}

/** A C array, such as `array('static const int16_t ROOTS', values, 16)`. */
export function array(declaration: string, values: readonly (number | string)[], perRow: number): string {
  return `\n${declaration}[${values.length}] = {\n${rows(values, perRow)}};\n`;
}
