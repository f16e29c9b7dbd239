// Scalar code with no rotations of its own. A register holds its word turned by some amount, and the instruction that
// next reads it makes up the difference in its shifted operand.

interface Value {
  operation?: 'eor' | 'bic';
  operands: Word[];
  /** How far left the register must be rotated. It is that of the first operand, and is fixed once it is asked for. */
  turn?: number;
}

/** The value in a register, rotated left. */
export interface Word {
  register: string;
  value: Value;
  by: number;
}

export const held = (register: string, turn = 0): Word => ({ register, value: { operands: [], turn }, by: 0 });

export const rotated = (word: Word, more: number): Word => ({ ...word, by: word.by + more });

export function turnOf({ value, by }: Word): number {
  value.turn ??= turnOf(value.operands[0]);
  return (value.turn + by) & 63;
}

/** Tries to give a word this turn, by swapping the operands of any eor behind it whose own turn is not yet fixed. */
export function steer({ value, by }: Word, turn: number): boolean {
  const wanted = (turn - by) & 63;
  if (value.turn !== undefined) return value.turn === wanted;
  const [first, second] = value.operands;
  if (value.operation === 'eor' && steer(second, wanted)) value.operands = [second, first];
  else if (!steer(first, wanted)) return false;
  value.turn = wanted;
  return true;
}

/** Turns a register that is turned by `from`, so that it is turned by `to`. */
export const turning = (register: string, from: number, to: number): string[] =>
  from === to ? [] : [`ror ${register}, ${register}, #${(to - from) & 63}`];

export class Listing {
  readonly lines: (string | Word)[] = [];

  emit(operation: 'eor' | 'bic', register: string, a: Word, b: Word): Word {
    const result = { register, value: { operation, operands: [a, b] }, by: 0 };
    this.lines.push(result);
    return result;
  }

  /** Puts the instructions so far out of `steer`'s reach. */
  fixTurns(): void {
    for (const line of this.lines) if (typeof line !== 'string') turnOf(line);
  }

  code(): string[] {
    return this.lines.map((line) => {
      if (typeof line === 'string') return line;
      const [a, b] = line.value.operands;
      const shift = (turnOf(line) - turnOf(b)) & 63;
      return `${line.value.operation} ${line.register}, ${a.register}, ${b.register}${shift ? `, ror #${shift}` : ''}`;
    });
  }
}
