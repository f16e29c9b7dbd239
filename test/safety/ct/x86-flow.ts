// Follows secrets through disassembled x86-64 functions, along every path, without running them.
//
// Arguments in registers are public. All memory is secret, except constants, what a function has itself put on its
// stack, and what it has declassified there. A store whose offset is not constant is taken to stay within its own array.
import { disassemble } from './disassembly.ts';

interface Instruction {
  address: number;
  name: string;
  operands: string[];
  /** What a call or a jump out of the function refers to. */
  symbol?: string;
}

/** `table` points at public memory. A number is a constant, and `sp<n>` is a stack address. What is absent is secret. */
type Value = 'public' | 'table' | `sp${number}` | number | undefined;
/** By register, `flags`, or the offset of a byte of stack. */
type State = Map<string | number, Value>;

const SIZES = { byte: 1, word: 2, dword: 4, qword: 8, xmmword: 16, ymmword: 32, zmmword: 64 };
const ARGUMENTS = ['di', 'si', 'd', 'c', 'r8', 'r9'];
const PRESERVED = /^(b|bp|sp|r1[2-5]|-?\d+)$/;
/** Where a frame starts afresh once it has been aligned. */
const REALIGNED = -(2 ** 20);

const REGISTER = /\b(r\d+[dwb]?|[re]?(?:[abcd]x|si|di|bp|sp)|[abcd][lh]|(?:si|di|bp|sp)l|[xyz]mm\d+|k[0-7])\b/g;
const IGNORED = /^(nop|endbr64|int3|vzero|cdqe|cwde)/;
const COMPARES = /^(cmp|test|bt|k(or)?test.|v?ptest)$/;
const SETS_FLAGS = /^(add|sub|and|or|xor|neg|imul|andn|bzhi|popcnt|[lt]zcnt|bls[ir])$/;
const MERGES_FLAGS = /^(adc|sbb|inc|dec|s[ah][lr]|ro[lr])$/;
const KEEPS_FLAGS = /^(v|k|mov|lea|not|set|cmov|p[a-z]+|s[ah][lr]x|rorx)/;
const OVERWRITES =
  /^(mov(?![lh]p)|lea|k|andn|bzhi|popcnt|s[ah][lr]x|rorx|v(?!pternlog|perm[it]2|pmadd52|pdp|psh[lr]dv))/;

function register(name: string) {
  return name.replace(/^[xyz]mm/, 'v').replace(/^(r\d+)[dwb]$|^[re]?([abcd])[xlh]$|^[re]?(si|di|bp|sp)l?$/, '$1$2$3');
}

const registersIn = (text: string) => (text.match(REGISTER) ?? []).map(register);
const stackOffset = (value: Value) => (String(value).startsWith('sp') ? Number(String(value).slice(2)) : undefined);
const mix = (values: Value[]): Value => (values.includes(undefined) ? undefined : 'public');
const isMemory = (operand: string) => operand.includes('[');
const inBrackets = (operand: string) => /\[(.*)\]/.exec(operand)?.[1] ?? '';

function address(state: State, operand: string): Value {
  const sum = inBrackets(operand);
  if (sum.startsWith('rip')) return 'table';
  const parts = registersIn(sum).map((name) => state.get(name));
  if (mix(parts) && parts[0] === 'table') return 'table';
  const [, sign, distance = 0] = /([+-]) (0x\w+)$/.exec(sum) ?? [];
  const base = parts.length === 1 ? stackOffset(parts[0]) : undefined;
  return base === undefined ? mix(parts) : `sp${base + (sign === '-' ? -1 : 1) * Number(distance)}`;
}

const bytesOf = (operand: string, start: number) =>
  Array.from({ length: SIZES[operand.split(' ')[0]] }, (_, i) => start + i);

