// No overflow, bad shift or access out of bounds, and the bounds that the headers state.
import { alarms } from './eva/eva.ts';
import { type Faults, registerProofs } from './register.ts';

/** `unrolled` names the functions whose long loops Eva must follow turn by turn, as they work in place. */
function register(name: string, unrolled: string[], faults: Faults) {
  const file = `test/proofs/eva/${name}.c`;
  registerProofs(file, faults, { 'for every input': (proof, native) => alarms(file, proof, native, unrolled) });
}

const KEM = 'backends/portable/mlkem.c';
const DSA = 'backends/portable/mldsa.c';
const BITS = 'backends/portable/bits.h';

// biome-ignore format: one fault to a row
register('mlkem', ['forward_layer', 'inverse_layer', 'decompress_from'], {
  ntt: [KEM, 'c[j + length] = (int16_t)(c[j] - t)', 'c[j + length] = (int16_t)(2 * c[j] - t)'],
  inverse_ntt: [KEM, 'layer == 3', 'layer == 4'],
  dot: [KEM, 'out->c[2 * i] = montgomery_reduce(even)', 'out->c[2 * i] = montgomery_reduce(2 * even)'],
  scale_and_add: [KEM, 'multiply(t->c[i], MLKEM_R_SQUARED)', 't->c[i]'],
  sample_uniform: [KEM, 'filled + 8 <= PQ_N', 'filled + 7 <= PQ_N'],
  sample_noise: [KEM, 'if (eta == 3) memcpy(&high', 'memcpy(&high'],
  encode: [BITS, '&word, bits % 8)', '&word, 8)'],
  decode: [BITS, ' < bits - size ? i * bits / 8 : bits - size', ''],
  compress: [KEM, '(11 - bits)', '(10 - bits)'],
  decompress: [KEM, '(1 << (bits - 1))) >> bits', '(1 << bits)) >> (bits - 1)'],
});

// biome-ignore format: one fault to a row
register('mldsa', ['forward_layers', 'inverse_layers', 'sample_short', 'power2round', 'decompose', 'add_half'], {
  ntt: [DSA, 'pq_mldsa_zetas[2 * m + 1];', 'pq_mldsa_zetas[2 * m + 2];'],
  inverse_ntt: [DSA, 'if (last) a = multiply(a, MLDSA_INVERSE_SCALE), b', 'if (last) b'],
  dot: [DSA, '(int64_t)a[n].c[i + j]', 'a[n].c[i + j]'],
  sample_uniform: [DSA, 'candidate < Q', 'candidate <= Q'],
  sample_eta: [DSA, 'i < CANDIDATES && filled < PQ_N', 'i < CANDIDATES && filled <= PQ_N'],
  pack: [BITS, 'i * bits % 64', 'i * bits'],
  unpack: [BITS, ' & ((1U << bits) - 1)', ' & (1U << bits)'],
  pack_high: [DSA, 'bytes + i * 6', 'bytes + i * 8'],
  exceeds: [DSA, 'i < PQ_N; i++) signs', 'i <= PQ_N; i++) signs'],
  power2round: [DSA, 'reduced_sum(t->c[i], s->c[i], zero)', 't->c[i] + s->c[i]'],
  decompose: [DSA, 'w->c[i] = r;', ''],
  pair: [DSA, 'second->c[i] * (1 << MLDSA_PAIR_SHIFT)', 'second->c[i] * (1 << 29)'],
  add_half: [DSA, '(1 << 22)) >> 23', '(1 << 22)) >> 13'],
  make_hint: [DSA, 'flags + 8 * i', 'flags + 8 * i + 1'],
});

// biome-ignore format: one fault to a row
register('hints', [], {
  hint_decoder: ['schemes/mldsa_hint.c', ' || end > omega', ''],
  use_hint: ['schemes/mldsa_hint.c', 'moved >= steps', 'moved > steps'],
  sample_in_ball: ['schemes/mldsa.c', 'at < SHAKE256_RATE && i < PQ_N', 'at < SHAKE256_RATE'],
});

const slh = (name: string) => `schemes/slhdsa/${name}.c`;

// biome-ignore format: one fault to a row
register('slh_operations', ['pq_slh_hypertree_sign', 'pq_slh_hypertree_recover'], {
  keygen: [slh('hypertree'), 'make_piece(key, leaves + i * size', 'make_piece(key, leaves + (i + 1) * size'],
  sign: [slh('fors'), 'path + lower * n', 'path + lower * n * 9999'],
  verify: [slh('slhdsa'), '(2 * n + 3 + p->height)', '(2 * n + 2 + p->height)'],
  piece: [slh('slhdsa'), 'number < fors_pieces(p)', 'number <= fors_pieces(p)'],
});

// biome-ignore format: one fault to a row
register('slh_parts', ['to_digits', 'pq_slh_wots_recover_vartime'], {
  reduce: [slh('tree'), ' & (count - 1)', ' & count'],
  climb: [slh('tree'), 'level & 1', 'level & 3'],
  wots: [slh('wots'), 'checksum & 15', 'checksum & 31'],
});