function read(state: State, operand: string): Value {
  if (/^-?(0x)?[\da-f]+$/.test(operand)) return operand.startsWith('-') ? -Number(operand.slice(1)) : Number(operand);
  if (!isMemory(operand)) return state.get(registersIn(operand)[0]);
  const where = address(state, operand);
  const offset = stackOffset(where);
  if (offset === undefined) return where === 'table' ? 'public' : undefined;
  const bytes = bytesOf(operand, offset).map((byte) => state.get(byte));
  return mix(bytes) && (bytes.length === 8 ? bytes[0] : 'public');
}

function write(state: State, operand: string, value: Value) {
  if (!isMemory(operand)) return void state.set(registersIn(operand)[0], value);
  const offset = stackOffset(address(state, operand));
  if (offset === undefined) return;
  for (const byte of bytesOf(operand, offset)) state.set(byte, byte === offset ? value : mix([value]));
}

function moveStack(state: State, distance: number) {
  state.set('sp', `sp${stackOffset(state.get('sp')) + distance}`);
}

function call(state: State, symbol?: string) {
  const [start, size] = [stackOffset(state.get('di')), state.get('si')];
  if (symbol === 'pq_declassify') for (let i = 0; i < Number(size); i++) state.set(start + i, 'public');
  for (const place of state.keys()) if (!PRESERVED.test(`${place}`)) state.delete(place);
}

function compute(state: State, { name, operands }: Instruction): Value {
  const [target, ...sources] = operands;
  if (name === 'lea') return address(state, sources[0]);
  if (/^(.?p?xor|kxnor|sub$)/.test(name) && operands.at(-1) === operands.at(-2) && !target.includes('{'))
    return 'public';
  const values = sources.map((source) => read(state, source));
  const old = read(state, target);
  const partial = /^([abcd][lhx]|(si|di|bp)l?|r\d+[wb])$/.test(target) || /\{k.\}$/.test(target);
  if (/^mov(abs)?$/.test(name) && !partial) return values[0];
  if (name === 'and' && target === 'rsp') return `sp${REALIGNED}`;
  if (/^(add|sub)$/.test(name) && typeof values[0] === 'number') {
    if (old === 'table') return old;
    if (stackOffset(old) !== undefined) return `sp${stackOffset(old) + (name === 'add' ? values[0] : -values[0])}`;
  }
  if (partial || !OVERWRITES.test(name)) values.push(old);
  if (/^(set|cmov|adc|sbb)/.test(name)) values.push(state.get('flags'));
  return mix([...values, ...registersIn(/\{k.\}/.exec(target)?.[0] ?? '').map((mask) => state.get(mask))]);
}

/** Applies an instruction to the state, and says what it leaks, if anything. */
function execute(state: State, instruction: Instruction) {
  const { name, operands } = instruction;
  if (IGNORED.test(name) || name === 'ret' || operands.join() === 'ax,ax') return;
  const memory = operands.find(isMemory);
  if (memory && name !== 'lea' && !address(state, memory)) return 'address';
  const mask = /\{(k.)\}/.exec(operands.join())?.[1];
  if (memory && mask && !state.get(mask) && (memory === operands[0] || /^v(mov|pexpand)/.test(name)))
    return 'masked access';
  if (name === 'jmp' || name === 'call') {
    if (!operands[0].startsWith('0x') && read(state, operands[0]) === undefined) return 'branch';
    if (name === 'call') call(state, instruction.symbol);
  } else if (name.startsWith('j')) {
    if (!state.get('flags')) return 'branch';
  } else if (name === 'push') {
    const value = read(state, operands[0]);
    moveStack(state, -8);
    write(state, 'qword ptr [rsp]', value);
  } else if (name === 'pop' || name === 'leave') {
    if (name === 'leave') state.set('sp', state.get('bp'));
    write(state, operands[0] ?? 'rbp', read(state, 'qword ptr [rsp]'));
    moveStack(state, 8);
  } else if (COMPARES.test(name)) {
    state.set('flags', mix(operands.map((operand) => read(state, operand))));
  } else {
    const known = [SETS_FLAGS, MERGES_FLAGS, KEEPS_FLAGS].some((kind) => kind.test(name));
    if (!known || (name === 'imul' && operands.length < 2)) return 'unknown instruction';
    const value = compute(state, instruction);
    write(state, operands[0], value);
    if (SETS_FLAGS.test(name)) state.set('flags', mix([value]));
    if (MERGES_FLAGS.test(name)) state.set('flags', mix([value, state.get('flags')]));
  }
}

/** Weakens `into` until it covers `other` too. Returns whether it changed. */
function join(into: State, other: State) {
  const weaker = [...into].map(([place, value]) => [place, value, mix([value, other.get(place)])]);
  const changed = weaker.filter(([place, value, mixed]) => value !== other.get(place) && value !== mixed);
  for (const [place, , mixed] of changed) into.set(place, mixed);
  return changed.length > 0;
}

function leaksOf(code: Instruction[], publicPointer?: string) {
  const indices = new Map(code.map(({ address }, i) => [address, i]));
  const targetOf = ({ name, operands, symbol }: Instruction) =>
    name.startsWith('j') && !symbol ? indices.get(Number.parseInt(operands[0], 16)) : undefined;
  const stops = ({ name }: Instruction) => name === 'jmp' || name === 'ret';
  const padding = ({ name, operands }: Instruction) => /^(nop|int3)/.test(name) || operands.join() === 'ax,ax';
  const previous = (i: number) => code.findLast((one, j) => j < i && !padding(one));
  const targets = new Set(code.map(targetOf));
  // A jump table is taken to lead to each block that nothing else leads to.
  const cases = code.flatMap((one, i) =>
    i > 0 && !padding(one) && !targets.has(i) && (stops(code[i - 1]) || (padding(code[i - 1]) && stops(previous(i))))
      ? i
      : [],
  );

  const entry: State = new Map([
    ...ARGUMENTS.map((name) => [name, name === publicPointer ? 'table' : 'public']),
    ['sp', 'sp0'],
  ]);
  const states = new Map([[0, entry]]);
  const leaks = new Map<number, string>();
  for (const pending = [0]; pending.length > 0; ) {
    const i = pending.pop();
    const state = new Map(states.get(i));
    const leak = execute(state, code[i]);
    if (leak) leaks.set(i, leak);
    const indirect = code[i].name === 'jmp' && !code[i].operands[0].startsWith('0x');
    for (const next of [stops(code[i]) ? undefined : i + 1, targetOf(code[i]), ...(indirect ? cases : [])]) {
      if (!code[next] || (states.has(next) && !join(states.get(next), state))) continue;
      if (!states.has(next)) states.set(next, new Map(state));
      pending.push(next);
    }
  }
  for (const [i, one] of code.entries()) if (!states.has(i) && !padding(one)) leaks.set(i, 'unreached code');
  return [...leaks].map(([i, leak]) => `${leak}: ${code[i].name} ${code[i].operands.join(', ')}`);
}

/** Each function of an object with its leaks. `publicPointer` names the argument of one that points at public data. */
export function flowLeaks(object: string, publicPointer: (name: string) => string | undefined = () => undefined) {
  const text = disassemble(object, '-r', '--no-show-raw-insn', '-M', 'intel');
  return [...text.matchAll(/^\w+ <(.+)>:\n((?:.+\n)+)/gm)].map(([, name, body]): [string, string[]] => {
    const lines = body.matchAll(/^ +(\w+): +\t(?:notrack\s+)?(\S+)\t?([^#\n]*).*\n(?:\t.*PLT32\t(\w+))?/gm);
    const code = [...lines].map(([, address, name, operands, symbol]) => ({
      address: Number.parseInt(address, 16),
      name,
      operands: operands.trim().split(', ').filter(Boolean),
      symbol,
    }));
    return [name, leaksOf(code, publicPointer(name))];
  });
}
